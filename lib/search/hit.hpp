// Defines the options of a search, and a hit that is ready to show.
#pragma once

#include "index/match/explain.hpp"
#include "search/snippet.hpp"

namespace ds {

struct Hit {
    std::string url;
    double score = 0;
    std::string title;  // the file's name if the document has no title
    Snippet snippet;
    std::string link;  // the URL, with a fragment that leads to the snippet's passage
    Labels labels;     // valid as long as the engine
    std::optional<Time> modified;
    std::vector<ScorePart> explanation;
    std::string document;     // for unpack_document(); empty unless the options ask for it
    size_t index = 0;         // which of the engine's indexes the hit is from
    std::string_view domain;  // empty if there is only the default domain
};

struct SearchOptions {
    size_t count = 10;
    size_t offset = 0;
    bool any = false;
    std::string section;        // the section for terms that name none
    std::vector<Limit> limits;  // besides those in the query
    Weights weights;
    Order order = Order::score;
    bool snippets = true;
    bool titles = true;
    bool explain = false;
    bool documents = false;  // gives each hit its whole stored document
};

void give_title(Hit& hit, std::string_view title);

// Gives the hits of one search their titles, snippets and links.
class HitFinisher {
public:
    using Reading = std::function<const Query&(Language)>;

    HitFinisher(const SearchOptions& options, Reading reading, SnippetMaker::Rarity rarity)
        : options_(options), reading_(std::move(reading)), rarity_(std::move(rarity)) {}

    bool needs_text() const { return options_.titles || options_.snippets || options_.documents; }

    // `blob` is the stored document. If it is empty, the hit gets only its link.
    void finish(Hit& hit, std::string_view blob);

private:
    const SearchOptions& options_;
    Reading reading_;
    SnippetMaker::Rarity rarity_;
    std::map<Language, SnippetMaker> makers_;
    std::string buffer_;
};

}  // namespace ds
