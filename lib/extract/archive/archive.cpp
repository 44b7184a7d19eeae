#include "extract/archive/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <array>
#include <clocale>

#include "base/lazy.hpp"
#include "base/owner.hpp"
#include "base/stream.hpp"
#include "extract/content.hpp"
#include "response/content_coding.hpp"

namespace ds {
namespace {

namespace libarchive {
#define DS_ARCHIVE(name) DS_LAZY("libarchive.so.13", archive_, name)
DS_ARCHIVE(entry_is_encrypted);
DS_ARCHIVE(entry_pathname);
DS_ARCHIVE(entry_size);
DS_ARCHIVE(error_string);
DS_ARCHIVE(read_data);
DS_ARCHIVE(read_free);
DS_ARCHIVE(read_new);
DS_ARCHIVE(read_next_header);
DS_ARCHIVE(read_open_fd);
DS_ARCHIVE(read_open_memory);
DS_ARCHIVE(read_support_filter_compress);
DS_ARCHIVE(read_support_filter_zstd);
DS_ARCHIVE(read_support_filter_gzip);
DS_ARCHIVE(read_support_format_empty);
DS_ARCHIVE(read_support_format_raw);
DS_ARCHIVE(read_support_format_zip_seekable);
#undef DS_ARCHIVE
}  // namespace libarchive

constexpr size_t most_members = 100'000;

constexpr size_t piece_bytes = size_t{64} << 10;

enum class Packing { stream, zip };

class Unpacker {
public:
    Unpacker(std::string_view bytes, Packing packing) : Unpacker(packing) {
        if (libarchive::read_open_memory(reader_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
            give_up();
        }
    }

    explicit Unpacker(int file) : Unpacker(Packing::stream) {
        if (libarchive::read_open_fd(reader_.get(), file, piece_bytes) != ARCHIVE_OK) {
            give_up();
        }
    }

    // Returns the next entry, or null at the end of the archive.
    archive_entry* next() {
        // libarchive gives names in the charset of the thread's locale.
        static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        const locale_t before = uselocale(utf8);
        archive_entry* entry = nullptr;
        const int result = libarchive::read_next_header(reader_.get(), &entry);
        const char* name = result == ARCHIVE_OK ? libarchive::entry_pathname(entry) : nullptr;
        name_ = name == nullptr ? "" : name;
        uselocale(before);

        if (result < ARCHIVE_WARN) {
            give_up();
        }
        return result == ARCHIVE_EOF ? nullptr : entry;
    }

    const std::string& name() const { return name_; }

    // Appends the next piece of the entry and returns its size, which is 0 at the end.
    size_t read_piece(std::string& out) {
        std::array<char, piece_bytes> piece;
        const la_ssize_t size = libarchive::read_data(reader_.get(), piece.data(), piece.size());
        if (size < 0) {
            give_up();
        }
        out.append(piece.data(), static_cast<size_t>(size));
        return static_cast<size_t>(size);
    }

    std::string read(Allowance& allowance) {
        std::string out;
        while (const size_t size = read_piece(out)) {
            allowance.take(size);
        }
        return out;
    }

private:
    explicit Unpacker(Packing packing) : packing_(packing) {
        if (packing == Packing::zip) {
            libarchive::read_support_format_zip_seekable(reader_.get());
            return;
        }
        libarchive::read_support_filter_gzip(reader_.get());
        libarchive::read_support_filter_compress(reader_.get());
        libarchive::read_support_filter_zstd(reader_.get());
        libarchive::read_support_format_raw(reader_.get());
        libarchive::read_support_format_empty(reader_.get());
    }

    [[noreturn]] void give_up() const {
        const char* cause = libarchive::error_string(reader_.get());
        unreadable(code::malformed, "its {} data is cut short or damaged ({})",
                   packing_ == Packing::zip ? "zip" : "compressed",
                   trim(cause == nullptr ? "cause unknown" : cause));
    }

    Packing packing_;
    Owner<archive, libarchive::read_free> reader_{libarchive::read_new()};
    std::string name_;
};

}  // namespace

void Allowance::take(size_t bytes) {
    if (bytes > left_) {
        left_ = 0;
        unreadable(code::size, "it unpacks to more than {} bytes; raise MaxDocSize to allow more",
                   limit_);
    }
    left_ -= bytes;
}

// This does not use libarchive, which would unpack any number of nested gzip layers at once without
// counting them against the allowance.
std::string gunzip(std::string_view bytes, Allowance& allowance) {
    std::string unpacked;
    ContentDecoder decoder("gzip", [&](std::string_view piece) {
        allowance.take(piece.size());
        unpacked += piece;
        return true;
    });
    if (!decoder.feed(bytes) || !decoder.is_at_end()) {
        unreadable(code::malformed, "its compressed data is cut short or damaged");
    }
    return unpacked;
}

void each_unpacked_line(int file, size_t longest,
                        const std::function<void(std::string_view)>& take) {
    Unpacker unpacker(file);
    std::string text;
    for (bool more = unpacker.next() != nullptr; more;) {
        size_t searched = text.size();
        more = unpacker.read_piece(text) > 0;
        text += more || text.empty() ? "" : "\n";
        text.reserve(text.size() + LineReader::padding);

        size_t start = 0;
        for (size_t end = 0;
             (end = text.find('\n', searched)) != std::string::npos && end - start <= longest;
             searched = start = end + 1) {
            take(std::string_view(text).substr(
                start, end - start - (end > start && text[end - 1] == '\r' ? 1 : 0)));
        }
        if (text.erase(0, start).size() > longest) {
            unreadable(code::size, "a line is longer than {} bytes", longest);
        }
    }
}

Zip::Zip(std::string_view bytes, Allowance& allowance) : bytes_(bytes), allowance_(allowance) {
    Unpacker unpacker(bytes, Packing::zip);
    while (archive_entry* entry = unpacker.next()) {
        if (libarchive::entry_is_encrypted(entry) != 0) {
            unreadable(code::encrypted, "it is encrypted");
        }
        if (members_.size() == most_members) {
            unreadable(code::size, "it holds more than {} files", most_members);
        }
        members_.push_back({unpacker.name(), static_cast<size_t>(libarchive::entry_size(entry))});
    }
}

std::vector<std::string> Zip::names() const {
    std::vector<std::string> all(members_.size());
    std::ranges::transform(members_, all.begin(), &Member::name);
    return all;
}

bool Zip::has(std::string_view name) const {
    return std::ranges::count(members_, name, &Member::name) > 0;
}

Zip::Files Zip::unpack(const std::function<bool(std::string_view name)>& wanted) const {
    // If the declared sizes already exceed the allowance, refuse the zip before unpacking anything.
    Allowance announced = allowance_;
    for (const Member& member : members_) {
        announced.take(wanted(member.name) ? member.size : 0);
    }

    Files files;
    for (Unpacker unpacker(bytes_, Packing::zip); unpacker.next() != nullptr;) {
        if (wanted(unpacker.name())) {
            files[unpacker.name()] = unpacker.read(allowance_);
        }
    }
    return files;
}

std::string Zip::unpack(std::string_view name) const {
    return std::move(
        unpack([&](std::string_view other) { return other == name; })[std::string(name)]);
}

}  // namespace ds
