// Decides what a record changes in the ledger, without changing anything.
#pragma once

#include <optional>
#include <string>

#include "ledger/page.hpp"

namespace ds {

// What one record does to one page.
struct Update {
    Page page;
    std::string document;              // a blob, or empty if the page has no new document
    std::optional<std::string> links;  // a blob, if the links have changed
};

// A record's document and links as the ledger stores them.
struct PackedRecord {
    // Without `compresses`, the blobs are made only if they are asked for.
    PackedRecord(const Record& record, bool compresses);

    std::string document_blob() const;
    std::string links_blob() const;

    uint64_t content_hash = 0;
    uint64_t bytes_hash = 0;
    uint64_t links_hash = 0;

private:
    bool is_compressed_;
    std::string document_;
    std::string links_;
};

// Returns the update that the record causes to the page. Does not change the ledger.
Update plan_update(const Page& old, const Record& record, Time time, Seconds hold_bad = {},
                   const AccessRule& rule = {});

}  // namespace ds
