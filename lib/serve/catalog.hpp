// The domains that a server was given, each as of its latest commit.
#pragma once

#include <deque>
#include <mutex>

#include "search/searcher.hpp"

namespace ds {

// Threads may share it.
class Catalog {
public:
    Catalog(const Path& store, std::vector<std::string> domains, std::vector<SynonymList> synonyms);

    // The first is the default.
    const std::vector<std::string>& domains() const { return domains_; }

    // Throws a WebError for a domain that is not served.
    std::shared_ptr<const Searcher> searcher(std::string_view domain);
    Store store(std::string_view domain) const;

private:
    // Every commit replaces the manifest with another file.
    struct Stamp {
        uint64_t inode = 0;
        int64_t seconds = 0;
        int64_t nanoseconds = 0;

        bool operator==(const Stamp&) const = default;
    };

    struct Opened {
        std::mutex mutex;
        Stamp stamp;
        std::shared_ptr<const Searcher> searcher;
    };

    Path store_;
    std::vector<std::string> domains_;
    std::vector<SynonymList> synonyms_;
    std::deque<Opened> opened_;
};

}  // namespace ds
