#include "text/words.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include "base/error.hpp"
#include "base/scan.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

enum class Role { separator, letter, mark, word_by_itself };

Role role_of(char32_t code) {
    if (code < 0x80) {
        return is_alnum(static_cast<char>(code)) ? Role::letter : Role::separator;
    }

    constexpr char32_t soft_hyphen = 0xAD;
    constexpr char32_t non_joiner = 0x200C;
    constexpr char32_t joiner = 0x200D;
    constexpr char32_t word_joiner = 0x2060;
    const auto c = static_cast<UChar32>(code);
    if (u_hasBinaryProperty(c, UCHAR_GRAPHEME_EXTEND) != 0 ||
        (U_GET_GC_MASK(c) & U_GC_M_MASK) != 0 || code == soft_hyphen || code == non_joiner ||
        code == joiner || code == word_joiner) {
        return Role::mark;
    }
    if ((U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_ND_MASK | U_GC_NL_MASK)) == 0) {
        return Role::separator;
    }

    constexpr char32_t first_spaceless = 0x0E00;
    if (code >= first_spaceless && u_isdigit(c) == 0) {
        for (const UScriptCode script :
             {USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA, USCRIPT_THAI, USCRIPT_LAO,
              USCRIPT_KHMER, USCRIPT_MYANMAR}) {
            if (uscript_hasScript(c, script) != 0) {
                return Role::word_by_itself;
            }
        }
    }
    return Role::letter;
}

std::string normalise(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    std::string out;
    icu::StringByteSink<std::string> sink(&out);
    const icu::Normalizer2* normaliser = form(status);
    if (normaliser != nullptr) {
        normaliser->normalizeUTF8(0, {text.data(), static_cast<int32_t>(text.size())}, sink,
                                  nullptr, status);
    }
    if (U_FAILURE(status) != 0) {
        fail("cannot fold a word: {}", u_errorName(status));
    }
    return out;
}

// Accents, and the vowel points that Hebrew and Arabic usually go without. The marks of other
// scripts are parts of letters.
bool is_optional_mark(char32_t code) {
    const bool in_range = (code >= 0x300 && code <= 0x36F) || (code >= 0x591 && code <= 0x5C7) ||
                          (code >= 0x64B && code <= 0x65F);
    return in_range && u_charType(static_cast<UChar32>(code)) == U_NON_SPACING_MARK;
}

// Latin letters that Unicode does not take apart, although people type them without the stroke.
std::string_view plain_spelling(char32_t code) {
    switch (code) {
    case U'æ':
        return "ae";
    case U'œ':
        return "oe";
    case U'ø':
        return "o";
    case U'đ':
        return "d";
    case U'ħ':
        return "h";
    case U'ı':
        return "i";
    case U'ł':
        return "l";
    default:
        return {};
    }
}

std::string fold(std::string_view word) {
    const std::string apart = normalise(icu::Normalizer2::getNFDInstance,
                                        normalise(icu::Normalizer2::getNFKCCasefoldInstance, word));
    std::string bare;
    for (size_t at = 0; at < apart.size();) {
        const char32_t code = next_code_point(apart, at);
        if (const std::string_view plain = plain_spelling(code); !plain.empty()) {
            bare += plain;
        } else if (!is_optional_mark(code) && code != ' ') {
            append_code_point(bare, code);
        }
    }
    return normalise(icu::Normalizer2::getNFCInstance, bare);
}

uint64_t bits_below(int index) {
    return index == 64 ? ~uint64_t{0} : (uint64_t{1} << index) - 1;
}

}  // namespace

ByteClasses scalar::classify(std::string_view text, char* lower) {
    ByteClasses classes;
    for (size_t i = 0; i < std::min<size_t>(64, text.size()); ++i) {
        lower[i] = to_lower(text[i]);
        classes.foreign |= static_cast<uint64_t>(!is_ascii(text[i])) << i;
        classes.word |= static_cast<uint64_t>(is_alnum(text[i])) << i;
    }
    classes.word |= classes.foreign;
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
        const __m128i bytes = raw | (within(raw, 'A', 'Z') & _mm_set1_epi8(0x20));
        std::memcpy(lower + i, &bytes, sse2::width);
        const __m128i alnum = within(bytes, 'a', 'z') | within(bytes, '0', '9');
        classes.foreign |= uint64_t{sse2::bits(raw)} << i;
        classes.word |= uint64_t{sse2::bits(alnum | raw)} << i;
    }
    return classes;
#else
    return scalar::classify(text, lower);
#endif
}

bool WordScanner::next_slowly() {
    while (at_ < text_.size()) {
        const ByteClasses classes = classify(text_.substr(at_), lower_.data());
        const uint64_t starts = classes.word & ~(classes.word << 1);

        // The fast path stops before a word that has a foreign byte or may run past the stretch.
        const uint64_t trouble = classes.foreign | (classes.word & uint64_t{1} << 63);
        int usable = stretch;
        if (trouble != 0) {
            usable = 63 - std::countl_zero(starts & bits_below(std::countr_zero(trouble) + 1));
        }

        base_ = at_;
        at_ += static_cast<size_t>(usable);
        starts_ = starts & bits_below(usable);
        ends_ = ~classes.word & classes.word << 1;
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
    begin_ = at_;
    const Role first = role_of(next_code_point(text_, at_));
    if (first == Role::separator || first == Role::mark) {
        return false;
    }
    for (size_t after = at_; after < text_.size(); at_ = after) {
        const Role role = role_of(next_code_point(text_, after));
        if (role != Role::mark && (role != Role::letter || first != Role::letter)) {
            break;
        }
    }
    end_ = at_;

    const std::string_view raw = utf8_prefix(text_.substr(begin_, end_ - begin_), 4 * longest_word);
    folded_ = find_non_ascii(raw, 0) == raw.size() ? lowered(raw) : fold(raw);
    const size_t size = utf8_prefix(folded_, longest_word).size();
    folded_.resize(std::max(size, readable_bytes));
    word_ = {folded_.data(), size};
    return size > 0;
}

}  // namespace ds
