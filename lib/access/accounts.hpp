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

// Returns the entries for an account of Windows, such as EXAMPLE\ann, as this machine spells it.
// winbind and sssd both know an account by that form, whichever form they give back. An account
// that they do not know keeps its name, and also gets the name without the domain if `own_domain`
// is empty or is its domain.
Gate entries_for_account(std::string_view account, std::string_view own_domain);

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
