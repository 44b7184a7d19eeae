// Asks an index the small questions on which corrections and completions depend. Every answer comes
// from a search, so it reveals only what a search would.
#pragma once

#include "search/engine.hpp"

namespace ds {

// Returns a term for one folded word.
Query term_for(std::string word, WordEnd word_end = WordEnd::inflected);

class Probe {
public:
    // The engine and the options must outlive the probe.
    Probe(const Engine& engine, const SearchOptions& options);

    const Engine& engine() const { return engine_; }

    // Counts the documents that match in the whole index, whatever the limits of the search.
    uint64_t count(Query query, uint64_t most) const;
    bool exists(Query query) const { return count(std::move(query), 1) > 0; }
    // Returns the languages of those documents, the commonest first.
    std::vector<FacetCount> languages(Query query) const;

    // Counts the documents that the search would find with this query.
    uint64_t count_found(Query query, uint64_t most) const;
    bool finds(Query query) const { return count_found(std::move(query), 1) > 0; }
    bool finds(std::string_view text) const;

    // Visits each text of the best `count` documents that the search would find, except margins.
    void each_text(Query query, size_t count,
                   const std::function<void(std::string_view)>& visit) const;

    // Returns the folded word as a document writes it, or nothing if no document has it.
    std::optional<std::string> as_written(const std::string& word) const;

private:
    const Engine& engine_;
    SearchOptions options_;
};

// Counts the ways in which documents write one word.
class Spellings {
public:
    void add(std::string_view written);
    size_t count() const { return count_; }

    // Prefers small letters, because a capital may only start a sentence, and then the commonest.
    std::string best() const;

private:
    std::map<std::string, size_t> counts_;
    size_t count_ = 0;
};

}  // namespace ds
