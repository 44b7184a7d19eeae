// Stores the entries of an FTP site's listing in compact blocks, and reads them back.
#pragma once

#include "base/bytes.hpp"
#include "ledger/site_log.hpp"
#include "source/ftp/listing_lines.hpp"

namespace ds {

// Names and paths keep the bytes that the server sent, in whatever charset.
struct SiteEntry {
    std::string_view folder;  // relative to the site's root; empty or ends in a slash
    ListedFile file;
};

// Returns the name with its letter case folded, in any script. Searches compare these keys.
std::string name_key(std::string_view name);

// Reads chosen entries of one block, in ascending order, and skips quickly over the rest. Throws
// Damaged if the block is malformed.
class EntryReader {
public:
    explicit EntryReader(std::string_view details) : groups_(details) {}

    // Returns the entry with this number. `key` is the entry's line among the block's keys.
    const SiteEntry& read(size_t number, std::string_view key);

private:
    ByteReader groups_;
    ByteReader group_{{}};
    size_t next_ = 0;
    size_t group_end_ = 0;
    SiteEntry entry_;
};

// Writes a new listing in bounded memory. It commits after each block, unless the caller has a
// transaction open.
class ListingWriter {
public:
    explicit ListingWriter(Ledger& ledger)
        : ledger_(ledger), log_(ledger), listing_(log_.new_listing()) {}

    void add(const SiteEntry& entry);
    // Writes the last block and makes `site` refer to this listing. The caller must save the site.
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
