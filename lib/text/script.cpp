#include "text/script.hpp"

#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include "base/error.hpp"
#include "base/owner.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

bool is_mark(char32_t code) {
    constexpr char32_t soft_hyphen = 0xAD;
    constexpr char32_t non_joiner = 0x200C;
    constexpr char32_t joiner = 0x200D;
    constexpr char32_t word_joiner = 0x2060;
    constexpr char32_t invisible_separator = 0x2063;
    // The vowel and the final consonant of a Korean syllable that is spelled in parts.
    const bool ends_syllable = code >= 0x1160 && code <= 0x11FF;

    const auto c = static_cast<UChar32>(code);
    return (U_GET_GC_MASK(c) & U_GC_M_MASK) != 0 ||
           u_hasBinaryProperty(c, UCHAR_GRAPHEME_EXTEND) != 0 || ends_syllable ||
           code == soft_hyphen || code == non_joiner || code == joiner || code == word_joiner ||
           code == invisible_separator;
}

Character look_up(char32_t code) {
    const auto c = static_cast<UChar32>(code);
    if (is_mark(code)) {
        return Character::mark;
    }
    if ((U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_ND_MASK | U_GC_NL_MASK)) == 0) {
        return Character::separator;
    }

    constexpr char32_t first_spaceless = 0x0E00;
    if (code >= first_spaceless && u_isdigit(c) == 0) {
        for (const auto& [script, kind] :
             {std::pair(USCRIPT_HAN, Character::ideograph),
              std::pair(USCRIPT_HIRAGANA, Character::kana),
              std::pair(USCRIPT_KATAKANA, Character::kana),
              std::pair(USCRIPT_HANGUL, Character::hangul),
              std::pair(USCRIPT_THAI, Character::thai), std::pair(USCRIPT_LAO, Character::thai),
              std::pair(USCRIPT_KHMER, Character::thai),
              std::pair(USCRIPT_MYANMAR, Character::thai)}) {
            if (uscript_hasScript(c, script) != 0) {
                return kind;
            }
        }
    }
    return Character::letter;
}

}  // namespace

Character kind_of(char32_t code) {
    if (code < 0x80) {
        return is_alnum(static_cast<char>(code)) ? Character::letter : Character::separator;
    }
    // The blocks that make up most text outside ASCII.
    if ((code >= 0xF8 && code <= 0x24F) || (code >= 0x400 && code <= 0x481)) {
        return Character::letter;
    }
    if (code >= 0x4E00 && code <= 0x9FFF) {
        return Character::ideograph;
    }
    return code >= 0xAC00 && code <= 0xD7A3 ? Character::hangul : look_up(code);
}

Character kind_of(std::string_view word) {
    size_t at = 0;
    return word.empty() ? Character::separator : kind_of(next_code_point(word, at));
}

std::vector<size_t> word_ends(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    thread_local const Owner<UBreakIterator, ubrk_close> breaks(
        ubrk_open(UBRK_WORD, "", nullptr, 0, &status));
    const Owner<UText, utext_close> source(
        utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
    if (!breaks || U_FAILURE(status) != 0) {
        fail("cannot load ICU's word dictionaries: {}", u_errorName(status));
    }
    ubrk_setUText(breaks.get(), source.get(), &status);

    std::vector<size_t> ends;
    for (int32_t end = ubrk_next(breaks.get()); end != UBRK_DONE; end = ubrk_next(breaks.get())) {
        ends.push_back(static_cast<size_t>(end));
    }
    return ends;
}

}  // namespace ds
