// Finds the passages of a document that best answer a query, for a reader who wants whole text.
#pragma once

#include "search/snippet.hpp"

namespace ds {

constexpr size_t most_passages = 100;
constexpr size_t passage_characters = 1500;

struct BestPassage {
    std::string text;     // each block is on a line of its own
    std::string heading;  // the nearest one above the passage's end
    Landing landing;
    std::string link;  // left to the caller
    double score = 0;
};

// Returns up to `count` passages that do not overlap, the best first. If no passage has a term of
// the query, returns the first passage.
std::vector<BestPassage> best_passages(const Document& document, Sought& sought, size_t count);

}  // namespace ds
