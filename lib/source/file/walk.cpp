#include "source/file/walk.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "scope/litter.hpp"
#include "url/identity.hpp"

namespace ds {

bool walk_tree(const ListingRules& rules, const Config& config,
               const std::function<void(const Record&)>& emit) {
    bool whole = true;
    const size_t named = file_url((rules.root / "").native()).size();
    for (std::vector<Path> folders{rules.root}; !folders.empty();) {
        const Path path = std::move(folders.back());
        folders.pop_back();
        const std::string url = file_url((path / "").native());

        Fd folder = open_beneath(rules.root, path);
        const auto first_below = std::ssize(folders);
        const auto take = [&](const FolderEntry& entry) {
            if (const auto litter = litter_refusal(url + entry.segment(), named, config)) {
                note("{}: {}", (path / entry.name).string(), litter->text());
            } else if (entry.kind == FolderEntry::Kind::folder) {
                folders.push_back(path / entry.name);
            } else if (entry.kind == FolderEntry::Kind::file) {
                emit({.url = url + entry.segment()});
            }
        };
        if (!folder || !list_folder(std::move(folder), path, rules, take)) {
            const std::string cause = describe_errno(errno);
            log_error(fmt::format("cannot read {}: {}", path.string(), cause));
            emit({.url = url, .op = Op::keep, .reason = because(code::file, cause)});
            whole = false;
        }
        std::reverse(folders.begin() + first_below, folders.end());
    }
    return whole;
}

}  // namespace ds
