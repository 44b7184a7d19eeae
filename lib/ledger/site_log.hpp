// The FTP sites whose file names can be searched, and their listings.
#pragma once

#include <functional>

#include "ledger/ledger.hpp"

namespace ds {

struct FtpSite {
    std::string host;  // as it was given, with its port unless that is 21
    std::string root;  // the URL that its listing starts at
    std::string primary_name;
    std::string address;
    std::string method;    // how its listing was got
    std::string file;      // the listing's path, if it came from disk
    bool guarded = false;  // it was added by mail
    Time updated;
    size_t files = 0;
    size_t folders = 0;
    size_t links = 0;
    int64_t listing = 0;

    size_t entries() const { return files + folders + links; }
};

// Some thousands of a listing's entries. A search reads only the keys, unless they match.
struct NameBlock {
    std::string keys;     // the names in folded case, each between line ends
    std::string details;  // the rest, for an EntryReader
};

// A listing is written under a number of its own, and counts once a site refers to it.
class SiteLog {
public:
    explicit SiteLog(Ledger& ledger) : database_(ledger.database_) {}

    // In the order of their hosts.
    std::vector<FtpSite> sites();
    void save(const FtpSite& site);
    void erase(const FtpSite& site);

    int64_t new_listing();
    void add_block(int64_t listing, const NameBlock& block);
    void drop_unused_listings();

    // Until `visit` returns false.
    void each_block(int64_t listing,
                    const std::function<bool(int64_t id, std::string_view keys)>& visit);
    std::string details(int64_t block);

private:
    Database& database_;
};

}  // namespace ds
