#include "archie/entries.hpp"

#include "base/error.hpp"
#include "base/scan.hpp"
#include "base/utf8.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

constexpr size_t block_bytes = size_t{128} << 10;
constexpr size_t most_site_entries = 100'000'000;

// Flags in the number that starts an entry. The two lowest bits hold the entry's kind.
constexpr uint64_t starts_folder = 4;
constexpr uint64_t has_mode = 8;   // the mode differs from the previous entry's
constexpr uint64_t has_name = 16;  // the name differs from its key

// A group of entries can be decoded without the groups before it.
constexpr size_t entries_a_group = 16;

}  // namespace

std::string name_key(std::string_view name) {
    return find_non_ascii(name, 0) == name.size() ? lowered(name) : fold_case(valid_utf8(name));
}

const SiteEntry& EntryReader::read(size_t number, std::string_view key) {
    for (; group_end_ <= number; group_end_ += entries_a_group) {
        group_ = ByteReader(groups_.string());
        next_ = group_end_;
        entry_.folder = entry_.file.mode = {};
    }
    for (ListedFile& file = entry_.file; next_ <= number; ++next_) {
        const uint64_t flags = group_.varint();
        entry_.folder = (flags & starts_folder) != 0 ? group_.string() : entry_.folder;
        file.kind = static_cast<ListedFile::Kind>(flags % starts_folder);
        file.mode = (flags & has_mode) != 0 ? group_.string() : file.mode;
        file.name = (flags & has_name) != 0 ? group_.string() : key;
        if (next_ < number) {
            group_.varints(2);
            continue;
        }
        file.size = group_.varint();
        file.time = from_unix(static_cast<int64_t>(group_.varint()));
    }
    return entry_;
}

void ListingWriter::add(const SiteEntry& entry) {
    const ListedFile& file = entry.file;
    const std::string key = name_key(file.name);
    const uint64_t flags = (entry.folder != folder_ ? starts_folder : 0) |
                           (file.mode != mode_ ? has_mode : 0) | (file.name != key ? has_name : 0);
    put_varint(group_, static_cast<uint64_t>(file.kind) | flags);
    if ((flags & starts_folder) != 0) {
        put_string(group_, folder_ = entry.folder);
    }
    if ((flags & has_mode) != 0) {
        put_string(group_, mode_ = file.mode);
    }
    if ((flags & has_name) != 0) {
        put_string(group_, file.name);
    }
    put_varint(group_, file.size.value_or(0));
    put_varint(group_, static_cast<uint64_t>(to_unix(file.time.value_or(Time()))));
    keys_.append(key) += '\n';

    ++(file.kind == ListedFile::Kind::folder ? counts_.folders
       : file.kind == ListedFile::Kind::link ? counts_.links
                                             : counts_.files);
    if (counts_.entries() > most_site_entries) {
        fail("a site may have at most {} entries", most_site_entries);
    }
    if (++group_size_ == entries_a_group) {
        end_group();
        if (details_.size() + keys_.size() >= block_bytes) {
            write_block();
        }
    }
}

void ListingWriter::end_group() {
    put_string(details_, std::exchange(group_, {}));
    group_size_ = 0;
    folder_.clear();
    mode_.clear();
}

void ListingWriter::write_block() {
    const bool own = !ledger_.is_writing();
    ledger_.begin();
    log_.add_block(listing_, {std::exchange(keys_, "\n"), std::exchange(details_, {})});
    if (own) {
        ledger_.commit();
    }
}

void ListingWriter::finish(FtpSite& site) {
    end_group();
    write_block();
    site.listing = listing_;
    site.files = counts_.files;
    site.folders = counts_.folders;
    site.links = counts_.links;
}

}  // namespace ds
