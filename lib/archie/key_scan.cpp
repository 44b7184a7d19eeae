#include "archie/key_scan.hpp"

#include <bit>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "base/scan.hpp"

namespace ds {
namespace {

#if defined(__x86_64__)

// NOLINTBEGIN(portability-simd-intrinsics)

// Bit i is set if byte i of the 64 bytes is `wanted`.
[[gnu::target("avx2")]] inline uint64_t places_of(const char* bytes, char wanted) {
    const auto* vectors = reinterpret_cast<const __m256i*>(bytes);
    const __m256i all = _mm256_set1_epi8(wanted);
    const auto low = static_cast<uint32_t>(
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(vectors), all)));
    const auto high = static_cast<uint32_t>(
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(vectors + 1), all)));
    return uint64_t{high} << 32 | low;
}

// NOLINTEND(portability-simd-intrinsics)

// Compares the whole text only where its first, middle and last bytes match.
[[gnu::target("avx2")]] KeyScan scan_keys_avx2(std::string_view keys, std::string_view wanted,
                                               size_t at) {
    constexpr size_t step = 64;
    const size_t middle = wanted.size() / 2;
    size_t newlines = 0;
    for (; !wanted.empty() && at + wanted.size() + step <= keys.size(); at += step) {
        const char* here = keys.data() + at;
        const uint64_t ends = places_of(here, '\n');
        uint64_t starts = places_of(here, wanted.front()) &
                          places_of(here + middle, wanted[middle]) &
                          places_of(here + wanted.size() - 1, wanted.back());
        for (; starts != 0; starts &= starts - 1) {
            const int offset = std::countr_zero(starts);
            if (std::string_view(here + offset, wanted.size()) == wanted) {
                return {at + offset,
                        newlines + std::popcount(ends & ((uint64_t{1} << offset) - 1))};
            }
        }
        newlines += std::popcount(ends);
    }
    const KeyScan rest = scan_keys_plainly(keys, wanted, at);
    return {rest.found, newlines + rest.newlines};
}

#endif

}  // namespace

KeyScan scan_keys(std::string_view keys, std::string_view wanted, size_t at) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") != 0) {
        return scan_keys_avx2(keys, wanted, at);
    }
#endif
    return scan_keys_plainly(keys, wanted, at);
}

KeyScan scan_keys_plainly(std::string_view keys, std::string_view wanted, size_t at) {
    const size_t found = find_text(keys, wanted, at);
    return {found, count_of(keys.substr(at, found - at), '\n')};
}

}  // namespace ds
