// Reads the entries of an archive with libarchive. Every failure throws Unreadable.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/time.hpp"
#include "extract/archive/archive.hpp"

struct archive;

namespace ds {

// A stream or a tar may have one layer of compression.
enum class Packing { stream, tar, zip, seven_zip };

struct ArchiveEntry {
    std::string name;  // not always UTF-8
    size_t size = 0;   // as the archive declares it
    std::optional<Time> modified;
    bool is_file = false;
    bool is_encrypted = false;
};

class Unpacker {
public:
    // `bytes` must outlive the unpacker.
    Unpacker(std::string_view bytes, Packing packing);

    // Reads a stream that is plain, or compressed by gzip, compress or zstd.
    explicit Unpacker(int file);

    // Returns the next entry, or nothing at the end of the archive.
    std::optional<ArchiveEntry> next();

    // Appends the next piece of the entry and returns its size, which is 0 at the end.
    size_t read_piece(std::string& out);

    std::string read(Allowance& allowance);

    // Returns how many bytes have come out of the compression so far.
    size_t position() const;

private:
    struct Free {
        void operator()(archive* reader) const;
    };

    [[noreturn]] void give_up() const;

    Packing packing_;
    std::unique_ptr<archive, Free> reader_;
};

// Whether the bytes start like gzip, bzip2, xz, zstd or compress.
bool starts_compressed(std::string_view bytes);

}  // namespace ds
