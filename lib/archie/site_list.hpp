// Adds, renews and removes sites. A change is whole and durable when it returns, and one that
// throws has changed nothing.
#pragma once

#include "base/store.hpp"
#include "ledger/site_log.hpp"
#include "scope/scope.hpp"

namespace ds {

struct SiteChange {
    std::string listing;  // a file to take it from
    bool force = false;
    bool mailed = false;
};

class SiteList {
public:
    // Takes the store's lock for sites.
    SiteList(const Store& store, const Config& config);

    std::vector<FtpSite> sites() { return log_.sites(); }

    // `host` is HOST[:PORT], or an ftp URL if only one folder is meant.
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

// Such as "510 files, 74 directories and 2 links".
std::string describe_counts(const FtpSite& site);

}  // namespace ds
