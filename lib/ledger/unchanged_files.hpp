// Marks the unchanged files of one listing as reached, without loading their pages. Nearly every
// file in a nightly run over a file tree is settled here.
#pragma once

#include <optional>
#include <string>

#include "ledger/run_log.hpp"

namespace ds {

class UnchangedFiles {
public:
    // `via` is the listing's URL, and must outlive this object. `depth` is that of its files.
    UnchangedFiles(Ledger& ledger, std::string_view via, int64_t depth, int64_t attempt)
        : database_(ledger.database_), via_(via), depth_(depth), attempt_(attempt) {}

    struct File {
        std::string_view url;
        SourceId source;
        std::string_view etag;
        uint64_t recipe;
    };

    // Returns true if the page has no visit yet, has a document and no failure, and is stored with
    // exactly these values. The page then gets an "unchanged" visit, at the latest in save().
    bool take(const File& file);

    // Call this after the last entry of the listing.
    void save();

private:
    bool move_to(std::string_view url);

    Database& database_;
    std::string_view via_;
    int64_t depth_;
    int64_t attempt_;

    std::string sought_;  // is bound to `rows_`
    std::optional<Statement> rows_;

    // The pages whose visits are waiting. Files that were found together have consecutive ids.
    PageId first_ = 0;
    PageId end_ = 0;
};

}  // namespace ds
