#include "serve/catalog.hpp"

#include <sys/stat.h>

#include "search/opensearch/engine.hpp"

namespace ds {
namespace {

// Documents are always current there; the sections, languages and synonyms are this old at most.
constexpr Seconds cluster_outline_life{5};

// Every commit replaces a folder's manifest with another file.
std::string stamp_for(const IndexAddress& address) {
    if (address.is_cluster()) {
        return fmt::format("{} {}\n", address.name(),
                           to_unix(now()) / cluster_outline_life.count());
    }
    const Path manifest = manifest_path(address.folder());
    struct stat file {};
    if (stat(manifest.c_str(), &file) != 0) {
        fail_errno("cannot read {}", manifest.string());
    }
    return fmt::format("{} {} {}\n", file.st_ino, file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

bool is_unchanged(const Engine& engine) {
    try {
        engine.require_unchanged();
        return true;
    } catch (const Overwritten&) {
        return false;
    }
}

}  // namespace

void Catalog::add(const std::string& domain, std::vector<SearchedStore> stores) {
    domains_.push_back(domain);
    opened_.emplace_back().stores = std::move(stores);
}

size_t Catalog::number_of(std::string_view domain) const {
    const auto name = domain.empty() ? domains_.begin() : std::ranges::find(domains_, domain);
    if (name == domains_.end()) {
        throw WebError(HttpStatus::not_found, "there is no such domain here");
    }
    return static_cast<size_t>(name - domains_.begin());
}

Store Catalog::store(std::string_view domain) const {
    return opened_[number_of(domain)].stores.front().store;
}

std::shared_ptr<const Engine> Catalog::engine(std::string_view domain) {
    Opened& opened = opened_[number_of(domain)];
    const std::vector<IndexPlace> places = find_indexes(opened.stores);
    std::string stamp;
    for (const IndexPlace& place : places) {
        stamp += stamp_for(place.address);
    }

    const std::lock_guard lock(opened.mutex);
    if (opened.stamp != stamp || !is_unchanged(*opened.engine)) {
        opened.engine = open_engine(places, synonyms_, open_cluster);
        opened.stamp = stamp;
    }
    return opened.engine;
}

WebResponse Catalog::consult(std::string_view domain, const Answer& answer) {
    constexpr int most_attempts = 3;
    for (int attempt = 1;; ++attempt) {
        const std::shared_ptr<const Engine> current = engine(domain);
        try {
            return from_unchanged(*current, [&] { return answer(current); });
        } catch (const Overwritten&) {
            if (attempt == most_attempts) {
                throw;
            }
        }
    }
}

}  // namespace ds
