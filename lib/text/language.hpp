// The languages that ds can tell apart, and their commonest words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/names.hpp"

namespace ds {

// How a document's words are stemmed. English also serves every language that is not listed,
// since a word in another script takes that script's stemmer anyway. Indexes store these numbers.
// clang-format off
enum class Language : uint8_t {
    none, english, basque, catalan, danish, dutch, finnish, french, german, hungarian, indonesian,
    irish, italian, lithuanian, nepali, norwegian, portuguese, romanian, serbian, spanish, swedish,
    turkish, yiddish,
};
// clang-format on

// As Snowball knows them.
inline constexpr auto language_names = names_for<Language>(
    "none", "english", "basque", "catalan", "danish", "dutch", "finnish", "french", "german",
    "hungarian", "indonesian", "irish", "italian", "lithuanian", "nepali", "norwegian",
    "portuguese", "romanian", "serbian", "spanish", "swedish", "turkish", "yiddish");

// "de" for de-CH, de_DE.UTF-8, "de, en", deu or German. Empty if the tag names no language.
std::string language_code(std::string_view tag);

// The code that the start of a text points to, or nothing.
std::string_view guess_language_code(std::string_view text);

Language language_for(std::string_view code);

// `word` is what fold_case() gives.
bool is_stop_word(std::string_view word, Language language);

}  // namespace ds
