#include "index/format/checked_file.hpp"

#include <array>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "index/format/lost_pages.hpp"

namespace ds {
namespace {

constexpr size_t write_size = 64 * page_size;
constexpr std::array<char, 4> magic{'d', 's', 'i', 'x'};

using PageChecksum = uint32_t;

// A file consists of its data, one checksum for each page of the data, and this footer.
struct Footer {
    ByteRange root;     // the last part of the data
    uint64_t identity;  // a hash of the checksums
    uint32_t version;
    std::array<char, 4> magic;
    uint64_t checksum;  // of the members above
};

uint64_t checksum_of(const Footer& footer) {
    return hash64({reinterpret_cast<const char*>(&footer), offsetof(Footer, checksum)});
}

Footer read_footer(std::string_view bytes, const Path& path) {
    if (bytes.size() >= sizeof(Footer)) {
        const auto footer = load<Footer>(bytes.data() + bytes.size() - sizeof(Footer));
        if (footer.magic == magic && footer.checksum == checksum_of(footer)) {
            return footer;
        }
    }
    throw Damaged(
        fmt::format("{} is damaged: it is cut short or its footer is wrong", path.string()));
}

}  // namespace

Overwritten::Overwritten(const Path& path)
    : Error(fmt::format("{} was overwritten or became unreadable during the search; if the index "
                        "is being copied, search again when the copy has ended",
                        path.string()),
            Exit::incomplete) {}

ByteRange CheckedFileWriter::append(std::string_view bytes) {
    const ByteRange range{offset(), bytes.size()};
    for (size_t at = 0; at < bytes.size(); at += write_size) {
        buffer_ += bytes.substr(at, write_size);
        if (buffer_.size() >= write_size) {
            write_pages(buffer_.size() / page_size * page_size);
        }
    }
    return range;
}

void CheckedFileWriter::write_pages(size_t size) {
    const std::string_view pages(buffer_.data(), size);
    for (size_t at = 0; at < size; at += page_size) {
        put_fixed(checksums_, static_cast<PageChecksum>(hash64(pages.substr(at, page_size))));
    }
    file_.write(pages);
    written_ += size;
    buffer_.erase(0, size);
}

uint64_t CheckedFileWriter::finish(std::string_view root) {
    Footer footer{.root = append(root), .version = index_format, .magic = magic};
    write_pages(buffer_.size());
    footer.identity = hash64(checksums_);
    footer.checksum = checksum_of(footer);

    put_fixed(checksums_, footer);
    file_.write(checksums_);
    file_.commit(Durability::synced);
    return footer.identity;
}

CheckedFile::CheckedFile(const Path& path)
    : path_(path), lost_pages_before_(lost_pages()), watch_(path), file_(path) {
    const Footer footer = read_footer(file_.bytes(), path);
    if (footer.version > index_format) {
        fail<OtherVersion>("{} has format {}, and this ds reads formats up to {}; use a newer ds",
                           path.string(), footer.version, index_format);
    }

    const uint64_t data_size = footer.root.offset + footer.root.size;
    const uint64_t pages = (data_size + page_size - 1) / page_size;
    if (data_size > size() || data_size + pages * sizeof(PageChecksum) + sizeof(Footer) != size()) {
        damaged("it has the wrong size");
    }
    data_ = file_.bytes().substr(0, data_size);
    checksums_ = file_.bytes().substr(data_size, pages * sizeof(PageChecksum));
    // Without this check, a file that is being overwritten, and still has its old footer, would be
    // taken for the old file.
    if (hash64(checksums_) != footer.identity) {
        damaged("its checksums do not belong to its footer");
    }
    root_ = footer.root;
    format_ = footer.version;
    identity_ = footer.identity;
    verified_ = std::vector<std::atomic<bool>>(pages);
}

void CheckedFile::require_unchanged() const {
    if (watch_.has_seen_write() ||
        load<Footer>(checksums_.data() + checksums_.size()).identity != identity_ ||
        lost_pages() != lost_pages_before_) {
        throw Overwritten(path_);
    }
}

void CheckedFile::require_within(ByteRange range) const {
    if (range.offset > data_.size() || range.size > data_.size() - range.offset) {
        damaged("it refers to data beyond its end");
    }
}

void CheckedFile::verify(ByteRange range) const {
    require_within(range);
    for (size_t page = range.offset / page_size; page * page_size < range.offset + range.size;
         ++page) {
        if (!verified_[page].load(std::memory_order_relaxed)) {
            verify_page(page);
        }
    }
}

void CheckedFile::verify_page(size_t page) const {
    const auto found = static_cast<PageChecksum>(hash64(data_.substr(page * page_size, page_size)));
    if (found != load<PageChecksum>(checksums_.data() + page * sizeof(PageChecksum))) {
        damaged(fmt::format("the checksum fails at byte {}", page * page_size));
    }
    verified_[page].store(true, std::memory_order_relaxed);
}

void CheckedFile::damaged(std::string_view how) const {
    throw Damaged(fmt::format("{} is damaged: {}", path_.string(), how));
}

std::string read_root(const Path& path) {
    const CheckedFile file(path);
    std::string root(file.root());
    file.require_unchanged();
    return root;
}

}  // namespace ds
