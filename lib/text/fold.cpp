#include "text/fold.hpp"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "base/error.hpp"
#include "base/scan.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

bool is_all_ascii(std::string_view text) {
    return find_non_ascii(text, 0) == text.size();
}

void check(UErrorCode status) {
    if (U_FAILURE(status) != 0) {
        fail("cannot fold a word: {}", u_errorName(status));
    }
}

template <const icu::Normalizer2* (*Form)(UErrorCode&)>
std::string normalise(std::string_view text) {
    UErrorCode status = U_ZERO_ERROR;
    static const icu::Normalizer2* const normaliser = [&] {
        const icu::Normalizer2* loaded = Form(status);
        check(status);
        return loaded;
    }();
    std::string out;
    icu::StringByteSink<std::string> sink(&out);
    normaliser->normalizeUTF8(0, {text.data(), static_cast<int32_t>(text.size())}, sink, nullptr,
                              status);
    check(status);
    return out;
}

// Returns true for accents, and for the vowel points that Hebrew and Arabic usually omit. The marks
// of other scripts are parts of letters and must stay, as must the breve of Cyrillic й.
bool is_optional_mark(char32_t code, char32_t base) {
    constexpr char32_t breve = 0x306;
    constexpr char32_t arabic_tatweel = 0x640;
    const bool in_range = (code >= 0x300 && code <= 0x36F) || (code >= 0x591 && code <= 0x5C7) ||
                          (code >= 0x64B && code <= 0x65F);
    return code == arabic_tatweel ||
           (in_range && u_charType(static_cast<UChar32>(code)) == U_NON_SPACING_MARK &&
            !(code == breve && base == U'и'));
}

// Returns what people type for a Latin letter that Unicode does not decompose, such as o for ø.
// Returns an empty string for any other character.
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

}  // namespace

std::string fold_case(std::string_view word) {
    return is_all_ascii(word) ? lowered(word)
                              : normalise<icu::Normalizer2::getNFKCCasefoldInstance>(word);
}

std::string fold_accents(std::string_view word) {
    if (is_all_ascii(word)) {
        return std::string(word.substr(0, longest_word));
    }

    const std::string apart = normalise<icu::Normalizer2::getNFDInstance>(word);
    std::string bare;
    char32_t base = 0;
    for (size_t at = 0; at < apart.size();) {
        const char32_t code = next_code_point(apart, at);
        if (const std::string_view plain = plain_spelling(code); !plain.empty()) {
            bare += plain;
        } else if (!is_optional_mark(code, base) && code != ' ') {
            append_code_point(bare, code);
        }
        base = code;
    }
    return std::string(
        utf8_prefix(normalise<icu::Normalizer2::getNFCInstance>(bare), longest_word));
}

}  // namespace ds
