#include "access/file_rights.hpp"

#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sys/xattr.h>

#include <cstring>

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

void push_names(std::vector<Path>& names, const Path& path) {
    const auto first = std::ssize(names);
    std::ranges::copy_if(path.relative_path(), std::back_inserter(names),
                         [](const Path& name) { return !name.empty() && name != "."; });
    std::reverse(names.begin() + first, names.end());
}

}  // namespace

std::optional<Gates> FileRights::with_own(Gates gates, const Path& path, const struct stat& facts) {
    // Linux ignores an ACL whose mask is empty.
    const auto acl = (facts.st_mode & S_IRWXG) == 0 ? Acl() : read_acl(path);
    if (!acl) {
        return std::nullopt;
    }
    Gate gate = gate_for(facts, *acl, names_);
    if (std::ranges::any_of(gate, is_denial) && std::ranges::count(gates, gate) == 0) {
        gates.push_back(std::move(gate));
    }
    return gates;
}

std::optional<Gates> FileRights::of_path(const Path& path, const struct stat* opened,
                                         const Path& top) {
    std::vector<Path> names;  // the next one is last
    push_names(names, path);
    std::optional<Gates> gates = Gates();
    struct stat facts {};
    size_t links = 0;
    for (Path place = "/"; gates && lstat(place.c_str(), &facts) == 0;) {
        if (S_ISLNK(facts.st_mode)) {
            std::error_code error;
            const Path target = std::filesystem::read_symlink(place, error);
            if (error || ++links > most_links_in_path) {
                errno = error ? error.value() : ELOOP;
                return std::nullopt;
            }
            push_names(names, target);
            place = target.is_absolute() ? "/" : place.parent_path();
            continue;
        }
        if (!is_above(place, top)) {
            gates = with_own(std::move(*gates), place, facts);
        }
        if (names.empty()) {
            const bool is_swapped = opened != nullptr && (opened->st_dev != facts.st_dev ||
                                                          opened->st_ino != facts.st_ino);
            errno = is_swapped ? EAGAIN : errno;
            return is_swapped ? std::nullopt : gates;
        }
        place = names.back() == ".." ? place.parent_path() : place / names.back();
        names.pop_back();
    }
    return std::nullopt;
}

}  // namespace ds
