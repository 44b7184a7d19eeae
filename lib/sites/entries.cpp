#include "sites/entries.hpp"

#include "base/bytes.hpp"
#include "base/compress.hpp"
#include "base/error.hpp"
#include "base/scan.hpp"
#include "base/utf8.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

constexpr size_t block_bytes = size_t{128} << 10;
constexpr size_t most_site_entries = 100'000'000;

// In the number that starts an entry, above its kind.
constexpr uint64_t starts_folder = 4;

}  // namespace

std::string name_key(std::string_view name) {
    return find_non_ascii(name, 0) == name.size() ? lowered(name) : fold_case(valid_utf8(name));
}

void each_entry(std::string_view details, const std::function<void(const SiteEntry&)>& visit) {
    std::string buffer;
    SiteEntry entry;
    for (ByteReader reader(from_blob(details, buffer)); !reader.done();) {
        const uint64_t flags = reader.varint();
        entry.folder = (flags & starts_folder) != 0 ? reader.string() : entry.folder;
        entry.file = {static_cast<ListedFile::Kind>(flags % starts_folder), reader.string(),
                      reader.string(), reader.varint(),
                      from_unix(static_cast<int64_t>(reader.varint()))};
        visit(entry);
    }
}

void ListingWriter::add(const SiteEntry& entry) {
    const ListedFile& file = entry.file;
    const bool moved = entry.folder != folder_;
    put_varint(details_, static_cast<uint64_t>(file.kind) | (moved ? starts_folder : 0));
    if (moved) {
        put_string(details_, folder_ = entry.folder);
    }
    put_string(details_, file.name);
    put_string(details_, file.mode);
    put_varint(details_, file.size.value_or(0));
    put_varint(details_, static_cast<uint64_t>(to_unix(file.time.value_or(Time()))));
    keys_.append(name_key(file.name)) += '\n';

    ++(file.kind == ListedFile::Kind::folder ? counts_.folders
       : file.kind == ListedFile::Kind::link ? counts_.links
                                             : counts_.files);
    if (counts_.entries() > most_site_entries) {
        fail("a site may have {} entries", most_site_entries);
    }
    if (details_.size() >= block_bytes) {
        write_block();
    }
}

void ListingWriter::write_block() {
    const bool own = !ledger_.database().in_transaction();
    ledger_.begin();
    log_.add_block(listing_, {std::exchange(keys_, "\n"), to_blob(std::exchange(details_, {}))});
    if (own) {
        ledger_.commit();
    }
    folder_.clear();
}

void ListingWriter::finish(FtpSite& site) {
    write_block();
    site.listing = listing_;
    site.files = counts_.files;
    site.folders = counts_.folders;
    site.links = counts_.links;
}

}  // namespace ds
