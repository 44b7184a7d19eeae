// Adds the files and folders of SMB shares to their records.
#pragma once

#include "response/clearance.hpp"
#include "source/listing.hpp"
#include "source/smb/share_rights.hpp"

namespace ds {

// Only one thread of a process may use this class at a time.
class Shares {
public:
    // `emit` gets the pieces of a long listing. See Fetcher::leave_unread() for `leaves_unread`.
    void fetch(Record& record, const Clearance& clearance, const Scope& scope, bool leaves_unread,
               const Listing::Emit& emit);

    // Emits a record for every file beneath the folder, and a `keep` record for a folder that
    // cannot be read. Returns true if every folder could be read.
    bool walk(const std::string& folder, const Scope& scope, const Listing::Emit& emit);

    struct Copy {
        Fd file;
        std::string etag;
        Gates rights;
    };

    // Copies a whole file of a source into a temporary file.
    std::optional<Copy> copy(const std::string& url, const Scope& scope, bool with_rights);

private:
    // One login, with what it has learnt about the shares.
    struct Visitor {
        SmbConnection connection;
        ShareRights rights{connection};
        StringSet reached;

        // A share that has failed is not tried again, so a wrong password locks no account.
        StringMap<std::pair<int64_t, Reason>> failures;
    };

    Visitor& visitor_for(std::string_view url, const Source* source, const Scope& scope);
    static bool reach(Visitor& visitor, const Route& route, Record& record);
    static void refuse(Visitor& visitor, const Route& route, Record& record);

    std::map<std::pair<const SourceSettings*, bool>, std::unique_ptr<Visitor>> visitors_;
};

// Returns a path such as \\server\share\folder\file.
std::string share_path(std::string_view url);

}  // namespace ds
