// Holds the domains that a server serves, each with its search service.
#pragma once

#include <deque>

#include "search/service.hpp"

namespace ds {

// Several threads may use one catalog at once.
class Catalog {
public:
    explicit Catalog(std::vector<SynonymList> synonyms) : synonyms_(std::move(synonyms)) {}

    // All domains are added before any thread uses the catalog. The first is the default.
    void add(const std::string& domain, std::vector<SearchedStore> stores);

    const std::vector<std::string>& domains() const { return domains_; }

    // Throws a WebError for a domain that is not served.
    SearchService& service(std::string_view domain);

private:
    std::vector<std::string> domains_;
    std::vector<SynonymList> synonyms_;
    std::deque<SearchService> services_;
};

}  // namespace ds
