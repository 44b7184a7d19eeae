#include "serve/catalog.hpp"

#include <sys/stat.h>

#include "serve/exchange.hpp"

namespace ds {

Catalog::Catalog(const Path& store, std::vector<std::string> domains,
                 std::vector<SynonymList> synonyms)
    : store_(store),
      domains_(std::move(domains)),
      synonyms_(std::move(synonyms)),
      opened_(domains_.size()) {}

Store Catalog::store(std::string_view domain) const {
    if (!domain.empty() && std::ranges::count(domains_, domain) == 0) {
        throw WebError(HttpStatus::not_found, "there is no such domain here");
    }
    return {store_, domain.empty() ? domains_.front() : std::string(domain)};
}

std::shared_ptr<const Searcher> Catalog::searcher(std::string_view domain) {
    const Store chosen = store(domain);
    const auto name = std::ranges::find(domains_, chosen.domain);
    const Path folder = find_index(chosen);
    struct stat file {};
    if (stat(manifest_path(folder).c_str(), &file) != 0) {
        fail_errno("cannot read {}", manifest_path(folder).string());
    }

    Opened& opened = opened_[static_cast<size_t>(name - domains_.begin())];
    const Stamp stamp{file.st_ino, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    const std::lock_guard lock(opened.mutex);
    if (opened.stamp != stamp) {
        opened.searcher = std::make_shared<const Searcher>(folder, synonyms_);
        opened.stamp = stamp;
    }
    return opened.searcher;
}

}  // namespace ds
