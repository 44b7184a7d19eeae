// Holds the domains that a server serves, each with its search service.
#pragma once

#include "search/service.hpp"

namespace ds {

// The value of the parameter "domain" that searches all served domains together.
constexpr std::string_view all_domains = "*";

class ServedDomain {
public:
    ServedDomain(std::string name, std::vector<SearchedStore> stores, SynonymReader synonyms);

    const std::string& name() const { return name_; }
    SearchService& service() { return service_; }
    std::span<const SearchedStore> stores() const { return service_.stores(); }

    bool has_index() const;

    // Whether ds-sites has stored any FTP site by now.
    bool has_sites();

private:
    std::string name_;
    SearchService service_;
    std::mutex mutex_;
    std::optional<std::string> stamp_;  // of the ledgers, when `has_sites_` was read
    bool has_sites_ = false;
};

// Several threads may use one catalog at once.
class Catalog {
public:
    using Domain = std::pair<std::string, std::vector<SearchedStore>>;

    // The first domain is the default. If there are several, a last one stands for all of them.
    Catalog(std::span<const Domain> domains, const SynonymReader& synonyms);

    std::deque<ServedDomain>& domains() { return domains_; }

    // Returns null for a domain that is not served.
    ServedDomain* find(std::string_view name);

    // Throws a WebError instead.
    ServedDomain& operator[](std::string_view name);

private:
    std::deque<ServedDomain> domains_;
};

}  // namespace ds
