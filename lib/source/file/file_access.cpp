#include "source/file/file_access.hpp"

#include "base/hash.hpp"
#include "base/utf8.hpp"

namespace ds {

std::string rights_mark(FileRights& rights, const std::optional<FileWay>& above,
                        const struct stat& facts) {
    return fmt::format("{}{:x}", before_rights_mark,
                       above ? rights.fingerprint(above->hash, facts) : random_id());
}

void add_file_access(Record& record, FileRights& rights, const Path& path,
                     const struct stat* opened) {
    const std::optional<FileWay> above = rights.way_to(path, opened);
    const std::optional<FileWay> way = above ? rights.through(*above) : std::nullopt;
    if (way || opened != nullptr || errno == EACCES || errno == EPERM) {
        record.file_access = way ? way->gates : Gates(1);
        std::ranges::copy(*record.file_access, std::back_inserter(record.access));
    }
    if (opened != nullptr && !record.etag.empty()) {
        record.etag += rights_mark(rights, way ? above : std::nullopt, *opened);
    }
}

std::string unguarded_warning(std::string_view name) {
    return fmt::format(
        "not everyone may read {}, but searches show it to everyone; before the source, write "
        "\"Access files\" to obey the permissions, or \"Access everyone\" to ignore them",
        valid_utf8(name));
}

bool is_open_to_all(const struct stat& facts) {
    const mode_t wanted =
        S_ISDIR(facts.st_mode) ? S_IXUSR | S_IXGRP | S_IXOTH : S_IRUSR | S_IRGRP | S_IROTH;
    return (facts.st_mode & wanted) == wanted;
}

}  // namespace ds
