// Reads who may open the files of a share, for sources with "Access files".
#pragma once

#include "access/windows_acl.hpp"
#include "source/smb/connection.hpp"

namespace ds {

// Remembers the rights of folders and the names of SIDs for as long as it lives.
class ShareRights {
public:
    explicit ShareRights(const SmbConnection& connection) : connection_(connection) {}

    // Returns a gate for the file or folder, and one for each folder above it within the share.
    // Returns nothing if any of them cannot be read.
    std::optional<Gates> of(const std::string& url);

private:
    std::optional<Gate> gate(const std::string& url);
    bool learn_names(const std::string& url, const WindowsAcl& acl);

    const SmbConnection& connection_;
    StringMap<Gates> folders_;
    StringMap<Gate> names_;  // by SID
};

// Returns the URL of the share's top folder, or an empty string if the URL names no share.
std::string share_of(std::string_view url);

}  // namespace ds
