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

std::shared_ptr<const Searcher> Catalog::searcher(std::string_view domain) {
    const auto name = domain.empty() ? domains_.begin() : std::ranges::find(domains_, domain);
    if (name == domains_.end()) {
        throw WebError(HttpStatus::not_found, "there is no such domain here");
    }
    const Path folder = find_index({store_, *name});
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
