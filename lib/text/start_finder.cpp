#include "text/start_finder.hpp"

#include "base/scan.hpp"
#include "base/strings.hpp"

namespace ds {
namespace {

// Setting this bit makes a capital small, and leaves digits and the marks + and # as they are.
constexpr char case_bit = 0x20;

// Besides the bytes outside ASCII, this includes all ASCII marks that is_inner_mark() accepts.
bool may_be_inner_mark(char c) {
    return !is_ascii(c) || (c >= '&' && c <= '/') || c == '_';
}

}  // namespace

void StartFinder::add(std::string_view start) {
    std::array<char, 3> bytes{};
    std::ranges::copy(start.substr(0, bytes.size()), bytes.begin());
    if ((start.empty() || is_ascii(start[0])) && std::ranges::count(starts_, bytes) == 0) {
        starts_.push_back(bytes);
    }
}

bool StartFinder::is_selective() const {
    constexpr size_t most_starts = 16;
    return starts_.size() <= most_starts &&
           std::ranges::none_of(starts_, [](const auto& start) { return start[0] == 0; });
}

size_t StartFinder::scalar_find(std::string_view text, size_t at) const {
    const auto byte_at = [&](size_t place) { return place < text.size() ? text[place] : ' '; };
    const auto is_here = [&](const std::array<char, 3>& start) {
        const auto fits = [&](size_t i) {
            return start[i] == 0 || (byte_at(at + i) | case_bit) == start[i];
        };
        return fits(0) && (may_be_inner_mark(byte_at(at + 1)) ||
                           (fits(1) && (fits(2) || may_be_inner_mark(byte_at(at + 2)))));
    };
    while (at < text.size() && is_ascii(text[at]) && std::ranges::none_of(starts_, is_here)) {
        ++at;
    }
    return at;
}

size_t StartFinder::find(std::string_view text, size_t at) const {
#if defined(__SSE2__)
    const auto marks_in = [](__m128i bytes) {
        return (_mm_cmpgt_epi8(bytes, _mm_set1_epi8('&' - 1)) &
                _mm_cmplt_epi8(bytes, _mm_set1_epi8('/' + 1))) |
               _mm_cmpeq_epi8(bytes, _mm_set1_epi8('_')) | bytes;
    };
    const auto fits = [](__m128i bytes, char wanted) {
        return wanted == 0 ? _mm_set1_epi8(-1)
                           : _mm_cmpeq_epi8(bytes | _mm_set1_epi8(case_bit), _mm_set1_epi8(wanted));
    };
    // Only the highest bit of each byte counts.
    for (; at + sse2::width + 2 <= text.size(); at += sse2::width) {
        const __m128i first = sse2::load(text.data() + at);
        const __m128i second = sse2::load(text.data() + at + 1);
        const __m128i third = sse2::load(text.data() + at + 2);
        const __m128i second_marks = marks_in(second);
        const __m128i third_marks = marks_in(third);
        __m128i found = first;
        for (const std::array<char, 3>& start : starts_) {
            found |=
                fits(first, start[0]) &
                (second_marks | (fits(second, start[1]) & (fits(third, start[2]) | third_marks)));
        }
        if (const auto bits = sse2::bits(found); bits != 0) {
            return at + static_cast<size_t>(std::countr_zero(bits));
        }
    }
#endif
    return scalar_find(text, at);
}

}  // namespace ds
