// Records what a loose search did to a query, and says so in words and as JSON.
#pragma once

#include <vector>

#include "base/json_writer.hpp"

namespace ds {

struct Loosening {
    std::string corrected;              // the whole query, if a spelling was corrected
    std::vector<std::string> starts;    // the words that were searched as starts of longer words
    std::vector<std::string> ends;      // the words that were searched as ends of compounds
    bool lacks_words = false;           // no document has all the words
    bool margins = false;               // the words are only in the margins of pages
    std::vector<std::string> excluded;  // what follows each minus sign
    std::string unexcluded;             // the query that searches for those words instead
    bool by_meaning = false;            // a hit that is shown owes its place to its meaning
    std::string meaning_trouble;        // why the search went by words alone, despite an Embed line

    // Returns a sentence for each step, without a capital and a full stop. `some_lack_words` is
    // true if a hit that is shown lacks a word.
    std::vector<std::string> statements(bool some_lack_words) const;

    // Whether the search differs from a strict one, apart from its stop words.
    bool is_loosened(bool some_lack_words) const;

    // Writes an object.
    void write(JsonWriter& json, bool some_lack_words) const;
};

}  // namespace ds
