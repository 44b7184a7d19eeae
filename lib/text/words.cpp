#include "text/words.hpp"

#include <unicode/uchar.h>

#include <cstring>

#include "base/scan.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

// Enough bytes for a word that folds to longest_word bytes, whatever its width and composition.
constexpr size_t longest_spelling = 4 * longest_word - 1;
constexpr size_t longest_thai_run = 4096;

uint64_t bits_below(int index) {
    return index == 64 ? ~uint64_t{0} : (uint64_t{1} << index) - 1;
}

enum class Case { none, capital, small, digit };

Case next_case(std::string_view text, size_t& at) {
    if (at >= text.size()) {
        return Case::none;
    }
    if (const char c = text[at]; is_ascii(c)) {
        ++at;
        return is_upper(c) ? Case::capital : is_alpha(c) ? Case::small : Case::digit;
    }
    const auto code = static_cast<UChar32>(next_code_point(text, at));
    return u_isupper(code) != 0 ? Case::capital : u_islower(code) != 0 ? Case::small : Case::none;
}

// Returns true if a capital starts a new part of an identifier. It does after a small letter, or
// before two small letters: HTTPServer splits at the S, but URLs does not split.
bool starts_part(Case before, std::string_view word, size_t after) {
    return before == Case::small ||
           (before != Case::none && next_case(word, after) == Case::small &&
            next_case(word, after) == Case::small);
}

// Returns the length of the longest number in a code such as ZT9020 or 250GB, whose letters and
// numbers are typed apart as well. Returns 0 for other words, and for hexadecimal numbers.
size_t longest_number_in_code(std::string_view word) {
    constexpr size_t most_seams = 3;
    size_t seams = 0;
    size_t longest = 0;
    for (size_t at = 0, digits = 0; at < word.size(); ++at) {
        seams += at > 0 && is_digit(word[at]) != is_digit(word[at - 1]) ? 1 : 0;
        digits = is_digit(word[at]) ? digits + 1 : 0;
        longest = std::max(longest, digits);
    }
    return seams == 0 || seams > most_seams || word.starts_with("0x") ? 0 : longest;
}

// A soft hyphen or a non-joiner marks where the parts of a long word meet.
bool is_seam(std::string_view character) {
    return character.size() > 1 && is_one_of(character, {doubtful_hyphen, "\u00AD", "\u200C"});
}

}  // namespace

ByteClasses scalar::classify(std::string_view text, char* lower) {
    ByteClasses classes;
    for (size_t i = 0; i < std::min<size_t>(64, text.size()); ++i) {
        const char c = text[i];
        lower[i] = to_lower(c);
        classes.capital |= static_cast<uint64_t>(is_upper(c)) << i;
        classes.small |= static_cast<uint64_t>(is_alpha(c) && !is_upper(c)) << i;
        classes.digit |= static_cast<uint64_t>(is_digit(c)) << i;
        classes.sign |= static_cast<uint64_t>(c == '+' || c == '#') << i;
        classes.foreign |= static_cast<uint64_t>(!is_ascii(c)) << i;
    }
    return classes;
}

ByteClasses classify(std::string_view text, char* lower) {
#if defined(__SSE2__)
    std::array<char, 64> padded;
    if (text.size() < padded.size()) {
        padded.fill(' ');
        std::ranges::copy(text, padded.begin());
        text = {padded.data(), padded.size()};
    }
    const auto within = [](__m128i bytes, char low, char high) {
        return _mm_cmpgt_epi8(bytes, _mm_set1_epi8(static_cast<char>(low - 1))) &
               _mm_cmplt_epi8(bytes, _mm_set1_epi8(static_cast<char>(high + 1)));
    };
    ByteClasses classes;
    for (size_t i = 0; i < 64; i += sse2::width) {
        const __m128i raw = sse2::load(text.data() + i);
        const __m128i capitals = within(raw, 'A', 'Z');
        const __m128i bytes = raw | (capitals & _mm_set1_epi8(0x20));
        std::memcpy(lower + i, &bytes, sse2::width);
        // + and # differ in one bit.
        const __m128i signs = _mm_cmpeq_epi8(raw | _mm_set1_epi8('+' ^ '#'), _mm_set1_epi8('+'));
        classes.capital |= uint64_t{sse2::bits(capitals)} << i;
        classes.small |= uint64_t{sse2::bits(within(raw, 'a', 'z'))} << i;
        classes.digit |= uint64_t{sse2::bits(within(raw, '0', '9'))} << i;
        classes.sign |= uint64_t{sse2::bits(signs)} << i;
        classes.foreign |= uint64_t{sse2::bits(raw)} << i;
    }
    return classes;
#else
    return scalar::classify(text, lower);
#endif
}

bool WordScanner::next_slowly() {
    while (at_ < text_.size()) {
        if (!is_ascii(text_[at_])) {
            if (take_general_word()) {
                return true;
            }
            continue;
        }
        const ByteClasses classes = classify(text_.substr(at_), lower_.data());
        const uint64_t letter = classes.capital | classes.small;
        const uint64_t word = letter | classes.digit | classes.foreign;
        const uint64_t starts = word & ~(word << 1);

        // The fast path stops before a word that has a non-ASCII byte, that is one letter before +
        // or #, or that may run past the stretch.
        const uint64_t trouble =
            classes.foreign | (starts & letter & classes.sign >> 1) | (word & uint64_t{1} << 63);
        int usable = stretch;
        if (trouble != 0) {
            usable = 63 - std::countl_zero(starts & bits_below(std::countr_zero(trouble) + 1));
        }

        base_ = at_;
        at_ += static_cast<size_t>(usable);
        starts_ = starts & bits_below(usable);
        ends_ = ~word & word << 1;
        humps_ = (classes.capital & (classes.small << 1 | (word << 1 & classes.small >> 1))) |
                 (classes.digit & letter << 1) | (letter & classes.digit << 1);
        if (starts_ != 0) {
            take_from_stretch();
            return true;
        }
        if (trouble != 0 && take_general_word()) {
            return true;
        }
    }
    return false;
}

// Moves past one separator or one word, whichever comes next.
bool WordScanner::take_general_word() {
    const size_t begin = at_;
    const Character first = kind_of(next_code_point(text_, at_));
    if (first == Character::separator || first == Character::mark) {
        return false;
    }
    const size_t first_end = at_;
    for (size_t after = at_; after < text_.size(); at_ = after) {
        const Character kind = kind_of(next_code_point(text_, after));
        if (kind != Character::mark && (kind != Character::letter || first != kind)) {
            break;
        }
    }
    span_ = {begin, at_};

    if (stands_alone(first)) {
        glued_at_ = goes_on(first) ? begin : glued_at_;
        last_kind_ = first;
        last_alone_end_ = at_;
    } else if (at_ == first_end && !is_digit(text_[begin])) {
        take_signs();
    }
    humped_ = !stands_alone(first);

    const std::string_view raw = utf8_prefix(span_.of(text_), longest_spelling);
    copy_.resize(raw.size() + readable_bytes);
    std::ranges::transform(raw, copy_.begin(), to_lower);
    spelling_ = {copy_.data(), raw.size()};
    return true;
}

// Adds ++ or # to a one-letter word, unless a letter follows. C++11 becomes C++ and 11, but a#top
// and a++b are not names of programming languages.
void WordScanner::take_signs() {
    for (const std::string_view signs : {"++", "#", "＋＋", "＃"}) {
        const size_t end = at_ + signs.size();
        if (text_.substr(at_).starts_with(signs) &&
            (end == text_.size() || !is_alpha(text_[end]))) {
            span_.end = at_ = end;
            return;
        }
    }
}

// Returns true if the current character is joined to the character before it.
bool WordScanner::goes_on(Character kind) {
    const bool touches = last_alone_end_ == span_.begin &&
                         (kind == last_kind_ ||
                          (is_chinese_or_japanese(kind) && is_chinese_or_japanese(last_kind_)));
    if (kind != Character::thai) {
        return touches;
    }

    if (thai_ends_.empty() || span_.begin >= thai_begin_ + thai_ends_.back()) {
        const std::string_view rest = utf8_prefix(text_.substr(span_.begin), longest_thai_run);
        thai_begin_ = span_.begin;
        thai_ends_ = word_ends({rest.begin(), std::ranges::find_if(rest, is_ascii)});
        return false;
    }
    return touches && !std::ranges::binary_search(thai_ends_, span_.begin - thai_begin_);
}

std::span<const Span> WordScanner::find_parts() {
    const std::string_view word = span_.of(text_);
    const std::string_view after = text_.substr(span_.end, 2);
    const bool starts_version = is_digit(word.back()) && !is_digit(word.front()) &&
                                after.size() == 2 && after[0] == '.' && is_digit(after[1]);
    const size_t digits = starts_version ? word.find_last_not_of("0123456789") + 1 : 0;

    parts_.clear();
    if (word.size() > longest_word) {
        return parts_;
    }
    const size_t number = longest_number_in_code(word);
    const auto is_code_seam = [&](size_t at) {
        return number >= 2 && is_digit(word[at]) != is_digit(word[at - 1]);
    };
    size_t begin = 0;
    Case before = Case::none;
    for (size_t at = 0; at < word.size();) {
        const size_t here = at;
        const Case current = next_case(word, at);
        if (is_seam(word.substr(here, at - here)) && here > begin && at < word.size()) {
            parts_.push_back({span_.begin + std::exchange(begin, at), span_.begin + here});
        } else if (here > begin && (here == digits || is_code_seam(here) ||
                                    (current == Case::capital && starts_part(before, word, at)))) {
            parts_.push_back({span_.begin + std::exchange(begin, here), span_.begin + here});
        }
        before = current;
    }
    if (begin > 0) {
        parts_.push_back({span_.begin + begin, span_.end});
    }

    // Drop the v of a version such as v1.2. Also drop very short parts, as in MiB or encoded data,
    // because they mean nothing on their own.
    if (digits == 1 && to_lower(word.front()) == 'v') {
        parts_.erase(parts_.begin());
    } else if (!starts_version && number < 3 && 2 * word.size() < 5 * parts_.size()) {
        parts_.clear();
    }
    return parts_;
}

std::span<const Span> WordScanner::find_runs() {
    const size_t count = find_parts().size();
    for (size_t i = 1; i < count && count > 2; ++i) {
        parts_.push_back({parts_[i - 1].begin, parts_[i].end});
    }
    const size_t letters = span_.of(text_).find_last_not_of("0123456789") + 1;
    if (count > 1 && letters < span_.size() &&
        (count > 3 || span_.begin + letters > parts_[count - 1].begin)) {
        parts_.push_back({span_.begin, span_.begin + letters});
    }
    return parts_;
}

}  // namespace ds
