// Finds what a misspelled word may have meant, among the words of live documents.
#pragma once

#include "search/probe.hpp"

namespace ds {

struct Respelling {
    std::vector<std::string> words;  // folded; there are two if a space was missing
    size_t errors = 1;
    uint64_t docs = 0;

    Query query() const;
    // Returns nothing if the search could not find the words after all.
    std::optional<std::string> written(const Probe& probe) const;
};

// Returns a few respellings of a folded word, the likeliest first.
std::vector<Respelling> respellings(const Probe& probe, const std::string& word);

// For a word in Chinese, Japanese or Korean, returns the commonest word of the documents that
// differs from it in one character.
std::optional<std::string> respelled_characters(const Probe& probe, std::string_view word);

// Replaces places in a query's text.
class Edits {
public:
    void set(Span place, std::string text) { edits_[place.begin] = {place, std::move(text)}; }
    bool has(Span place) const { return edits_.contains(place.begin); }
    bool empty() const { return edits_.empty(); }
    std::string applied_to(std::string_view text) const;

private:
    std::map<size_t, std::pair<Span, std::string>, std::greater<>> edits_;
};

}  // namespace ds
