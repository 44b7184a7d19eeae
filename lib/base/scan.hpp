// Searches for classes of bytes, sixteen at a time where the processor allows.
// Each search has a scalar twin, which finishes the tail and serves other processors.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace ds {

namespace scalar {

template <char... wanted>
inline size_t find_any(std::string_view text, size_t at) {
    while (at < text.size() && ((text[at] != wanted) && ...)) {
        ++at;
    }
    return at;
}

template <char limit, char... wanted>
inline size_t find_below_or_any(std::string_view text, size_t at) {
    while (at < text.size() && static_cast<unsigned char>(text[at]) >= limit &&
           ((text[at] != wanted) && ...)) {
        ++at;
    }
    return at;
}

inline size_t find_text(std::string_view text, std::string_view wanted, size_t at) {
    return std::min(text.find(wanted, at), text.size());
}

inline size_t count_of(std::string_view text, char wanted) {
    return static_cast<size_t>(std::ranges::count(text, wanted));
}

inline size_t find_non_ascii(std::string_view text, size_t at) {
    while (at < text.size() && static_cast<unsigned char>(text[at]) < 0x80) {
        ++at;
    }
    return at;
}

}  // namespace scalar

#if defined(__SSE2__)

namespace sse2 {

constexpr size_t width = 16;

inline __m128i load(const char* bytes) {
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

inline __m128i equal(__m128i bytes, char c) {
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c));
}

inline __m128i at_most(__m128i bytes, char c) {
    return _mm_cmpeq_epi8(_mm_subs_epu8(bytes, _mm_set1_epi8(c)), _mm_setzero_si128());
}

inline uint32_t bits(__m128i flags) {
    return static_cast<uint32_t>(_mm_movemask_epi8(flags));
}

// Moves `at` to the first byte that `flag` marks and returns true. If no whole vector has such a
// byte, moves `at` to the unexamined tail and returns false.
template <class Flag>
[[gnu::always_inline]] inline bool find(std::string_view text, size_t& at, Flag flag) {
    for (; at + width <= text.size(); at += width) {
        if (const uint32_t found = bits(flag(load(text.data() + at))); found != 0) {
            at += static_cast<size_t>(std::countr_zero(found));
            return true;
        }
    }
    return false;
}

}  // namespace sse2

// Returns the index of the first wanted byte at or after `at`, or the text's size if there is none.
template <char... wanted>
inline size_t find_any(std::string_view text, size_t at) {
    const auto flag = [](__m128i bytes) { return (sse2::equal(bytes, wanted) | ...); };
    return sse2::find(text, at, flag) ? at : scalar::find_any<wanted...>(text, at);
}

// Like find_any(), and it also stops at any byte whose unsigned value is below `limit`.
template <char limit, char... wanted>
inline size_t find_below_or_any(std::string_view text, size_t at) {
    const auto flag = [](__m128i bytes) {
        return (sse2::at_most(bytes, limit - 1) | ... | sse2::equal(bytes, wanted));
    };
    return sse2::find(text, at, flag) ? at : scalar::find_below_or_any<limit, wanted...>(text, at);
}

inline size_t find_non_ascii(std::string_view text, size_t at) {
    const auto flag = [](__m128i bytes) { return bytes; };
    return sse2::find(text, at, flag) ? at : scalar::find_non_ascii(text, at);
}

// Returns the index of `wanted` at or after `at`, or the text's size. Does a full comparison only
// where the first and the last byte of `wanted` match.
inline size_t find_text(std::string_view text, std::string_view wanted, size_t at) {
    for (; !wanted.empty() && at + wanted.size() + sse2::width <= text.size(); at += sse2::width) {
        const char* here = text.data() + at;
        for (uint32_t found =
                 sse2::bits(sse2::equal(sse2::load(here), wanted.front()) &
                            sse2::equal(sse2::load(here + wanted.size() - 1), wanted.back()));
             found != 0; found &= found - 1) {
            const auto offset = static_cast<size_t>(std::countr_zero(found));
            if (std::string_view(here + offset, wanted.size()) == wanted) {
                return at + offset;
            }
        }
    }
    return scalar::find_text(text, wanted, at);
}

inline size_t count_of(std::string_view text, char wanted) {
    __m128i sums = _mm_setzero_si128();
    for (; text.size() >= sse2::width; text.remove_prefix(sse2::width)) {
        const __m128i ones = sse2::equal(sse2::load(text.data()), wanted) & _mm_set1_epi8(1);
        sums += _mm_sad_epu8(ones, _mm_setzero_si128());
    }
    return static_cast<size_t>(sums[0] + sums[1]) + scalar::count_of(text, wanted);
}

#else

using scalar::count_of;
using scalar::find_any;
using scalar::find_below_or_any;
using scalar::find_non_ascii;
using scalar::find_text;

#endif

}  // namespace ds
