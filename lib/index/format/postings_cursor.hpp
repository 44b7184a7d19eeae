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
    // Starts at the first document, or at the end if the term has no documents.
    PostingsCursor(const CheckedFile& file, const TermInfo& term, DocId doc_count);

    // Returns no_doc at the end.
    DocId doc() const { return docs_[index_]; }
    uint32_t size() const { return term_.docs; }

    DocId next() {
        if (++index_ == block_docs_) {
            load_block(block_ + 1);
        }
        return doc();
    }

    // Moves to the first document that is at least `target`, and returns it.
    DocId advance(DocId target) {
        if (docs_[block_docs_ - 1] < target) {
            skip_to(target);
        }
        size_t index = index_ + (docs_[index_] < target ? 1 : 0);
        if (docs_[index] >= target) {
            index_ = index;
            return doc();
        }
        while (docs_[index + stride - 1] < target) {
            index += stride;
        }
        // Counting needs no branch, which the processor would often mispredict.
        uint32_t below = 0;
        for (size_t i = 0; i < stride; ++i) {
            below += docs_[index + i] < target ? 1 : 0;
        }
        index_ = index + below;
        return doc();
    }

    DocId last_in_block() const { return docs_[block_docs_ - 1]; }

    // Moves on while `passes` accepts a document and its head, but stays within the block.
    template <class Passes>
    DocId pass_while(Passes passes) {
        size_t index = index_;
        while (index + 1 < block_docs_ && passes(docs_[index], heads_[index])) {
            ++index;
        }
        index_ = index;
        return doc();
    }

    uint32_t head() const { return heads_[index_]; }
    bool plain() const { return (head() & head_plain) != 0; }

    // Returns the term's count in each section of the current document, in the order of the
    // sections.
    std::span<const SectionCount> counts();

    // Returns the encoded positions for each entry of counts(). Only stems have positions.
    std::span<const std::string_view> positions();

    // The remaining functions serve to skip blocks by their score bounds. A short list has no skip
    // table.
    bool has_skip_table() const { return lasts_.size() > 0; }
    SectionMask section_mask() const { return mask_; }
    size_t block_count() const { return (term_.docs + block_size - 1) / block_size; }

    // Returns the block, from the current one on, that would hold `target`, or else block_count().
    // The caller may know that it is not before `first`.
    size_t block_for(DocId target, size_t first = 0) const;

    SkipEntry skip_entry(size_t block) const {
        return load<SkipEntry>(skip_table_.data() + block * sizeof(SkipEntry));
    }

private:
    // How many documents advance() compares at once. `docs_` is padded with as many no_doc values.
    static constexpr size_t stride = 8;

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
    std::array<DocId, block_size + stride> docs_;
    PackedBits heads_;

    // The counts of the documents before `counted_` have been read. counts_ holds those of the last
    // one.
    size_t counted_ = 0;
    ByteReader others_;
    std::vector<SectionCount> counts_;

    // Positions are numbered across the whole block. The reader is past those before
    // `positions_read_`.
    size_t positions_before_ = 0;
    size_t positions_through_ = 0;
    size_t positions_read_ = 0;
    ByteReader block_positions_;
    std::vector<std::string_view> positions_;
};

// Replaces `out` with the positions that the bytes encode.
void decode_positions(std::string_view bytes, std::vector<Position>& out);

}  // namespace ds
