#include "ledger/site_log.hpp"

namespace ds {
namespace {

template <class AnySite, class Visit>
void with_columns(AnySite& s, Visit visit) {
    visit(s.host, s.root, s.primary_name, s.address, s.method, s.file, s.guarded, s.updated,
          s.files, s.folders, s.links, s.listing);
}

}  // namespace

std::vector<FtpSite> SiteLog::sites() {
    std::vector<FtpSite> all;
    for (Statement row = database_.query("SELECT * FROM site ORDER BY host"); row.step();) {
        with_columns(all.emplace_back(), [&](auto&... values) { (row.read(values), ...); });
    }
    return all;
}

void SiteLog::save(const FtpSite& site) {
    with_columns(site, [&](const auto&... values) {
        database_.run("REPLACE INTO site VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values...);
    });
}

void SiteLog::erase(const FtpSite& site) {
    database_.run("DELETE FROM site WHERE host = ?", site.host);
}

int64_t SiteLog::new_listing() {
    return 1 + database_.value<int64_t>("SELECT max(listing) FROM name_keys");
}

void SiteLog::add_block(int64_t listing, const NameBlock& block) {
    database_.run("INSERT INTO name_keys VALUES (NULL, ?, ?)", listing, Blob{block.keys});
    database_.run("REPLACE INTO name_details VALUES (?, ?)", database_.last_id(),
                  Blob{block.details});
}

void SiteLog::drop_unused_listings() {
    database_.run("DELETE FROM name_keys WHERE listing NOT IN (SELECT listing FROM site)");
    database_.run("DELETE FROM name_details WHERE id NOT IN (SELECT id FROM name_keys)");
}

void SiteLog::each_block(int64_t listing,
                         const std::function<bool(int64_t, std::string_view)>& visit) {
    for (Statement row = database_.query(
             "SELECT id, keys FROM name_keys WHERE listing = ? ORDER BY id", listing);
         row.step();) {
        if (const auto id = row.take<int64_t>(); !visit(id, row.take<std::string_view>())) {
            return;
        }
    }
}

std::string_view SiteLog::details(int64_t block) {
    details_.reset();
    details_ = database_.query("SELECT details FROM name_details WHERE id = ?", block);
    return details_->step() ? details_->take<std::string_view>() : "";
}

}  // namespace ds
