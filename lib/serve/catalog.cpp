#include "serve/catalog.hpp"

#include <sys/stat.h>

#include "archie/find.hpp"
#include "search/opensearch/engine.hpp"
#include "serve/exchange.hpp"

namespace ds {
namespace {

bool has_ftp_sites(const SearchedStore& searched) {
    try {
        return !NameFinder(searched.store).sites().empty();
    } catch (const Error&) {
        // The server may be allowed to read only the index.
        return false;
    }
}

}  // namespace

ServedDomain::ServedDomain(std::string name, std::vector<SearchedStore> stores,
                           SynonymReader synonyms)
    : name_(std::move(name)), service_(std::move(stores), std::move(synonyms), open_cluster) {}

bool ServedDomain::has_index() const {
    return std::ranges::any_of(stores(), &SearchedStore::has_index);
}

bool ServedDomain::has_sites() {
    std::string stamp;
    for (const SearchedStore& searched : stores()) {
        for (const char* ending : {"", "-wal"}) {
            struct stat file {};
            stat((searched.store.ledger().native() + ending).c_str(), &file);
            stamp += fmt::format("{} {} {} {}\n", file.st_ino, file.st_size, file.st_mtim.tv_sec,
                                 file.st_mtim.tv_nsec);
        }
    }
    const std::lock_guard lock(mutex_);
    if (std::exchange(stamp_, stamp) != stamp) {
        has_sites_ = std::ranges::any_of(stores(), has_ftp_sites);
    }
    return has_sites_;
}

Catalog::Catalog(std::span<const Domain> domains, const SynonymReader& synonyms) {
    std::vector<SearchedStore> all;
    for (const auto& [name, stores] : domains) {
        domains_.emplace_back(name, stores, synonyms);
        all.insert(all.end(), stores.begin(), stores.end());
    }
    if (domains.size() > 1) {
        std::ranges::for_each(all, [](SearchedStore& one) { one.may_lack_index = true; });
        domains_.emplace_back(std::string(all_domains), std::move(all), synonyms);
    }
}

ServedDomain* Catalog::find(std::string_view name) {
    const bool is_first = name.empty() || (name == all_domains && domains_.size() == 1);
    const auto found =
        is_first ? domains_.begin() : std::ranges::find(domains_, name, &ServedDomain::name);
    return found == domains_.end() ? nullptr : &*found;
}

ServedDomain& Catalog::operator[](std::string_view name) {
    ServedDomain* domain = find(name);
    if (domain == nullptr) {
        throw WebError(HttpStatus::not_found, "no_domain");
    }
    return *domain;
}

}  // namespace ds
