// Recognises the language of a question, and the words in it that do not say what it is about.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ds {

struct QuestionLanguage {
    std::string_view code;    // empty if the words tell nothing
    bool is_certain = false;  // false if they fit another language just as well
};

// `terms` are results of fold_case(). Among languages that fit equally well, the preferred one
// wins.
QuestionLanguage language_of_question(std::span<const std::string> terms,
                                      std::string_view preferred);

// Whether the term is a stop word of that language, or one of the words that questions are made of.
bool is_filler(std::string_view term, std::string_view code);
bool is_filler_anywhere(std::string_view term);

}  // namespace ds
