// The domains that a server was given, each as of its latest commit.
#pragma once

#include <deque>
#include <mutex>

#include "search/engine.hpp"
#include "serve/exchange.hpp"

namespace ds {

// Threads may share it.
class Catalog {
public:
    explicit Catalog(std::vector<SynonymList> synonyms) : synonyms_(std::move(synonyms)) {}

    // Before any thread uses it. The first is the default.
    void add(const std::string& domain, std::vector<SearchedStore> stores);

    const std::vector<std::string>& domains() const { return domains_; }

    using Answer = std::function<WebResponse(const std::shared_ptr<const Engine>&)>;

    // These throw a WebError for a domain that is not served.
    std::shared_ptr<const Engine> engine(std::string_view domain);
    Store store(std::string_view domain) const;

    // What `answer` makes of the domain's index. If the index's files are overwritten meanwhile,
    // the response is dropped and `answer` is called again with the new index.
    WebResponse consult(std::string_view domain, const Answer& answer);

private:
    struct Opened {
        std::vector<SearchedStore> stores;
        std::mutex mutex;
        std::string stamp;
        std::shared_ptr<const Engine> engine;
    };

    size_t number_of(std::string_view domain) const;

    std::vector<std::string> domains_;
    std::vector<SynonymList> synonyms_;
    std::deque<Opened> opened_;
};

}  // namespace ds
