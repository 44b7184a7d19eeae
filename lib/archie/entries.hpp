// The entries of a site's listing, and how they are stored.
#pragma once

#include "base/bytes.hpp"
#include "ledger/site_log.hpp"
#include "source/ftp/listing_lines.hpp"

namespace ds {

// Names and paths are the server's own bytes.
struct SiteEntry {
    std::string_view folder;  // from the site's root; empty, or with a slash at its end
    ListedFile file;
};

// Without regard to letter case, in any script.
std::string name_key(std::string_view name);

// Reads a block's entries in their order, and passes quickly over the others. Throws Damaged.
class EntryReader {
public:
    explicit EntryReader(std::string_view details) : groups_(details) {}

    // `key` is the entry's line among the block's keys.
    const SiteEntry& read(size_t number, std::string_view key);

private:
    ByteReader groups_;
    ByteReader group_{{}};
    size_t next_ = 0;
    size_t group_end_ = 0;
    SiteEntry entry_;
};

// Writes a new listing in bounded memory. It commits as it goes, unless a transaction is open.
class ListingWriter {
public:
    explicit ListingWriter(Ledger& ledger)
        : ledger_(ledger), log_(ledger), listing_(log_.new_listing()) {}

    void add(const SiteEntry& entry);
    // Makes the site refer to this listing. It is not saved yet.
    void finish(FtpSite& site);

private:
    void end_group();
    void write_block();

    Ledger& ledger_;
    SiteLog log_;
    int64_t listing_;
    std::string keys_ = "\n";
    std::string details_;
    std::string group_;
    size_t group_size_ = 0;
    std::string folder_;
    std::string mode_;
    FtpSite counts_;
};

}  // namespace ds
