#include "vectors/vectors.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/bytes.hpp"
#include "base/hash.hpp"

namespace ds {
namespace {

constexpr size_t mark_bits = 256;
constexpr float largest_code = 127;

}  // namespace

// Two different models agree in about half of the signs.
bool VectorModel::is_same_as(const VectorModel& other) const {
    if (name != other.name || dimensions != other.dimensions || mark.size() != other.mark.size()) {
        return false;
    }
    size_t differences = 0;
    for (size_t i = 0; i < mark.size(); ++i) {
        differences +=
            static_cast<size_t>(std::popcount(static_cast<uint8_t>(mark[i] ^ other.mark[i])));
    }
    return differences <= mark.size();
}

std::string VectorModel::pack() const {
    std::string bytes;
    put_varint(bytes, serial);
    put_varint(bytes, dimensions);
    put_string(bytes, mark);
    return bytes + name;
}

VectorModel VectorModel::unpack(std::string_view bytes) {
    ByteReader in(bytes);
    VectorModel model{.serial = in.varint()};
    model.dimensions = in.varint32();
    model.mark = in.string();
    model.name = in.rest();
    if (model.dimensions == 0 || model.dimensions > most_dimensions) {
        malformed_data();
    }
    return model;
}

std::string mark_of(std::span<const float> vector) {
    const size_t bits = std::min(vector.size(), mark_bits);
    std::string mark((bits + 7) / 8, '\0');
    for (size_t i = 0; i < bits; ++i) {
        mark[i / 8] = static_cast<char>(mark[i / 8] | (vector[i] > 0 ? 1 << i % 8 : 0));
    }
    return mark;
}

std::string quantised(std::span<const float> vector) {
    const float largest =
        std::abs(std::ranges::max(vector, {}, [](float value) { return std::abs(value); }));
    std::string code(vector.size(), '\0');
    std::ranges::transform(vector, code.begin(), [&](float value) {
        return static_cast<char>(std::lround(value * largest_code / largest));
    });
    return code;
}

float scale_of(std::string_view code) {
    int32_t squares = 0;
    for (const char value : code) {
        squares += static_cast<int8_t>(value) * static_cast<int8_t>(value);
    }
    return squares == 0 ? 0 : 1 / std::sqrt(static_cast<float>(squares));
}

float cosine(std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

PackedVectors PackedVectors::of(std::string_view bytes) {
    if (bytes.size() <= sizeof(uint64_t) ||
        load<uint64_t>(bytes.data()) != hash64(bytes.substr(sizeof(uint64_t)))) {
        return {};
    }
    ByteReader in(bytes.substr(sizeof(uint64_t)));
    return {in.string(), in.string(), in.string()};
}

std::string Vectors::pack() const {
    std::string rest;
    put_string(rest, model.pack());
    put_string(rest, codes);
    put_varint(rest, keys.size() * sizeof(uint64_t));
    std::ranges::for_each(keys, [&](uint64_t key) { put_fixed(rest, key); });

    std::string bytes;
    put_fixed(bytes, hash64(rest));
    return bytes + rest;
}

Vectors Vectors::unpack(std::string_view bytes) {
    const PackedVectors packed = PackedVectors::of(bytes);
    if (packed.model.empty()) {
        return {};
    }
    Vectors vectors{VectorModel::unpack(packed.model), {}, std::string(packed.codes)};
    for (ByteReader in(packed.keys); !in.done();) {
        vectors.keys.push_back(in.fixed<uint64_t>());
    }
    if (vectors.codes.size() != vectors.keys.size() * vectors.model.dimensions) {
        malformed_data();
    }
    return vectors;
}

}  // namespace ds
