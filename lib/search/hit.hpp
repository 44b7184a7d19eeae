// Defines the options of a search, and a hit that is ready to show.
#pragma once

#include "index/match/explain.hpp"
#include "index/match/tally.hpp"
#include "media/kinds.hpp"
#include "search/document_parts.hpp"
#include "search/passages.hpp"

namespace ds {

struct OtherLanguage {
    std::string url;
    std::string_view language;
};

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
    bool is_pinned = false;
    TermFindings findings;
    std::vector<BestPassage> passages;
    std::vector<ShownBlock> blocks;  // empty unless the options ask for them

    // These are known if the document's text was needed; see Document and forbids_archive().
    std::optional<uint64_t> size;
    size_t folders = 0;
    bool forbids_archive = false;

    KinKeys kin{};
    bool matches = true;  // false for a relative that the query does not find
    std::vector<std::string> copies;
    std::vector<OtherLanguage> translations;
    std::optional<ScorePart> borrowed;  // what a better copy or translation adds to the score

    // Where the engine finds the document again, in an index folder or on a cluster.
    Ranked ranked{};
    std::string cluster_id;
};

class MeaningSource;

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
    bool blocks = false;     // gives each hit its document, and the blocks of that with their marks
    size_t passages = 0;
    bool loose = false;
    std::vector<std::string> languages;  // the codes of those that the reader prefers, in order
    const StringMap<DocumentKind>* kind_names = nullptr;  // more names for type:, by kind_key()

    MeaningSource* meanings = nullptr;  // without it, a loose search goes by words alone
    Steering steering;                  // filled in by the search service

    // A strict search makes one hit only of the identical documents of one source.
    Kinships kinships() const {
        return loose ? Kinships().set() : Kinships().set(static_cast<size_t>(Kinship::copy));
    }
    bool needs_text() const { return snippets || documents || blocks || passages > 0; }
};

// Looks at the terms of a query that has been through read_in(). `has` tells whether the document
// matches a term.
TermFindings findings_for(const Query& reading, const std::function<bool(const Query&)>& has);

void give_title(Hit& hit, std::string_view title);

// Gives the hits of one search their titles, snippets, passages and links.
class HitFinisher {
public:
    using Reading = std::function<const Query&(Language)>;

    HitFinisher(const SearchOptions& options, Reading reading, Rarity rarity)
        : options_(options), reading_(std::move(reading)), rarity_(std::move(rarity)) {}

    // `blob` is the stored document. If it is empty, the hit gets only its link.
    void finish(Hit& hit, std::string_view blob);

private:
    const SearchOptions& options_;
    Reading reading_;
    Rarity rarity_;
    std::map<Language, Sought> sought_;
    std::string buffer_;
};

}  // namespace ds
