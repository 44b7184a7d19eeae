#include "index/write/postings_writer.hpp"

#include "base/error.hpp"
#include "index/format/bitpack.hpp"
#include "index/format/bm25.hpp"

namespace ds {

PostingsWriter::PostingsWriter(Append append, std::vector<SectionBasis> sections)
    : append_(std::move(append)), sections_(std::move(sections)) {
    for (size_t norm = 0; !sections_.empty() && norm < first_section_values_.size(); ++norm) {
        first_section_values_[norm] = occurrence_value(sections_[0].weight, static_cast<Norm>(norm),
                                                       sections_[0].average_length);
    }
}

void PostingsWriter::add(DocId doc, bool plain, std::span<const SectionCount> counts) {
    if (size_ == block_size) {
        write_block(true);
    }
    block_positions_ = positions_.size();

    term_.repeats += repeats_in(counts);
    uint32_t head = plain ? head_plain : 0;
    if (counts.front().section == 0) {
        head |= counts.front().count << head_count_shift;
        counts = counts.subspan(1);
    }
    for (const SectionCount& entry : counts) {
        head |= head_more;
        put_other_section(others_, entry, &entry != &counts.back());
    }
    docs_[size_] = doc;
    heads_[size_++] = head;
}

void PostingsWriter::write_block(bool with_skip_entry) {
    const ByteRange written = append_(std::string_view(positions_).substr(0, block_positions_));
    positions_.erase(0, block_positions_);
    term_.offset = term_.docs == 0 ? written.offset : term_.offset;
    term_.positions_size += written.size;
    term_.docs += static_cast<uint32_t>(size_);

    std::array<uint32_t, block_size> gaps;
    for (size_t i = 0; i < size_; ++i) {
        gaps[i] = docs_[i] - base_;
        base_ = docs_[i] + 1;
    }
    pack_bits(postings_, std::span(gaps).first(size_));
    pack_bits(postings_, std::span(heads_).first(size_));
    postings_ += others_;

    if (with_skip_entry) {
        if (term_.positions_size > std::numeric_limits<uint32_t>::max()) {
            fail("one word has over 4 GiB of positions in a segment; lower IndexMemory");
        }
        put_fixed(skip_table_,
                  SkipEntry{docs_[size_ - 1], static_cast<uint32_t>(postings_.size()),
                            static_cast<uint32_t>(term_.positions_size), block_bound()});
    }
    others_.clear();
    size_ = 0;
}

float PostingsWriter::block_bound() {
    ByteReader others(others_);
    double highest = 0;
    for (size_t i = 0; i < size_; ++i) {
        const uint32_t count = heads_[i] >> head_count_shift;
        double frequency = count * first_section_values_[sections_[0].norms[docs_[i]]];
        mask_ |= count > 0 ? mask_of(0) : 0;
        if ((heads_[i] & head_more) != 0) {
            read_other_sections(others, [&](SectionCount entry) {
                frequency += value_of(entry, docs_[i]);
                mask_ |= mask_of(entry.section);
            });
        }
        highest = std::max(highest, frequency);
    }
    return static_cast<float>(highest);
}

double PostingsWriter::value_of(SectionCount entry, DocId doc) const {
    const SectionBasis& section = checked_at(sections_, entry.section);
    return entry.count *
           occurrence_value(section.weight, section.norms[doc], section.average_length);
}

TermInfo PostingsWriter::finish_term() {
    if (size_ > 0) {
        write_block(term_.docs > 0);
    }
    if (!skip_table_.empty()) {
        postings_ += skip_table_;
        put_fixed(postings_, mask_);
    }
    term_.postings_size = append_(postings_).size;

    postings_.clear();
    skip_table_.clear();
    mask_ = 0;
    base_ = 0;
    return std::exchange(term_, {});
}

}  // namespace ds
