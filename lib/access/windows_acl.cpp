#include "access/windows_acl.hpp"

#include "base/strings.hpp"

namespace ds {
namespace {

// The bits of an access mask, from [MS-DTYP] 2.4.3 and [MS-SMB2] 2.2.13.1.
constexpr uint32_t read_data = 0x1;
constexpr uint32_t traverse = 0x20;
constexpr uint32_t read_facts =
    0x8 | 0x80 | 0x2'0000 | 0x10'0000;  // programs ask for these along with the data
constexpr uint32_t generic_all = 0x1000'0000;
constexpr uint32_t generic_execute = 0x2000'0000;
constexpr uint32_t generic_read = 0x8000'0000;

constexpr std::string_view world_sid = "S-1-1-0";
constexpr std::string_view owner_rights_sid = "S-1-3-4";
constexpr std::string_view unix_sids = "S-1-22-";

// These are Network, Authenticated Users, This Organization and BUILTIN\Users.
bool means_all_accounts(std::string_view sid) {
    return is_one_of(sid, {"S-1-5-2", "S-1-5-11", "S-1-5-15", "S-1-5-32-545"});
}

std::optional<WindowsAcl::Entry> parse_ace(std::string_view text) {
    constexpr uint32_t inherit_only = 8;
    const size_t colon = text.rfind(':');
    const std::vector<std::string_view> numbers = split(text.substr(colon + 1), "/");
    if (colon == text.npos || numbers.size() != 3 || !numbers[2].starts_with("0x")) {
        return std::nullopt;
    }
    uint32_t mask = 0;
    std::from_chars(numbers[2].data() + 2, numbers[2].data() + numbers[2].size(), mask, 16);

    // Any other type than a plain grant counts as a denial.
    return WindowsAcl::Entry{std::string(text.substr(0, colon)), numbers[0] != "0",
                             (to_number<uint32_t>(numbers[1]).value_or(0) & inherit_only) != 0,
                             mask};
}

void add_denials(const Gate& entries, Gate& gate) {
    for (const std::string& entry : entries.empty() ? Gate{std::string(everyone)} : entries) {
        gate.push_back(denial_mark + entry);
    }
}

// Samba shows the modes of Unix as grants alone. There, a user or a group that lacks a right
// does not get it from Everyone either, so Everyone has to come last.
class GateMaker {
public:
    GateMaker(WindowsRight right, const SidNames& names)
        : names_(names),
          is_file_(right == WindowsRight::read_file),
          wanted_(generic_all |
                  (is_file_ ? read_data | generic_read : traverse | generic_execute)) {}

    void add(const WindowsAcl::Entry& entry, const std::string& sid) {
        const bool is_all = sid == world_sid || means_all_accounts(sid);
        if (entry.denies) {
            if ((entry.mask & (wanted_ | (is_file_ ? read_facts : 0))) != 0 && !admits_all_) {
                add_denials(is_all ? Gate() : names_(sid), gate_);
            }
        } else if ((entry.mask & wanted_) == 0) {
            if (!is_all && (entry.mask == 0 || sid.starts_with(unix_sids))) {
                add_denials(names_(sid), lacking_);
            }
        } else if (is_all) {
            // A denial of anybody keeps out the readers without a name.
            lacking_.insert(lacking_.end(), sid == world_sid ? 0 : 1, "-user:nobody");
            admits_all_ = true;
        } else {
            std::ranges::move(names_(sid), std::back_inserter(gate_));
        }
    }

    Gate finish() {
        if (admits_all_) {
            std::ranges::move(lacking_, std::back_inserter(gate_));
            gate_.emplace_back(everyone);
        }
        return std::move(gate_);
    }

private:
    const SidNames& names_;
    bool is_file_;
    uint32_t wanted_;
    Gate gate_;
    Gate lacking_;
    bool admits_all_ = false;
};

}  // namespace

std::optional<WindowsAcl> parse_windows_acl(std::string_view descriptor) {
    WindowsAcl acl;
    for (const std::string_view item : split(descriptor, ",")) {
        const auto [kind, text] = cut(item, ':');
        if (kind == "OWNER") {
            acl.owner = text;
        } else if (const auto entry = kind == "ACL" ? parse_ace(text) : std::nullopt) {
            acl.entries.push_back(*entry);
        } else if (!is_one_of(kind, {"REVISION", "GROUP"})) {
            return std::nullopt;
        }
    }
    return descriptor.starts_with("REVISION:") ? std::optional(acl) : std::nullopt;
}

Gate gate_of(const WindowsAcl& acl, WindowsRight right, const SidNames& names) {
    GateMaker maker(right, names);
    for (const WindowsAcl::Entry& entry : acl.entries) {
        if (!entry.is_only_inherited) {
            maker.add(entry, entry.trustee == owner_rights_sid ? acl.owner : entry.trustee);
        }
    }
    return maker.finish();
}

}  // namespace ds
