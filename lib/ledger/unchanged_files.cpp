#include "ledger/unchanged_files.hpp"

namespace ds {

// A listing mostly has the order of the URLs, so the next row is tried before a new search.
bool UnchangedFiles::move_to(std::string_view url) {
    const auto step = [&] {
        const bool is_there = rows_ && rows_->step() && rows_->take<std::string_view>() == url;
        if (!is_there) {
            rows_.reset();
        }
        return is_there;
    };
    if (step()) {
        return true;
    }
    sought_ = url;
    rows_ = database_.query(
        "SELECT url, id, source, etag, recipe, depth = ? AND via = ? AND hash AND failure IS NULL"
        " AND id NOT IN (SELECT page FROM visit) FROM page WHERE url >= ? ORDER BY url",
        depth_, via_, sought_);
    return step();
}

bool UnchangedFiles::take(const File& file) {
    if (!move_to(file.url)) {
        return false;
    }
    const auto id = rows_->take<PageId>();
    if (rows_->take<SourceId>() != file.source || rows_->take<std::string_view>() != file.etag ||
        rows_->take<uint64_t>() != file.recipe || !rows_->take<bool>()) {
        return false;
    }
    if (id != end_) {
        save();
        first_ = id;
    }
    end_ = id + 1;
    return true;
}

void UnchangedFiles::save() {
    if (first_ < end_) {
        database_.run(
            "INSERT OR IGNORE INTO visit SELECT id, ?, ?, ?, 0, 0, 0, 0 FROM page WHERE id >= ? "
            "AND id < ?",
            Outcome::unchanged, attempt_, depth_, first_, end_);
    }
    first_ = end_;
}

}  // namespace ds
