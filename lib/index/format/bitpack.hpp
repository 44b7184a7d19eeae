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

private:
    size_t width_ = 0;
    const char* bytes_ = nullptr;
    uint64_t mask_ = 0;
};

}  // namespace ds
