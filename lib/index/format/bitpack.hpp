// Packs runs of integers. A run starts with a byte that gives the bit width of its largest value,
// and every value takes that many bits.
#pragma once

#include <span>

#include "base/bytes.hpp"

namespace ds {

inline void pack_bits(std::string& out, std::span<const uint32_t> values) {
    uint32_t all = 0;
    for (const uint32_t value : values) {
        all |= value;
    }
    const auto width = static_cast<unsigned>(std::bit_width(all));
    out.push_back(static_cast<char>(width));

    uint64_t pending = 0;
    unsigned bits = 0;
    for (const uint32_t value : values) {
        pending |= uint64_t{value} << bits;
        bits += width;
        if (bits >= 32) {
            put_fixed(out, static_cast<uint32_t>(pending));
            pending >>= 32;
            bits -= 32;
        }
    }
    out.append(reinterpret_cast<const char*>(&pending), (bits + 7) / 8);
}

// Reads a packed run. It may load up to eight bytes beyond the end of the run.
class PackedBits {
public:
    PackedBits() = default;

    PackedBits(ByteReader& reader, size_t count) : width_(reader.fixed<uint8_t>()) {
        if (width_ > 32) {
            malformed_data();
        }
        bytes_ = reader.take((count * width_ + 7) / 8).data();
        mask_ = (uint64_t{1} << width_) - 1;
    }

    uint32_t operator[](size_t index) const {
        const size_t bit = index * width_;
        return static_cast<uint32_t>(load<uint64_t>(bytes_ + bit / 8) >> bit % 8 & mask_);
    }

    // Treats each of the first `count` values as a gap before a number, and writes the numbers. The
    // first is at least `next`. Returns the number after the last.
    uint64_t add_up(uint64_t next, size_t count, uint32_t* out) const {
        constexpr size_t widest_in_fours = 14;
        const size_t width = width_;
        const uint64_t mask = mask_;
        size_t index = 0;
        for (; width <= widest_in_fours && index + 4 <= count; index += 4) {
            uint64_t four = load<uint64_t>(bytes_ + index * width / 8) >> index * width % 8;
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; ++i, four >>= width) {
                next += (four & mask) + 1;
                out[index + i] = static_cast<uint32_t>(next - 1);
            }
        }
        for (; index < count; ++index) {
            next += (*this)[index];
            out[index] = static_cast<uint32_t>(next++);
        }
        return next;
    }

private:
    size_t width_ = 0;
    const char* bytes_ = nullptr;
    uint64_t mask_ = 0;
};

}  // namespace ds
