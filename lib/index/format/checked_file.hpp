// Writes and reads immutable files with a format version and a checksum for every page. A page is
// checked when it is first read, so a search pays only for what it touches and never acts on
// damaged bytes.
#pragma once

#include <algorithm>
#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/file.hpp"
#include "index/format/format.hpp"
#include "index/format/write_watch.hpp"

namespace ds {

constexpr size_t page_size = 4096;

class CheckedFileWriter {
public:
    explicit CheckedFileWriter(const Path& path) : file_(path) {}

    uint64_t offset() const { return written_ + buffer_.size(); }
    ByteRange append(std::string_view bytes);

    // Appends `root`, which is where a reader starts, and syncs the file to disk. Returns the
    // file's identity, a hash of its contents.
    uint64_t finish(std::string_view root);

private:
    void write_pages(size_t size);

    NewFile file_;
    std::string buffer_;
    uint64_t written_ = 0;
    std::string checksums_;
};

// Thrown if another program has written into a file that was being read. What was read may be
// wrong.
class Overwritten : public Error {
public:
    explicit Overwritten(const Path& path);
};

// Reads a checked file, and throws Damaged if anything in it is wrong. Threads may share it.
class CheckedFile {
public:
    // This many bytes after the end of any range are safe to load, although they mean nothing.
    static constexpr size_t overrun = 8;

    explicit CheckedFile(const Path& path);

    void require_within(ByteRange range) const;

    std::string_view read(ByteRange range) const {
        if (!is_in_verified_page(range)) {
            verify(range);
        }
        return {data_.data() + range.offset, range.size};
    }

    std::string_view root() const { return read(root_); }
    uint32_t format() const { return format_; }
    uint64_t identity() const { return identity_; }
    uint64_t size() const { return file_.bytes().size(); }

    // Throws Overwritten if the file has changed since it was opened. A page is verified only once,
    // so a reader must call this before it relies on what it has read. Removing the file, or
    // replacing it by a rename, does not count as a change.
    void require_unchanged() const;
    // Declares that nothing has been read since require_unchanged(). A change that was made and
    // undone in that time then does not count.
    void end_pause() const { watch_.overlook_undone_writes(); }

    void verify_all() const { read({0, data_.size()}); }
    void release_pages() const { file_.release_pages(); }

private:
    // The fast path, which most ranges take.
    bool is_in_verified_page(ByteRange range) const {
        return range.offset < data_.size() &&
               range.size <=
                   std::min(page_size - range.offset % page_size, data_.size() - range.offset) &&
               verified_[range.offset / page_size].load(std::memory_order_relaxed);
    }

    void verify(ByteRange range) const;
    void verify_page(size_t page) const;
    [[noreturn]] void damaged(std::string_view how) const;

    Path path_;
    uint64_t lost_pages_before_;
    WriteWatch watch_;  // starts before the file is mapped
    MappedFile file_;
    std::string_view data_;
    std::string_view checksums_;
    ByteRange root_;
    uint32_t format_ = 0;
    uint64_t identity_ = 0;
    mutable std::vector<std::atomic<bool>> verified_;
};

// Returns the root of a file that holds nothing else.
std::string read_root(const Path& path);

}  // namespace ds
