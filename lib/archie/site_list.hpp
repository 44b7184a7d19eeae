// Adds, updates and removes FTP sites. A change is complete and on disk when its function returns.
// If the function throws, nothing has changed.
#pragma once

#include "base/store.hpp"
#include "ledger/site_log.hpp"
#include "scope/scope.hpp"

namespace ds {

struct SiteChange {
    std::string listing;  // a file from which to read the listing
    bool force = false;
    bool mailed = false;
};

class SiteList {
public:
    // Locks the store against other changes to the site list.
    SiteList(const Store& store, const Config& config);

    std::vector<FtpSite> sites() { return log_.sites(); }

    // `host` is HOST[:PORT], or an ftp URL to add only one folder.
    FtpSite add(std::string_view host, const SiteChange& change);
    FtpSite update(std::string_view host, const SiteChange& change);
    void remove(std::string_view host);

private:
    FtpSite find(std::string_view host);
    void refuse_duplicate(const FtpSite& site, const std::vector<Address>& addresses, bool force);
    void renew(FtpSite& site, const std::function<void()>& check);
    void commit();

    Fd lock_;
    Ledger ledger_;
    SiteLog log_;
    Scope scope_;
};

// Returns a text such as "510 files, 74 directories and 2 links".
std::string describe_counts(const FtpSite& site);

}  // namespace ds
