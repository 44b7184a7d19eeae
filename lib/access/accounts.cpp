#include "access/accounts.hpp"

#include <grp.h>
#include <pwd.h>

#include <algorithm>
#include <set>

#include "base/log.hpp"
#include "base/strings.hpp"

namespace ds {
namespace {

// One row of the user database, with the bytes that its strings point to.
template <class Row>
class Lookup {
public:
    // `function` is one of getpwnam_r, getpwuid_r, getgrnam_r and getgrgid_r.
    template <class Function, class Key>
    Lookup(Function function, Key key) {
        constexpr size_t first_size = 4096;
        constexpr size_t largest_size = size_t{256} << 20;
        for (size_t size = first_size; error_ == ERANGE && size <= largest_size; size *= 4) {
            bytes_.resize(size);
            error_ = function(key, &row_, bytes_.data(), size, &found_);
        }
    }
    Lookup(const Lookup&) = delete;
    Lookup& operator=(const Lookup&) = delete;
    ~Lookup() = default;

    explicit operator bool() const { return found_ != nullptr; }
    const Row* operator->() const { return found_; }

    // Whether the database failed to answer, rather than having no such row.
    bool failed() const { return error_ != 0 && error_ != ENOENT && error_ != ESRCH; }

private:
    Row row_{};
    Row* found_ = nullptr;
    std::vector<char> bytes_;
    int error_ = ERANGE;
};

std::string entry_for_id(std::string_view mark, id_t id) {
    return fmt::format("{}{}{}", mark, id_mark, id);
}

// A name must never pass for an id.
std::optional<std::string> entry_for_name(std::string_view mark, std::string_view name) {
    return name.starts_with(id_mark) ? std::nullopt : parse_entry(std::string(mark).append(name));
}

std::optional<std::string> named_user(uid_t id) {
    const Lookup<passwd> row(getpwuid_r, id);
    return row ? entry_for_name(user_mark, row->pw_name) : std::nullopt;
}

std::optional<std::string> named_group(gid_t id) {
    const Lookup<struct group> row(getgrgid_r, id);
    return row ? entry_for_name(group_mark, row->gr_name) : std::nullopt;
}

std::vector<gid_t> groups_of(const char* name, gid_t primary) {
    constexpr int usual_count = 256;
    std::vector<gid_t> groups;
    int count = usual_count;
    do {
        groups.resize(static_cast<size_t>(count));
    } while (getgrouplist(name, primary, groups.data(), &count) < 0 && count > std::ssize(groups));
    groups.resize(static_cast<size_t>(count));
    return groups;
}

// winbind may show an account both as a user and as a group. Without a domain, a user and a group
// of the same name are two accounts.
Gate known_entries(const std::string& name) {
    Gate gate;
    if (const Lookup<passwd> row(getpwnam_r, name.c_str()); row) {
        gate.push_back(named_user(row->pw_uid).value_or(entry_for_id(user_mark, row->pw_uid)));
    }
    if (const Lookup<struct group> row(getgrnam_r, name.c_str());
        row && (gate.empty() || contains(name, "\\"))) {
        gate.push_back(named_group(row->gr_gid).value_or(entry_for_id(group_mark, row->gr_gid)));
    }
    return gate;
}

}  // namespace

Gate entries_for_account(std::string_view account, std::string_view own_domain) {
    const auto [domain, name] = cut(account, '\\');
    if (is_one_of(domain, {"Unix User", "Unix Group"})) {
        const std::string_view mark = domain == "Unix User" ? user_mark : group_mark;
        const auto id = to_number<id_t>(name);
        const auto entry = id ? entry_for_id(mark, *id) : entry_for_name(mark, name);
        return entry ? Gate{*entry} : Gate();
    }

    Gate gate = known_entries(std::string(account));
    if (!gate.empty() || name.empty()) {
        return gate;
    }

    // A user and a group of one domain never have the same name, so both entries are safe.
    std::set<std::string> names{std::string(account), fmt::format("{}\\{}", domain, lowered(name))};
    if (!is_one_of(domain, {"BUILTIN", "NT AUTHORITY"}) &&
        (own_domain.empty() || equals_nocase(domain, own_domain))) {
        gate = known_entries(lowered(name));
        if (gate.empty()) {
            names.insert({std::string(name), lowered(name)});
        }
    }
    for (const std::string& one : names) {
        for (const std::string_view mark : {user_mark, group_mark}) {
            if (auto entry = entry_for_name(mark, one)) {
                gate.push_back(std::move(*entry));
            }
        }
    }
    return gate;
}

ReaderIdentity look_up_reader(const std::string& name,
                              const std::optional<std::vector<std::string>>& more_groups) {
    if (!entry_for_name(user_mark, name)) {
        return {};
    }
    ReaderIdentity reader{name};
    const auto add = [&](std::optional<std::string> entry) {
        if (entry) {
            reader.principals.push_back(std::move(*entry));
        }
        return entry.has_value();
    };
    add(entry_for_name(user_mark, name));

    const Lookup<passwd> account(getpwnam_r, name.c_str());
    reader.knows_ids = static_cast<bool>(account);
    reader.knows_groups = account || (more_groups && !account.failed());
    if (account) {
        add(entry_for_name(user_mark, account->pw_name));
        add(named_user(account->pw_uid));
        add(entry_for_id(user_mark, account->pw_uid));
        for (const gid_t id : groups_of(account->pw_name, account->pw_gid)) {
            add(entry_for_id(group_mark, id));
            reader.knows_groups = add(named_group(id)) && reader.knows_groups;
        }
    } else if (account.failed()) {
        warn("the user database did not answer, so {} is taken to be in no group", name);
    }
    for (const std::string& group : more_groups.value_or(std::vector<std::string>())) {
        add(entry_for_name(group_mark, group));
    }

    std::ranges::sort(reader.principals);
    reader.principals.erase(std::ranges::unique(reader.principals).begin(),
                            reader.principals.end());
    return reader;
}

const std::string& AccountNames::user(uid_t id) {
    const auto [known, is_new] = users_.try_emplace(id);
    return is_new ? known->second = named_user(id).value_or(entry_for_id(user_mark, id))
                  : known->second;
}

const std::string& AccountNames::group(gid_t id) {
    const auto [known, is_new] = groups_.try_emplace(id);
    return is_new ? known->second = named_group(id).value_or(entry_for_id(group_mark, id))
                  : known->second;
}

}  // namespace ds
