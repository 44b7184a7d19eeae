// Picks the passage of a document that best shows why it matched, and marks the matches in it.
#pragma once

#include "record/document.hpp"
#include "search/excerpt.hpp"
#include "search/spotter.hpp"

namespace ds {

struct Snippet {
    std::string text;  // plain, on one line
    std::vector<Span> marks;
    std::string anchor;   // the nearest id above the passage
    Quotation quotation;  // only for a web page, if the anchor is far away
};

class SnippetMaker {
public:
    using Rarity = std::function<double(const Query& term)>;

    // Serves the documents of one language. `query` is the query as read in that language.
    SnippetMaker(const Query& query, Language language, const Rarity& rarity);

    Snippet make(const Document& document);

private:
    using Merit = uint64_t;

    struct Choice {
        const Passage* passage = nullptr;
        Span span;
        Merit merit =
            0;  // the merits of the terms that it shows, weighed by the fitness of its place
        bool has_all_terms = false;
    };

    void collect(const Query& query, const Rarity& rarity);
    Choice best_in(const Passage& passage, const BodyLayout& layout);
    std::vector<Span> marks_in(std::string_view text, std::string_view section);

    Spotter spotter_;
    std::vector<Merit> merits_;  // by term
    Merit full_merit_ = 0;
    bool names_margin_ = false;
};

}  // namespace ds
