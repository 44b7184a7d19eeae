// Asks the system's user database, which may be backed by LDAP or Active Directory. A program that
// is linked statically cannot use this module.
#pragma once

#include <sys/types.h>

#include <map>

#include "access/reader_identity.hpp"

namespace ds {

// Returns the reader with the groups that the system knows, and with `more_groups`. Those count as
// all of the reader's groups if the system has no such user.
ReaderIdentity look_up_reader(const std::string& name,
                              const std::optional<std::vector<std::string>>& more_groups = {});

// Turns numeric ids into entries such as user:ann, or user:#1001 for an id without a name.
class AccountNames {
public:
    const std::string& user(uid_t id);
    const std::string& group(gid_t id);

private:
    std::map<uid_t, std::string> users_;
    std::map<gid_t, std::string> groups_;
};

}  // namespace ds
