// Turns the access control list of a file on a Windows share into a gate.
#pragma once

#include <cstdint>
#include <functional>

#include "access/gates.hpp"

namespace ds {

struct WindowsAcl {
    struct Entry {
        std::string trustee;  // a SID, or a name such as EXAMPLE\ann
        bool denies = false;
        bool is_only_inherited = false;  // it applies to new files in the folder, not to the folder
        uint32_t mask = 0;

        bool operator==(const Entry&) const = default;
    };

    std::string owner;
    std::vector<Entry> entries;

    bool operator==(const WindowsAcl&) const = default;
};

// Parses a security descriptor as libsmbclient prints it. Returns nothing if it is malformed.
std::optional<WindowsAcl> parse_windows_acl(std::string_view descriptor);

enum class WindowsRight { read_file, enter_folder };

// Returns the entries, such as user:ann, that a SID stands for, or none if it has no name.
using SidNames = std::function<Gate(const std::string& sid)>;

// The trustees of the list must be SIDs. A denial for a SID without a name denies everyone, because
// ds cannot tell whom it means.
Gate gate_of(const WindowsAcl& acl, WindowsRight right, const SidNames& names);

}  // namespace ds
