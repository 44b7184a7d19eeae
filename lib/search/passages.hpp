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
// the query, returns the first passage. `closest` is the number of one that is to come first.
std::vector<BestPassage> best_passages(const Document& document, Sought& sought, size_t count,
                                       std::optional<size_t> closest = {});

// The most passages of one document that get vectors.
constexpr size_t most_embedded_passages = 2000;

// Returns the text that a model gets for each passage, which starts with the title and the heading.
// A document without a body, such as a row of a table, has its other sections as its text.
std::vector<std::string> embedded_texts(const Document& document, std::string_view url);

// Returns where the passage with this number is in the body, which `layout` describes.
std::optional<Span> passage_span(const BodyLayout& layout, size_t number);

}  // namespace ds
