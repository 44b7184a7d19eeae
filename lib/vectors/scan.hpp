// Compares a query with many vectors. A first pass reads only one sign bit for each dimension, and
// gives estimates. The best of those are then compared exactly with their codes.
#pragma once

#include "vectors/vectors.hpp"

namespace ds {

// Signs are stored in blocks of this many vectors. A block has one row for each eight dimensions,
// and a row has one byte for each vector.
constexpr size_t sign_block = 32;

constexpr size_t sign_rows(size_t dimensions) {
    return (dimensions + 7) / 8;
}

// Both give exactly the same results.
enum class Instructions { scalar, best };

class VectorQuery {
public:
    explicit VectorQuery(std::span<const float> vector,
                         Instructions instructions = Instructions::best);

    // Gives each vector in the whole blocks of `signs` an estimate above 0. Higher is closer.
    void estimate(std::string_view signs, std::span<uint16_t> estimates) const;

    // `scale` is from scale_of().
    float similarity(std::string_view code, float scale) const;

private:
    bool uses_avx2_;
    std::vector<int16_t> values_;
    float unit_;
    // For each four dimensions, what each of the 16 patterns of their signs adds to an estimate.
    std::vector<uint8_t> tables_;
};

}  // namespace ds
