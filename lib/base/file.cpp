#include "base/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include <sys/xattr.h>

#include "base/error.hpp"

namespace ds {
namespace {

Path folder_of(const Path& path) {
    return path.has_parent_path() ? path.parent_path() : Path(".");
}

size_t size_of(int fd) {
    struct stat status {};
    return fstat(fd, &status) == 0 ? static_cast<size_t>(status.st_size) : 0;
}

}  // namespace

Fd::~Fd() {
    if (fd_ >= 0) {
        const int saved = errno;
        close(fd_);
        errno = saved;
    }
}

Fd open_file(const Path& path, int flags) {
    Fd fd(open(path.c_str(), flags | O_CLOEXEC, 0666));
    if (!fd) {
        fail_errno("cannot open {}", path.string());
    }
    return fd;
}

std::optional<std::string> read_up_to(int fd, size_t limit) {
    std::string bytes(std::min(size_of(fd) + 1, limit), '\0');
    size_t filled = 0;
    while (filled < limit) {
        if (filled == bytes.size()) {
            bytes.resize(std::min(2 * filled + 4096, limit));
        }
        const ssize_t got = read(fd, bytes.data() + filled, bytes.size() - filled);
        if (got == 0) {
            break;
        }
        if (got > 0) {
            filled += static_cast<size_t>(got);
        } else if (errno != EINTR) {
            return std::nullopt;
        }
    }
    bytes.resize(filled);
    return bytes;
}

std::string read_file(const Path& path) {
    auto bytes = read_up_to(open_file(path, O_RDONLY).get(), std::numeric_limits<size_t>::max());
    if (!bytes) {
        fail_errno("cannot read {}", path.string());
    }
    return std::move(*bytes);
}

bool write_all(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(fd, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<size_t>(written));
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void sync_path(const Path& path) {
    if (fsync(open_file(path, O_RDONLY).get()) != 0) {
        fail_errno("cannot sync {}", path.string());
    }
}

// An inherited ACL goes too, or its entries would count again as soon as one more is added.
static bool remove_others(const Path& folder, mode_t mode) {
    removexattr(folder.c_str(), "system.posix_acl_access");
    return chmod(folder.c_str(), mode & ~mode_t{S_IRWXG | S_IRWXO}) == 0;
}

void close_folder(const Path& folder) {
    struct stat facts {};
    if (stat(folder.c_str(), &facts) != 0 ||
        ((facts.st_mode & S_IRWXO) != 0 && !remove_others(folder, facts.st_mode))) {
        fail_errno("cannot close {} to other users, which documents with access rights need",
                   folder.string());
    }
}

void make_folders(const Path& folder) {
    std::error_code ignored;
    if (std::filesystem::is_directory(folder, ignored)) {
        return;
    }
    const Path parent = folder_of(folder);
    if (parent != folder && !std::filesystem::exists(parent, ignored)) {
        make_folders(parent);
    }
    if (mkdir(folder.c_str(), 0777) != 0 && errno != EEXIST) {
        fail_errno("cannot create the folder {}", folder.string());
    }
    if (!std::filesystem::is_directory(folder, ignored)) {
        fail("cannot create the folder {}: a file with that name exists", folder.string());
    }
    sync_path(parent);
}

NewFile::NewFile(Path path)
    : path_(std::move(path)),
      temporary_(fmt::format("{}.{}{}", path_.string(), getpid(), temporary_suffix)),
      fd_(open_file(temporary_, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW)) {}

NewFile::~NewFile() {
    if (fd_) {
        unlink(temporary_.c_str());
    }
}

void NewFile::write(std::string_view bytes) {
    if (!write_all(fd_.get(), bytes)) {
        fail_errno("cannot write {}", path_.string());
    }
}

void NewFile::commit(Durability durability) {
    if (durability == Durability::synced && fsync(fd_.get()) != 0) {
        fail_errno("cannot sync {}", path_.string());
    }
    if (rename(temporary_.c_str(), path_.c_str()) != 0) {
        fail_errno("cannot replace {}", path_.string());
    }
    fd_ = Fd();
    if (durability == Durability::synced) {
        sync_path(folder_of(path_));
    }
}

void replace_file(const Path& path, std::string_view bytes, Durability durability) {
    NewFile file(path);
    file.write(bytes);
    file.commit(durability);
}

Fd nameless_file() {
    const ScratchFolder scratch;
    return open_file(scratch.path() / "spool", O_RDWR | O_CREAT);
}

Fd file_in_memory(std::string_view bytes) {
    Fd file(memfd_create("bytes", MFD_CLOEXEC));
    if (!file || !write_all(file.get(), bytes) || lseek(file.get(), 0, SEEK_SET) != 0) {
        fail_errno("cannot make a file in memory");
    }
    return file;
}

ScratchFolder::ScratchFolder() {
    std::string name =
        std::filesystem::absolute(std::filesystem::temp_directory_path() / "ds.XXXXXX");
    if (mkdtemp(name.data()) == nullptr) {
        fail_errno("cannot create {}", name);
    }
    path_ = name;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

MappedFile::MappedFile(const Path& path) {
    const Fd fd = open_file(path, O_RDONLY);
    const size_t size = size_of(fd.get());
    if (size == 0) {
        return;
    }
    auto* start = static_cast<char*>(mmap(nullptr, size, PROT_READ, MAP_SHARED, fd.get(), 0));
    if (start == MAP_FAILED) {
        fail_errno("cannot map {}", path.string());
    }
    bytes_ = {start, size};
}

MappedFile::~MappedFile() {
    if (!bytes_.empty()) {
        munmap(const_cast<char*>(bytes_.data()), bytes_.size());
    }
}

void MappedFile::release_pages() const {
    madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

namespace {

// A lock that root has left in another account's store can be opened only for reading.
Fd open_lock(const Path& path) {
    return open_file(path, access(path.c_str(), W_OK) != 0 && errno == EACCES ? O_RDONLY | O_CREAT
                                                                              : O_RDWR | O_CREAT);
}

}  // namespace

std::string file_stamp(const Path& path) {
    struct stat file {};
    return stat(path.c_str(), &file) != 0
               ? ""
               : fmt::format("{} {} {}\n", file.st_ino, file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

bool is_locked(const Path& path) {
    const Fd fd(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return fd && flock(fd.get(), LOCK_SH | LOCK_NB) != 0;
}

Fd wait_for_lock(const Path& path) {
    Fd fd = open_lock(path);
    if (flock(fd.get(), LOCK_EX) != 0) {
        fail_errno("cannot lock {}", path.string());
    }
    return fd;
}

std::optional<Fd> try_lock(const Path& path) {
    Fd fd = open_lock(path);
    if (flock(fd.get(), LOCK_EX | LOCK_NB) == 0) {
        return fd;
    }
    if (errno != EWOULDBLOCK) {
        fail_errno("cannot lock {}", path.string());
    }
    return std::nullopt;
}

}  // namespace ds
