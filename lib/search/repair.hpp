// Decides what to search for in place of a word that no document has, or that is probably a typo.
#pragma once

#include "search/spelling.hpp"

namespace ds {

struct Repair {
    enum class Kind {
        none,
        start,       // search for the words that start with it
        end,         // search for the compounds in `others`
        correction,  // `text` replaces it; `others` has the typed word if some document has that
        split,       // `text` is the same with spaces in it
    };

    Kind kind = Kind::none;
    std::string text;
    std::vector<std::string> others;
};

class Repairer {
public:
    // `languages` are those that the reader is known to read. `is_alone` is true if the query has
    // only one term.
    Repairer(const Probe& probe, std::vector<std::string> languages, bool is_alone)
        : probe_(probe), languages_(std::move(languages)), is_alone_(is_alone) {}

    // Adds a term of the query that documents have.
    void add_context(Query term) { context_.push_back(std::move(term)); }

    // `typed` is the term as it stands in the query.
    Repair for_unknown(const Query& term, std::string_view typed) const;

    // A rare word may be a typo that happens to be a word of another language.
    Repair for_rare(const Query& term, uint64_t docs) const;

private:
    Repair for_word(const Query& term, const std::string& word) const;
    Repair for_joined(const Query& term, std::string_view typed) const;
    Repair for_characters(const Query& term, std::string_view typed) const;
    std::optional<Respelling> best_respelling(const std::string& word) const;
    bool fits_context(const Query& query) const;

    const Probe& probe_;
    std::vector<std::string> languages_;
    std::vector<Query> context_;
    bool is_alone_;
};

constexpr size_t shortest_start = 3;

// Returns the start of a word, and the same start with its umlauts written the other way.
std::vector<std::string> spellings_of_start(const std::string& start);

}  // namespace ds
