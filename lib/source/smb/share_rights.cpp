#include "source/smb/share_rights.hpp"

#include "access/accounts.hpp"
#include "url/url.hpp"

namespace ds {

std::string share_of(std::string_view url) {
    const std::string_view origin = origin_of(url);
    const std::string_view name =
        origin.empty() ? "" : cut(url.substr(origin.size() + 1), '/').first;
    return name.empty() || origin.ends_with('/') ? "" : fmt::format("{}/{}/", origin, name);
}

// libsmbclient gives names only for a whole descriptor, so the two forms are laid side by side.
bool ShareRights::learn_names(const std::string& url, const WindowsAcl& acl) {
    const auto is_known = [&](const std::string& sid) { return names_.contains(sid); };
    if (is_known(acl.owner) &&
        std::ranges::all_of(acl.entries, is_known, &WindowsAcl::Entry::trustee)) {
        return true;
    }
    const auto named = parse_windows_acl(connection_.descriptor(url, true).value_or(""));
    const auto again = parse_windows_acl(connection_.descriptor(url, false).value_or(""));
    if (!named || again != acl || named->entries.size() != acl.entries.size()) {
        return false;
    }

    const auto learn = [&](const std::string& sid, const std::string& name) {
        if (!is_known(sid)) {
            names_[sid] = name == sid ? Gate() : entries_for_account(name, connection_.domain());
        }
    };
    learn(acl.owner, named->owner);
    for (size_t i = 0; i < acl.entries.size(); ++i) {
        learn(acl.entries[i].trustee, named->entries[i].trustee);
    }
    return true;
}

std::optional<Gate> ShareRights::gate(const std::string& url) {
    const auto acl = parse_windows_acl(connection_.descriptor(url, false).value_or(""));
    if (!acl || !learn_names(url, *acl)) {
        return std::nullopt;
    }
    return gate_of(*acl, url.ends_with('/') ? WindowsRight::enter_folder : WindowsRight::read_file,
                   [&](const std::string& sid) { return names_[sid]; });
}

std::optional<Gates> ShareRights::of(const std::string& url) {
    if (const auto known = folders_.find(url); known != folders_.end()) {
        return known->second;
    }
    std::optional<Gates> gates =
        url == share_of(url) ? Gates() : of(url.substr(0, url.rfind('/', url.size() - 2) + 1));
    std::optional<Gate> own = gates ? gate(url) : std::nullopt;
    if (!own) {
        return std::nullopt;
    }
    gates->push_back(std::move(*own));
    gates = Rights(*gates).gates();

    constexpr size_t most_folders = 100'000;
    if (folders_.size() == most_folders) {
        folders_.clear();
    }
    if (url.ends_with('/')) {
        folders_[url] = *gates;
    }
    return gates;
}

}  // namespace ds
