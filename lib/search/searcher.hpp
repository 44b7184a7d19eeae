// Answers queries from an embedded index, with hits that are ready to show.
#pragma once

#include "base/store.hpp"
#include "index/explain.hpp"
#include "query/parser.hpp"
#include "search/snippet.hpp"

namespace ds {

struct Hit {
    std::string url;
    double score = 0;
    std::string title;  // the file's name where the document has none
    Snippet snippet;
    std::string link;  // the URL, with the anchor of the heading above the snippet
    Labels labels;     // valid as long as the searcher
    std::optional<Time> modified;
    std::vector<ScorePart> explanation;
    size_t index = 0;         // which of the searcher's it is from
    std::string_view domain;  // empty where there is only the default one
};

struct SearchOptions {
    size_t count = 10;
    size_t offset = 0;
    bool any = false;
    std::string section;        // for the terms that name none
    std::vector<Limit> limits;  // besides those in the query
    Weights weights;
    Order order = Order::score;
    bool snippets = true;
    bool titles = true;
    bool explain = false;
};

// The folder with the store's index. The store's own path may be an index that was copied out.
Path find_index(const Store& store);

// Throws if a file cannot be read or makes no sense.
std::vector<SynonymList> read_synonyms(std::span<const Path> files);

// Threads may share it.
class Searcher {
public:
    // Without `synonyms`, those that the index holds apply.
    explicit Searcher(std::span<const Path> folders, std::span<const SynonymList> synonyms = {});
    explicit Searcher(const Path& folder, std::span<const SynonymList> synonyms = {})
        : Searcher(std::span(&folder, 1), synonyms) {}

    const Snapshot& snapshot() const { return snapshot_; }

    // Whether a query can name it.
    bool has_section(std::string_view name) const;

    Query parse(std::string_view text, const SearchOptions& options) const;
    Plan plan(std::string_view text, const SearchOptions& options) const {
        return {snapshot_, parse(text, options), options.weights};
    }

private:
    bool has_label(const Limit& limit) const;

    Snapshot snapshot_;
    Synonyms synonyms_;
};

void each_hit(Plan& plan, const SearchOptions& options, const std::function<void(Hit&)>& visit);

}  // namespace ds
