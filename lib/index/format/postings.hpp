// Defines the layout of a term's postings: its positions, then blocks of documents, then a skip
// table.
//
// A block holds the gaps between its document numbers, a head for each document, and the term's
// counts in sections other than section 0. A list of one block has no skip table.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/bytes.hpp"
#include "index/format/format.hpp"

namespace ds {

constexpr size_t block_size = 128;

struct TermInfo {
    uint32_t docs = 0;
    uint64_t offset = 0;
    uint64_t positions_size = 0;
    uint64_t postings_size = 0;
    uint64_t repeats = 0;  // the sum of repeats_in() over its documents; 0 for a form
};

struct SectionCount {
    SectionId section;
    uint32_t count;
};

// Returns how many times a document has a term again after the first time. A document that is full
// of the term does not count for more than a few others.
inline uint32_t repeats_in(std::span<const SectionCount> counts) {
    constexpr uint64_t most_occurrences = 12;
    uint64_t occurrences = 0;
    for (const SectionCount& entry : counts) {
        occurrences += entry.count;
    }
    return static_cast<uint32_t>(std::clamp<uint64_t>(occurrences, 1, most_occurrences) - 1);
}

// A head is the term's count in section 0, shifted left past these two flags.
constexpr uint32_t head_plain = 1;  // the stem itself occurs as a word
constexpr uint32_t head_more = 2;   // other sections follow
constexpr unsigned head_count_shift = 2;

// An entry is the section's number, shifted left past two flags. One flag says that a count
// follows, because it is more than 1. The other says that another entry follows.
inline void put_other_section(std::string& out, SectionCount entry, bool more) {
    put_varint(out, entry.section << 2 | (entry.count > 1 ? 2 : 0) | (more ? 1 : 0));
    if (entry.count > 1) {
        put_varint(out, entry.count);
    }
}

// Reads the entries of a document that has the head_more flag, and visits each.
template <class Visit>
void read_other_sections(ByteReader& reader, Visit visit) {
    for (bool more = true; more;) {
        const uint32_t code = reader.varint32();
        more = (code & 1) != 0;
        visit(SectionCount{code >> 2, (code & 2) != 0 ? reader.varint32() : 1});
    }
}

// Bit i is set if the term occurs in section i; the last bit stands for all further sections.
using SectionMask = uint32_t;
constexpr SectionId first_further_section = 31;

constexpr SectionMask mask_of(SectionId section) {
    return SectionMask{1} << std::min(section, first_further_section);
}

struct SkipEntry {
    DocId last;
    uint32_t postings_end;
    uint32_t positions_end;

    // The highest frequency in the block, under the weights and averages of its segment.
    float bound;
};

}  // namespace ds
