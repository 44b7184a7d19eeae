// The constants and small types that the files of an index share; see ds-design(7).
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace ds {

// The format of the segments and manifests that ds writes. It reads all earlier formats too.
constexpr uint32_t index_format = 3;

// A document's number in its segment. Numbers follow the order of the URLs.
using DocId = uint32_t;
constexpr DocId no_doc = std::numeric_limits<DocId>::max();

// A section's number in its segment. Section 0 is the one with the most words.
using SectionId = uint32_t;

struct ByteRange {
    uint64_t offset = 0;
    uint64_t size = 0;
};

// A word's index in its section, shifted left past two flags. The flags mark words that are joined,
// as in max_size. The parts of getUserName all have the index of the whole word, and both flags.
using Position = uint32_t;
constexpr Position joined_to_previous = 1;
constexpr Position joined_to_next = 2;
constexpr Position both_joins = joined_to_previous | joined_to_next;
constexpr unsigned index_shift = 2;

constexpr uint32_t index_of(Position position) {
    return position >> index_shift;
}

constexpr bool may_be_part(Position position) {
    return (position & both_joins) == both_joins;
}

// A section's length in words, in one byte: exact below 32, then to one part in sixteen.
using Norm = uint8_t;

constexpr Norm norm_of(uint32_t length) {
    const auto shift = static_cast<uint32_t>(std::bit_width(length | 16) - 5);
    return static_cast<Norm>(std::min<uint32_t>(16 * shift + (length >> shift), 255));
}

constexpr uint32_t length_of(Norm norm) {
    return norm < 32 ? norm : (16 + norm % 16U) << (norm / 16U - 1);
}

}  // namespace ds
