#include "index/format/postings_cursor.hpp"

#include "base/deadline.hpp"

namespace ds {

PostingsCursor::PostingsCursor(const CheckedFile& file, const TermInfo& term, DocId doc_count)
    : file_(&file), term_(term), doc_count_(doc_count) {
    ByteReader postings(file.read({term.offset + term.positions_size, term.postings_size}));
    if (block_count() > 1) {
        const size_t table_size = block_count() * sizeof(SkipEntry);
        blocks_ = postings.take(term.postings_size - table_size - sizeof(SectionMask));
        skip_table_ = postings.take(table_size);
        lasts_ = DocList(skip_table_, sizeof(SkipEntry));
        mask_ = postings.fixed<SectionMask>();
    } else {
        blocks_ = postings.rest();
    }
    load_block(0);
}

size_t PostingsCursor::block_for(DocId target, size_t first) const {
    if (!has_skip_table()) {
        return block_count();
    }
    // The next few blocks are by far the likeliest.
    size_t block = std::max(first, block_);
    for (const size_t near = std::min(block + 4, lasts_.size()); block < near; ++block) {
        if (lasts_[block] >= target) {
            return block;
        }
    }
    return lasts_.count_below(target, block);
}

void PostingsCursor::load_block(size_t block) {
    block_ = std::min(block, block_count());
    index_ = counted_ = positions_through_ = positions_read_ = 0;
    if (block_ == block_count()) {
        block_docs_ = 1;
        std::fill_n(docs_.data(), stride, no_doc);
        return;
    }

    count_work(block_size);
    ByteReader reader(blocks_);
    uint64_t next = 0;
    if (block > 0) {
        const SkipEntry before = skip_entry(block - 1);
        reader.take(before.postings_end);
        next = uint64_t{before.last} + 1;
    }

    block_docs_ = std::min(block_size, term_.docs - block * block_size);
    next = PackedBits(reader, block_docs_).add_up(next, block_docs_, docs_.data());
    std::fill_n(docs_.data() + block_docs_, stride, no_doc);
    if (next > doc_count_ || (has_skip_table() && next - 1 != lasts_[block])) {
        malformed_data();
    }
    heads_ = PackedBits(reader, block_docs_);
    others_ = reader;
}

// advance() relies on the block reaching the target, so check this even though the skip table
// promises it: the file may have been overwritten.
void PostingsCursor::skip_to(DocId target) {
    load_block(block_for(target));
    if (docs_[block_docs_ - 1] < target) {
        malformed_data();
    }
}

std::span<const SectionCount> PostingsCursor::counts() {
    if (counted_ > index_) {
        return counts_;
    }
    size_t skipped = positions_through_;
    for (size_t index = counted_; index < index_; ++index) {
        const uint32_t other = heads_[index];
        skipped += other >> head_count_shift;
        if ((other & head_more) != 0) {
            read_other_sections(others_, [&](SectionCount entry) { skipped += entry.count; });
        }
    }
    counted_ = index_;

    positions_before_ = positions_through_ = skipped;
    counts_.clear();
    const auto add = [&](SectionCount entry) {
        counts_.push_back(entry);
        positions_through_ += entry.count;
    };
    if (const uint32_t count = head() >> head_count_shift; count > 0) {
        add({0, count});
    }
    if ((head() & head_more) != 0) {
        read_other_sections(others_, add);
        count_work(counts_.size());
    }
    ++counted_;
    return counts_;
}

std::span<const std::string_view> PostingsCursor::positions() {
    const auto sections = counts();
    if (positions_read_ > positions_before_) {
        return positions_;
    }
    if (positions_read_ == 0) {
        const uint64_t start = block_ == 0 ? 0 : skip_entry(block_ - 1).positions_end;
        const uint64_t end =
            has_skip_table() ? skip_entry(block_).positions_end : term_.positions_size;
        block_positions_ = ByteReader(file_->read({term_.offset + start, end - start}));
    }

    block_positions_.varints(positions_before_ - positions_read_);
    positions_.clear();
    for (const SectionCount& entry : sections) {
        positions_.push_back(block_positions_.varints(entry.count));
    }
    positions_read_ = positions_through_;
    return positions_;
}

void decode_positions(std::string_view bytes, std::vector<Position>& out) {
    count_work(bytes.size());
    out.resize(bytes.size());
    Position* next = out.data();
    // Every byte is written, and only the last byte of a varint moves on, so there is no branch.
    Position position = 0;
    unsigned shift = 0;
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        position += static_cast<Position>(byte & 0x7F) << shift % 32;
        *next = position;
        const unsigned more = byte >> 7;
        next += 1 - more;
        shift = (shift + 7) * more;
    }
    out.resize(static_cast<size_t>(next - out.data()));
}

}  // namespace ds
