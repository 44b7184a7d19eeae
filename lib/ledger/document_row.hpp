// One row of the ledger's table of documents, and its checksum.
#pragma once

#include "ledger/database.hpp"
#include "ledger/page.hpp"

namespace ds {

struct DocumentRow {
    static constexpr uint8_t with_rights = 0x80;

    uint64_t change = 0;
    // 0 if no index holds the document, or else 1 plus its CopyRole. `with_rights` is added if the
    // page has rights.
    uint8_t shown = 0;
    std::string_view url;
    SourceId source = 0;
    std::optional<Time> modified;
    std::string_view blob;             // empty for a deletion
    std::optional<uint64_t> checksum;  // absent if the row was written in format 1

    // Reads all the table's columns. The views are valid until the statement's next step.
    static DocumentRow read(Statement& row);

    // Computes the checksum over all the other members.
    uint64_t right_checksum() const;
    bool fails_checksum() const { return checksum && *checksum != right_checksum(); }
};

}  // namespace ds
