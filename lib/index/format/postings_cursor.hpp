// Moves forward through the postings of one term, decoding only what is asked for.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "index/format/bitpack.hpp"
#include "index/format/checked_file.hpp"
#include "index/format/doc_list.hpp"
#include "index/format/postings.hpp"

namespace ds {

class PostingsCursor {
public:
    // Stands on the first document. A term without documents is at its end at once.
    PostingsCursor(const CheckedFile& file, const TermInfo& term, DocId doc_count);

    // no_doc at the end.
    DocId doc() const { return docs_[index_]; }
    uint32_t size() const { return term_.docs; }

    DocId next() {
        if (++index_ == block_docs_) {
            load_block(block_ + 1);
        }
        return doc();
    }

    // To the first document that is at least `target`.
    DocId advance(DocId target) {
        if (docs_[block_docs_ - 1] < target) {
            skip_to(target);
        }
        size_t index = index_;
        while (docs_[index] < target) {
            ++index;
        }
        index_ = index;
        return doc();
    }

    uint32_t head() const { return heads_[index_]; }
    bool plain() const { return (head() & head_plain) != 0; }

    // The current document's sections, in rising order.
    std::span<const SectionCount> counts();

    // The same with each section's encoded positions, for a stem.
    std::span<const std::string_view> positions();

    // The rest is for skipping by bounds. A short list has no skip table.
    bool has_skip_table() const { return lasts_.size() > 0; }
    SectionMask section_mask() const { return mask_; }
    size_t block_count() const { return (term_.docs + block_size - 1) / block_size; }

    // The block, from the current one on, that would hold `target`; or block_count().
    size_t block_for(DocId target) const;

    SkipEntry skip_entry(size_t block) const {
        return load<SkipEntry>(skip_table_.data() + block * sizeof(SkipEntry));
    }

private:
    void load_block(size_t block);
    void skip_to(DocId target);

    const CheckedFile* file_;
    TermInfo term_;
    DocId doc_count_;
    std::string_view blocks_;
    std::string_view skip_table_;
    DocList lasts_;
    SectionMask mask_ = 0;

    size_t block_ = 0;
    size_t block_docs_ = 0;
    size_t index_ = 0;
    std::array<DocId, block_size> docs_;
    PackedBits heads_;

    // The counts of the documents before `counted_` have been read, the last of them into counts_.
    size_t counted_ = 0;
    ByteReader others_;
    std::vector<SectionCount> counts_;

    // Positions are numbered through the block. Those before `positions_read_` have been passed.
    size_t positions_before_ = 0;
    size_t positions_through_ = 0;
    size_t positions_read_ = 0;
    ByteReader block_positions_;
    std::vector<std::string_view> positions_;
};

// Replaces `out` with the positions that the bytes encode.
void decode_positions(std::string_view bytes, std::vector<Position>& out);

}  // namespace ds
