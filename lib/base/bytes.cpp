#include "base/bytes.hpp"

#include "base/error.hpp"

namespace ds {

void malformed_data() {
    throw Damaged("stored data is malformed");
}

uint64_t ByteReader::long_varint() {
    uint64_t value = 0;
    for (size_t i = 0; i < rest_.size() && 7 * i < 64; ++i) {
        const auto byte = static_cast<unsigned char>(rest_[i]);
        value |= static_cast<uint64_t>(byte & 0x7F) << 7 * i;
        if (byte < 0x80) {
            rest_.remove_prefix(i + 1);
            return value;
        }
    }
    malformed_data();
}

std::string_view ByteReader::varints(size_t count) {
    constexpr uint64_t low_bits = 0x0101010101010101;
    size_t size = 0;

    // Eight bytes hold the ends of at most eight varints. The multiplication counts those ends.
    while (count >= 8 && size + 8 <= rest_.size()) {
        const uint64_t ends = (~load<uint64_t>(rest_.data() + size) >> 7) & low_bits;
        count -= (ends * low_bits) >> 56;
        size += 8;
    }
    // Fewer ends are found by clearing the marks of those before the last one.
    if (count > 0 && size + 8 <= rest_.size()) {
        uint64_t ends = (~load<uint64_t>(rest_.data() + size) >> 7) & low_bits;
        for (; count > 1 && ends != 0; --count) {
            ends &= ends - 1;
        }
        count -= ends != 0 ? 1 : 0;
        size += ends != 0 ? static_cast<size_t>(std::countr_zero(ends)) / 8 + 1 : 8;
    }
    for (; count > 0; ++size) {
        if (size == rest_.size()) {
            malformed_data();
        }
        count -= static_cast<unsigned char>(rest_[size]) < 0x80 ? 1 : 0;
    }
    return take(size);
}

}  // namespace ds
