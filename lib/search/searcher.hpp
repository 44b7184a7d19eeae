// Answers queries from an embedded index, with hits that are ready to show.
#pragma once

#include "index/snapshot.hpp"
#include "search/snippet.hpp"

namespace ds {

struct Hit {
    std::string url;
    double score = 0;
    std::string title;  // the file's name where the document has none
    Snippet snippet;
};

struct SearchOptions {
    size_t count = 10;
    size_t offset = 0;
    bool any = false;
    bool snippets = true;
    bool titles = true;
};

class Searcher {
public:
    explicit Searcher(const Path& folder);

    const Snapshot& snapshot() const { return snapshot_; }

    Query parse(std::string_view text, bool any) const;
    uint64_t count(std::string_view text, bool any) const;
    void search(std::string_view text, const SearchOptions& options,
                const std::function<void(const Hit&)>& visit) const;

private:
    Snapshot snapshot_;
};

}  // namespace ds
