// Picks the passage of a document that best shows why it matched, and marks the matches in it.
#pragma once

#include "record/document.hpp"
#include "search/spotter.hpp"

namespace ds {

struct Snippet {
    std::string text;  // plain, on one line
    std::vector<Span> marks;
    std::string anchor;  // of the nearest heading above it that has one
};

class SnippetMaker {
public:
    using Rarity = std::function<double(const Query& term)>;

    // For the documents of one language, and the query as that language reads it.
    SnippetMaker(const Query& query, Language language, const Rarity& rarity);

    Snippet make(const Document& document);

private:
    using Merit = uint64_t;

    struct Choice {
        const Passage* passage = nullptr;
        Span span;
        Merit merit = 0;  // the sum for the terms that it shows
    };

    void collect(const Query& query, const Rarity& rarity);
    Choice best_in(const Passage& passage);
    std::vector<Span> marks_in(std::string_view text, std::string_view section);

    Spotter spotter_;
    std::vector<Merit> merits_;  // by term
    Merit full_merit_ = 0;
};

}  // namespace ds
