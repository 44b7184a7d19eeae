// Talks to SMB servers through libsmbclient, with one login. The library is loaded at the first
// call, and only one thread of a process may use it at a time.
#pragma once

#include <sys/stat.h>

#include "config/config.hpp"

struct _SMBCCTX;

namespace ds {

struct SmbEntry {
    std::string name;
    struct stat facts {};
};

// libsmbclient asks for ACLs only on port 445, whatever port the URL names.
bool has_usual_port(std::string_view url);

// Every function takes a normalised smb: URL. On failure it returns nothing or false, and sets
// errno.
class SmbConnection {
public:
    // Without credentials, ds comes as a guest. Throws if a secret is missing.
    SmbConnection(const Credentials* credentials, Seconds timeout);
    SmbConnection(const SmbConnection&) = delete;
    SmbConnection& operator=(const SmbConnection&) = delete;
    ~SmbConnection();

    // The domain in the login, if it names one.
    const std::string& domain() const { return domain_; }

    std::optional<struct stat> facts(const std::string& url) const;
    std::optional<std::vector<SmbEntry>> list(const std::string& url) const;

    // Gives the file to `take` piece by piece, until its end or until `take` returns false. The
    // first piece is short.
    bool read(const std::string& url, const std::function<bool(std::string_view)>& take) const;

    // Returns the security descriptor as text. Names take the server longer to give than SIDs.
    std::optional<std::string> descriptor(const std::string& url, bool with_names) const;

private:
    static void give_login(_SMBCCTX* context, const char* server, const char* share, char* domain,
                           int domain_size, char* user, int user_size, char* password,
                           int password_size);

    std::string domain_;
    std::string user_ = "guest";
    std::string password_;
    _SMBCCTX* context_ = nullptr;
};

}  // namespace ds
