// Finds the other ways in which people type a word: email for e-mail, Koeln for Köln. An index
// stores each alias at the position of its word, and a query searches for its own words' aliases
// too, so that either spelling finds the other.
#pragma once

#include "base/strings.hpp"
#include "text/words.hpp"

namespace ds {

// Returns true if the gap between two words is punctuation inside one word, code or number.
bool is_inner_mark(std::string_view text, Span gap);

// Whether words that are tied by inner marks are a range such as 10-15, which is not a number.
bool is_range(std::string_view written);

// Returns the word as it is typed on a keyboard that lacks its letters or digits, or an empty
// string if that makes no difference.
std::string transliterated(std::string_view word);

// Returns the number of bytes that a Hebrew word's article, prepositions and conjunction may take.
// Each number is one possible reading.
std::vector<size_t> hebrew_prefixes(std::string_view word);

class Aliases {
public:
    // Visits the spelling and the span of each part and each alias of the scanner's current word.
    // The spelling is like that of WordScanner::spelling().
    template <class Visit>
    void each(WordScanner& scanner, Visit visit) {
        for (const Span part : scanner.parts_and_runs()) {
            visit(scanner.spelling(part), part);
        }
        if (scanner.may_have_aliases()) {
            find(scanner);
            for (const Alias& alias : found_) {
                visit(alias.spelling.of(spellings_), alias.span);
            }
        }
    }

private:
    struct Alias {
        Span spelling;  // within spellings_
        Span span;
    };

    void find(const WordScanner& scanner);
    void find_glued(std::string_view text, Span word);
    void add(std::string_view spelling, Span span);

    std::string spellings_;
    std::string glued_;
    std::vector<Alias> found_;
};

}  // namespace ds
