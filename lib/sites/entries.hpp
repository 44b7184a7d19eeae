// The entries of a site's listing, and how they are stored.
#pragma once

#include "ledger/site_log.hpp"
#include "net/ftp_listing.hpp"

namespace ds {

// Names and paths are the server's own bytes.
struct SiteEntry {
    std::string_view folder;  // from the site's root; empty, or with a slash at its end
    ListedFile file;
};

// Without regard to letter case, in any script.
std::string name_key(std::string_view name);

// Throws Damaged.
void each_entry(std::string_view details, const std::function<void(const SiteEntry&)>& visit);

// Writes a new listing in bounded memory. It commits as it goes, unless a transaction is open.
class ListingWriter {
public:
    explicit ListingWriter(Ledger& ledger)
        : ledger_(ledger), log_(ledger), listing_(log_.new_listing()) {}

    void add(const SiteEntry& entry);
    // Makes the site refer to this listing. It is not saved yet.
    void finish(FtpSite& site);

private:
    void write_block();

    Ledger& ledger_;
    SiteLog log_;
    int64_t listing_;
    std::string keys_ = "\n";
    std::string details_;
    std::string folder_;
    FtpSite counts_;
};

}  // namespace ds
