#include "vectors/scan.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace ds {
namespace {

constexpr size_t table_size = 16;
constexpr size_t row_tables = 2 * table_size;

// The sum over the most dimensions must fit in 32 bits.
constexpr float largest_value = 2047;

void estimate_scalar(std::span<const uint8_t> tables, const char* signs, uint16_t* estimates) {
    std::fill_n(estimates, sign_block, 1);
    for (size_t at = 0; at < tables.size(); at += row_tables, signs += sign_block) {
        for (size_t i = 0; i < sign_block; ++i) {
            const auto byte = static_cast<uint8_t>(signs[i]);
            estimates[i] = static_cast<uint16_t>(estimates[i] + tables[at + byte % table_size] +
                                                 tables[at + table_size + byte / table_size]);
        }
    }
}

int32_t dot_scalar(std::span<const int16_t> values, const char* code) {
    int32_t sum = 0;
    for (size_t i = 0; i < values.size(); ++i) {
        sum += values[i] * static_cast<int8_t>(code[i]);
    }
    return sum;
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics)

bool has_avx2() {
    return __builtin_cpu_supports("avx2") != 0;
}

template <class Register>
const Register* as(const auto* bytes) {
    return reinterpret_cast<const Register*>(bytes);
}

// One shuffle looks up four signs of 32 vectors. The sums of the even and the odd vectors are kept
// apart, because they need 16 bits each.
[[gnu::target("avx2")]] void estimate_avx2(std::span<const uint8_t> tables, const char* signs,
                                           uint16_t* estimates) {
    constexpr size_t prefetch_bytes = 4096;
    const __m256i nibble = _mm256_set1_epi8(0x0F);
    __m256i both = _mm256_setzero_si256();
    __m256i odd = _mm256_setzero_si256();
    for (size_t at = 0; at < tables.size(); at += row_tables, signs += sign_block) {
        __builtin_prefetch(signs + prefetch_bytes);
        const __m256i bytes = _mm256_loadu_si256(as<__m256i>(signs));
        const __m256i low = _mm256_broadcastsi128_si256(_mm_loadu_si128(as<__m128i>(&tables[at])));
        const __m256i high =
            _mm256_broadcastsi128_si256(_mm_loadu_si128(as<__m128i>(&tables[at + table_size])));
        const __m256i sums = _mm256_add_epi8(
            _mm256_shuffle_epi8(low, _mm256_and_si256(bytes, nibble)),
            _mm256_shuffle_epi8(high, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), nibble)));
        both = _mm256_add_epi16(both, sums);
        odd = _mm256_add_epi16(odd, _mm256_srli_epi16(sums, 8));
    }

    const __m256i one = _mm256_set1_epi16(1);
    const __m256i even = _mm256_add_epi16(_mm256_sub_epi16(both, _mm256_slli_epi16(odd, 8)), one);
    odd = _mm256_add_epi16(odd, one);
    const __m256i first = _mm256_unpacklo_epi16(even, odd);
    const __m256i second = _mm256_unpackhi_epi16(even, odd);
    auto* out = reinterpret_cast<__m256i*>(estimates);
    _mm256_storeu_si256(out, _mm256_permute2x128_si256(first, second, 0x20));
    _mm256_storeu_si256(out + 1, _mm256_permute2x128_si256(first, second, 0x31));
}

[[gnu::target("avx2")]] int32_t dot_avx2(std::span<const int16_t> values, const char* code) {
    constexpr size_t step = 16;
    __m256i sums = _mm256_setzero_si256();
    size_t at = 0;
    for (; at + step <= values.size(); at += step) {
        const __m256i wide = _mm256_cvtepi8_epi16(_mm_loadu_si128(as<__m128i>(code + at)));
        sums = _mm256_add_epi32(
            sums, _mm256_madd_epi16(wide, _mm256_loadu_si256(as<__m256i>(&values[at]))));
    }
    std::array<int32_t, 8> lanes{};
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(lanes.data()), sums);
    return std::accumulate(lanes.begin(), lanes.end(), dot_scalar(values.subspan(at), code + at));
}

// NOLINTEND(portability-simd-intrinsics)
#else

bool has_avx2() {
    return false;
}

constexpr auto estimate_avx2 = estimate_scalar;
constexpr auto dot_avx2 = dot_scalar;

#endif

// A sign that agrees with the query's adds the size of the query's value.
std::vector<uint8_t> sign_tables(std::span<const float> vector) {
    std::vector<float> sums(sign_rows(vector.size()) * row_tables);
    for (size_t i = 0; i < vector.size(); ++i) {
        for (size_t pattern = 0; pattern < table_size; ++pattern) {
            const bool is_set = (pattern >> i % 4 & 1) != 0;
            sums[i / 4 * table_size + pattern] +=
                is_set == (vector[i] > 0) ? std::abs(vector[i]) : 0;
        }
    }

    // Two entries must fit in a byte, and one entry of each table in 16 bits.
    const size_t highest = std::min<size_t>(127, 65'000 / (sums.size() / table_size));
    const float factor = static_cast<float>(highest) / std::ranges::max(sums);
    std::vector<uint8_t> tables(sums.size());
    std::ranges::transform(sums, tables.begin(), [&](float sum) {
        return static_cast<uint8_t>(std::lround(sum * factor));
    });
    return tables;
}

}  // namespace

VectorQuery::VectorQuery(std::span<const float> vector, Instructions instructions)
    : uses_avx2_(instructions == Instructions::best && has_avx2()),
      values_(vector.size()),
      unit_(std::abs(std::ranges::max(vector, {}, [](float value) { return std::abs(value); })) /
            largest_value),
      tables_(sign_tables(vector)) {
    std::ranges::transform(vector, values_.begin(), [&](float value) {
        return static_cast<int16_t>(std::lround(value / unit_));
    });
}

void VectorQuery::estimate(std::string_view signs, std::span<uint16_t> estimates) const {
    const size_t block_bytes = tables_.size() / row_tables * sign_block;
    for (size_t block = 0; block < signs.size() / block_bytes; ++block) {
        (uses_avx2_ ? estimate_avx2 : estimate_scalar)(tables_, &signs[block * block_bytes],
                                                       &estimates[block * sign_block]);
    }
}

float VectorQuery::similarity(std::string_view code, float scale) const {
    return static_cast<float>((uses_avx2_ ? dot_avx2 : dot_scalar)(values_, code.data())) * unit_ *
           scale;
}

}  // namespace ds
