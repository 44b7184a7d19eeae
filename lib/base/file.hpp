// Owns file descriptors, and reads and writes whole files. Unless a function says otherwise, a
// failure throws an Error that names the file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ds {

using Path = std::filesystem::path;

class Fd {
public:
    Fd() = default;
    explicit Fd(int fd) : fd_(fd) {}
    Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
    Fd& operator=(Fd&& other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Fd();

    int get() const { return fd_; }
    int release() { return std::exchange(fd_, -1); }
    explicit operator bool() const { return fd_ >= 0; }

private:
    int fd_ = -1;
};

Fd open_file(const Path& path, int flags);

// Reads until the end of the file or until `limit` bytes. On failure, returns nothing and sets
// errno.
std::optional<std::string> read_up_to(int fd, size_t limit);
std::string read_file(const Path& path);

// On failure, returns false and sets errno.
bool write_all(int fd, std::string_view bytes);

// Makes a file's bytes, or a folder's entries, survive a power cut.
void sync_path(const Path& path);

// Creates the folder and its missing parents, and syncs them to disk.
void make_folders(const Path& folder);

// Takes all permissions from the folder's group and from other users, if other users have any. A
// group or an ACL entry that is let in afterwards therefore stays.
void close_folder(const Path& folder);

enum class Durability { cached, synced };

// A file that is written under a temporary name. It gets its real name, atomically, on commit().
class NewFile {
public:
    static constexpr std::string_view temporary_suffix = ".tmp";

    explicit NewFile(Path path);
    NewFile(const NewFile&) = delete;
    NewFile& operator=(const NewFile&) = delete;
    ~NewFile();

    void write(std::string_view bytes);
    void commit(Durability durability);

private:
    Path path_;
    Path temporary_;
    Fd fd_;
};

void replace_file(const Path& path, std::string_view bytes, Durability durability);

// Both return a file without a name, which vanishes however this process ends. nameless_file()
// creates it under TMPDIR.
Fd nameless_file();
Fd file_in_memory(std::string_view bytes);

// A private folder under TMPDIR. The destructor removes the folder and its contents.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const Path& path() const { return path_; }

private:
    Path path_;
};

class MappedFile {
public:
    explicit MappedFile(const Path& path);
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile();

    std::string_view bytes() const { return bytes_; }

    // Gives the pages read so far back to the system; they load again when touched.
    void release_pages() const;

private:
    std::string_view bytes_;
};

// Returns a text that changes whenever the file is replaced or changed. If the file cannot be
// examined, returns an empty string and sets errno.
std::string file_stamp(const Path& path);

// Whether a process holds the lock of this file. Needs no write permission.
bool is_locked(const Path& path);

// Waits for an exclusive lock, which lasts until the returned descriptor is closed.
Fd wait_for_lock(const Path& path);

// Takes an exclusive lock, which lasts until the returned descriptor is closed. Returns nothing if
// another process holds the lock.
std::optional<Fd> try_lock(const Path& path);

}  // namespace ds
