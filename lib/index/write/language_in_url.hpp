// Finds the language code in the URL of a translated page, as in /de/leave or leave.de.html.
#pragma once

#include <string>
#include <string_view>

namespace ds {

// Returns the URL as it would be without language codes. `language` is the code of the document's
// language, and `is_declared` is false if that language is only a guess.
//
// A short word is easily mistaken for a code: /hr/ and /it/ are more often departments than
// Croatian and Italian. A word therefore counts only if it is the document's language, if it has a
// region as pt-BR has, or if the document declares no language and the code has no other meaning.
std::string without_language(std::string_view url, std::string_view language, bool is_declared);

// Whether the URL has the code of this very language.
bool names_language(std::string_view url, std::string_view language);

}  // namespace ds
