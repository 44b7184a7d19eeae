#include "access/accounts.hpp"

#include <grp.h>
#include <pwd.h>

#include "base/log.hpp"

namespace ds {
namespace {

// One row of the user database, with the bytes that its strings point to.
template <class Row>
class Lookup {
public:
    // `function` is one of getpwnam_r, getpwuid_r and getgrgid_r.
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

}  // namespace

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
