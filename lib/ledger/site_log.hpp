// Stores the FTP sites whose file names can be searched, and their listings.
#pragma once

#include <functional>

#include "ledger/ledger.hpp"

namespace ds {

struct FtpSite {
    std::string host;  // as it was given, with its port unless that is 21
    std::string root;  // the URL at which the listing starts
    std::string primary_name;
    std::string address;
    std::string method;    // how the listing was obtained
    std::string file;      // the listing's path, if it came from disk
    bool guarded = false;  // true if added by mail, so that the address guard applies
    Time updated;
    size_t files = 0;
    size_t folders = 0;
    size_t links = 0;
    int64_t listing = 0;

    size_t entries() const { return files + folders + links; }
};

// A few thousand entries of a listing. A search reads the details only if a key matches.
struct NameBlock {
    std::string keys;     // the case-folded names, each between newlines
    std::string details;  // the rest, for an EntryReader
};

// Each listing is written under a new number, and takes effect once a site refers to that number.
class SiteLog {
public:
    explicit SiteLog(Ledger& ledger) : database_(ledger.database_) {}

    // Returns the sites in the order of their hosts.
    std::vector<FtpSite> sites();
    void save(const FtpSite& site);
    void erase(const FtpSite& site);

    int64_t new_listing();
    void add_block(int64_t listing, const NameBlock& block);
    void drop_unused_listings();

    // Visits the listing's blocks in order, until `visit` returns false.
    void each_block(int64_t listing,
                    const std::function<bool(int64_t id, std::string_view keys)>& visit);
    // The result is valid until the next call.
    std::string_view details(int64_t block);

private:
    Database& database_;
    std::optional<Statement> details_;
};

}  // namespace ds
