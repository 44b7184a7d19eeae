#include "serve/catalog.hpp"

#include "search/opensearch/engine.hpp"
#include "serve/exchange.hpp"

namespace ds {

void Catalog::add(const std::string& domain, std::vector<SearchedStore> stores) {
    domains_.push_back(domain);
    services_.emplace_back(std::move(stores), synonyms_, open_cluster);
}

SearchService& Catalog::service(std::string_view domain) {
    const auto name = domain.empty() ? domains_.begin() : std::ranges::find(domains_, domain);
    if (name == domains_.end()) {
        throw WebError(HttpStatus::not_found, "this server has no such domain");
    }
    return services_[static_cast<size_t>(name - domains_.begin())];
}

}  // namespace ds
