#include "access/file_rights.hpp"

#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>

#include <cstring>

#include "base/hash.hpp"

namespace ds {
namespace {

constexpr size_t most_links_in_path = 40;

struct AclEntry {
    unsigned tag;
    unsigned permissions;
    id_t id;
};

using Acl = std::vector<AclEntry>;

// Returns the named users and groups of the file's ACL, and its owning group. The result is empty
// if the file has no ACL.
std::optional<Acl> read_acl(const Path& path) {
    constexpr const char* attribute = "system.posix_acl_access";
    const ssize_t size = getxattr(path.c_str(), attribute, nullptr, 0);
    if (size < 0) {
        return errno == ENODATA || errno == ENOTSUP ? std::optional(Acl()) : std::nullopt;
    }
    std::string bytes(static_cast<size_t>(size), '\0');
    if (getxattr(path.c_str(), attribute, bytes.data(), bytes.size()) != size) {
        errno = EAGAIN;
        return std::nullopt;
    }
    Acl acl;
    posix_acl_xattr_entry entry{};
    for (size_t at = sizeof(posix_acl_xattr_header); at + sizeof entry <= bytes.size();
         at += sizeof entry) {
        std::memcpy(&entry, &bytes[at], sizeof entry);
        acl.push_back({le16toh(entry.e_tag), le16toh(entry.e_perm), le32toh(entry.e_id)});
    }
    return acl;
}

// The owner's entry decides first, then a named user's. Among groups, one that allows is enough.
Gate gate_for(const struct stat& facts, const Acl& acl, AccountNames& names) {
    const unsigned wanted = S_ISDIR(facts.st_mode) ? ACL_EXECUTE : ACL_READ;
    const unsigned mask = (facts.st_mode & S_IRWXG) >> 3;
    Gate gate;
    const auto add = [&](std::string_view principal, unsigned permissions) {
        gate.emplace_back((permissions & wanted) == 0 ? 1 : 0, denial_mark).append(principal);
    };

    add(names.user(facts.st_uid), (facts.st_mode & S_IRWXU) >> 6);
    for (const AclEntry& entry : acl) {
        if (entry.tag == ACL_USER) {
            add(names.user(entry.id), entry.permissions & mask);
        }
    }
    const auto first_group = std::ssize(gate);
    for (const AclEntry& entry : acl.empty() ? Acl{{ACL_GROUP_OBJ, mask, 0}} : acl) {
        if (entry.tag == ACL_GROUP || entry.tag == ACL_GROUP_OBJ) {
            add(names.group(entry.tag == ACL_GROUP ? entry.id : facts.st_gid),
                entry.permissions & mask);
        }
    }
    std::stable_partition(gate.begin() + first_group, gate.end(),
                          [](const std::string& entry) { return !is_denial(entry); });
    add(everyone, facts.st_mode & S_IRWXO);
    return gate;
}

bool is_above(const Path& folder, const Path& top) {
    const auto [own, other] = std::ranges::mismatch(folder, top);
    return own == folder.end() && other != top.end();
}

void add_gate(FileWay& way, Gate gate) {
    if (std::ranges::any_of(gate, is_denial) && std::ranges::count(way.gates, gate) == 0) {
        way.hash = hash64(fmt::format("{}\t{}", way.hash, join(gate, "\t")));
        way.gates.push_back(std::move(gate));
    }
}

}  // namespace

std::optional<FileWay> FileRights::through(FileWay way) {
    if (is_above(way.place, top_)) {
        return way;
    }
    // Linux ignores an ACL whose mask is empty.
    const auto acl = (way.facts.st_mode & S_IRWXG) == 0 ? Acl() : read_acl(way.place);
    if (!acl) {
        return std::nullopt;
    }
    add_gate(way, gate_for(way.facts, *acl, names_));
    return way;
}

std::optional<FileWay> FileRights::way_into(const Path& folder, size_t& links) {
    if (const auto known = entered_.find(folder.native()); known != entered_.end()) {
        return known->second;
    }
    std::optional<FileWay> way = follow(folder, links);
    way = way ? through(std::move(*way)) : std::nullopt;
    if (way) {
        entered_[folder.native()] = *way;
    }
    return way;
}

std::optional<FileWay> FileRights::follow(const Path& path, size_t& links) {
    if (path.has_relative_path() && (!path.has_filename() || path.filename() == ".")) {
        return follow(path.parent_path(), links);
    }
    std::optional<FileWay> way =
        path.has_relative_path() ? way_into(path.parent_path(), links) : FileWay{"/"};
    if (!way) {
        return std::nullopt;
    }
    way->place = path.filename() == ".." ? way->place.parent_path() : way->place / path.filename();
    if (lstat(way->place.c_str(), &way->facts) != 0) {
        return std::nullopt;
    }
    if (!S_ISLNK(way->facts.st_mode)) {
        return way;
    }

    std::error_code error;
    const Path target = std::filesystem::read_symlink(way->place, error);
    if (error || ++links > most_links_in_path) {
        errno = error ? error.value() : ELOOP;
        return std::nullopt;
    }
    std::optional<FileWay> onward = follow(way->place.parent_path() / target, links);
    for (Gate& gate : onward ? std::span(way->gates) : std::span<Gate>()) {
        add_gate(*onward, std::move(gate));
    }
    return onward;
}

std::optional<FileWay> FileRights::way_to(const Path& path, const struct stat* opened) {
    constexpr std::chrono::milliseconds freshness(250);
    if (Clock::now() - entered_since_ > freshness) {
        entered_.clear();
        entered_since_ = Clock::now();
    }
    size_t links = 0;
    std::optional<FileWay> way = follow(path, links);
    if (way && opened != nullptr &&
        (opened->st_dev != way->facts.st_dev || opened->st_ino != way->facts.st_ino)) {
        errno = EAGAIN;
        return std::nullopt;
    }
    return way;
}

// A user or a group may be renamed without any change to the file.
uint64_t FileRights::fingerprint(uint64_t above, const struct stat& facts) {
    return above + 3 * hash64(names_.user(facts.st_uid)) + hash64(names_.group(facts.st_gid));
}

}  // namespace ds
