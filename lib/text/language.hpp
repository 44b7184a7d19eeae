// Identifies the language of a text, and knows each language's stop words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"

namespace ds {

// Selects how a document's words are stemmed. English is also used for every language that is not
// listed, because a word in another script gets that script's stemmer anyway. Indexes store these
// numbers, so they must not change.
// clang-format off
enum class Language : uint8_t {
    none, english, basque, catalan, danish, dutch, finnish, french, german, hungarian, indonesian,
    irish, italian, lithuanian, nepali, norwegian, portuguese, romanian, serbian, spanish, swedish,
    turkish, yiddish,
};
// clang-format on

// These are the names that Snowball uses for its stemmers.
inline constexpr auto language_names = names_for<Language>(
    "none", "english", "basque", "catalan", "danish", "dutch", "finnish", "french", "german",
    "hungarian", "indonesian", "irish", "italian", "lithuanian", "nepali", "norwegian",
    "portuguese", "romanian", "serbian", "spanish", "swedish", "turkish", "yiddish");

// Returns the language code for a tag: "de" for de-CH, de_DE.UTF-8, "de, en", deu or German.
// Returns an empty string if the tag names no language.
std::string language_code(std::string_view tag);

// Returns the codes in a list such as "de-CH, fr;q=0.8", the most preferred first.
std::vector<std::string> preferred_languages(std::string_view list);

// Guesses the language code from the start of the text. Returns an empty string if unsure.
std::string_view guess_language_code(std::string_view text);

Language language_for(std::string_view code);

// Whether the language writes compounds as one word, as German does.
constexpr bool makes_compounds(Language language) {
    using enum Language;
    return language == german || language == dutch || language == swedish || language == danish ||
           language == norwegian || language == finnish || language == hungarian;
}

// `word` must be a result of fold_case().
bool is_stop_word(std::string_view word, Language language);

// Whether the word is in the list, whose words are separated by spaces.
bool is_listed(std::string_view word, std::string_view list);

// Whether the word is a stop word of the language with this code.
bool is_stop_word_of(std::string_view code, std::string_view word);

}  // namespace ds
