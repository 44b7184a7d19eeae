#include "extract/archive/unpacker.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>

#include "base/lazy.hpp"
#include "extract/content.hpp"

namespace ds {
namespace libarchive {
#define DS_ARCHIVE(name) DS_LAZY("libarchive.so.13", archive_, name)
DS_ARCHIVE(entry_filetype);
DS_ARCHIVE(entry_hardlink);
DS_ARCHIVE(entry_is_encrypted);
DS_ARCHIVE(entry_mtime);
DS_ARCHIVE(entry_pathname);
DS_ARCHIVE(entry_size);
DS_ARCHIVE(error_string);
DS_ARCHIVE(filter_bytes);
DS_ARCHIVE(read_append_filter);
DS_ARCHIVE(read_data);
DS_ARCHIVE(read_free);
DS_ARCHIVE(read_new);
DS_ARCHIVE(read_next_header);
DS_ARCHIVE(read_open_fd);
DS_ARCHIVE(read_open_memory);
DS_ARCHIVE(read_support_filter_compress);
DS_ARCHIVE(read_support_filter_gzip);
DS_ARCHIVE(read_support_filter_zstd);
DS_ARCHIVE(read_support_format_7zip);
DS_ARCHIVE(read_support_format_empty);
DS_ARCHIVE(read_support_format_raw);
DS_ARCHIVE(read_support_format_tar);
DS_ARCHIVE(read_support_format_zip_seekable);
#undef DS_ARCHIVE
}  // namespace libarchive

namespace {

constexpr size_t piece_bytes = size_t{64} << 10;

std::optional<int> compression_of(std::string_view bytes) {
    constexpr std::string_view bzip2_block = "1AY&SY";
    if (bytes.starts_with("BZh") && bytes.find(bzip2_block.data(), 4, bzip2_block.size()) == 4) {
        return ARCHIVE_FILTER_BZIP2;
    }
    using Start = std::pair<std::string_view, int>;
    for (const auto& [start, filter] :
         {Start{"\x1F\x8B", ARCHIVE_FILTER_GZIP}, Start{"\x1F\x9D", ARCHIVE_FILTER_COMPRESS},
          Start{"\xFD\x37zXZ", ARCHIVE_FILTER_XZ},
          Start{"\x28\xB5\x2F\xFD", ARCHIVE_FILTER_ZSTD}}) {
        if (bytes.starts_with(start)) {
            return filter;
        }
    }
    return std::nullopt;
}

}  // namespace

bool starts_compressed(std::string_view bytes) {
    return compression_of(bytes).has_value();
}

void Unpacker::Free::operator()(archive* reader) const {
    libarchive::read_free(reader);
}

// The one filter is chosen here. By itself libarchive would unpack many layers at once, and the
// bytes between the layers would count against no allowance.
Unpacker::Unpacker(std::string_view bytes, Packing packing)
    : packing_(packing), reader_(libarchive::read_new()) {
    if (packing == Packing::zip || packing == Packing::seven_zip) {
        packing == Packing::zip ? libarchive::read_support_format_zip_seekable(reader_.get())
                                : libarchive::read_support_format_7zip(reader_.get());
    } else {
        // libarchive 3.6 crashes if the filter for compress is chosen before the input is open.
        const int filter = compression_of(bytes).value_or(ARCHIVE_FILTER_NONE);
        filter == ARCHIVE_FILTER_COMPRESS ? libarchive::read_support_filter_compress(reader_.get())
                                          : libarchive::read_append_filter(reader_.get(), filter);
        packing == Packing::tar ? libarchive::read_support_format_tar(reader_.get())
                                : libarchive::read_support_format_raw(reader_.get());
        libarchive::read_support_format_empty(reader_.get());
    }
    if (libarchive::read_open_memory(reader_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
        give_up();
    }
}

Unpacker::Unpacker(int file) : packing_(Packing::stream), reader_(libarchive::read_new()) {
    libarchive::read_support_filter_gzip(reader_.get());
    libarchive::read_support_filter_compress(reader_.get());
    libarchive::read_support_filter_zstd(reader_.get());
    libarchive::read_support_format_raw(reader_.get());
    libarchive::read_support_format_empty(reader_.get());
    if (libarchive::read_open_fd(reader_.get(), file, piece_bytes) != ARCHIVE_OK) {
        give_up();
    }
}

std::optional<ArchiveEntry> Unpacker::next() {
    // libarchive gives names in the charset of the thread's locale.
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t before = uselocale(utf8);
    archive_entry* entry = nullptr;
    const int result = libarchive::read_next_header(reader_.get(), &entry);

    std::optional<ArchiveEntry> found;
    if (result == ARCHIVE_OK || result == ARCHIVE_WARN) {
        const char* name = libarchive::entry_pathname(entry);
        const time_t modified = libarchive::entry_mtime(entry);
        found = {name == nullptr ? "" : name, static_cast<size_t>(libarchive::entry_size(entry)),
                 modified > 0 ? std::optional(from_unix(modified)) : std::nullopt,
                 libarchive::entry_filetype(entry) == AE_IFREG &&
                     libarchive::entry_hardlink(entry) == nullptr,
                 libarchive::entry_is_encrypted(entry) != 0};
    }
    uselocale(before);

    if (!found && result != ARCHIVE_EOF) {
        give_up();
    }
    return found;
}

size_t Unpacker::read_piece(std::string& out) {
    std::array<char, piece_bytes> piece;
    const la_ssize_t size = libarchive::read_data(reader_.get(), piece.data(), piece.size());
    if (size < 0) {
        give_up();
    }
    out.append(piece.data(), static_cast<size_t>(size));
    return static_cast<size_t>(size);
}

std::string Unpacker::read(Allowance& allowance) {
    std::string out;
    while (const size_t size = read_piece(out)) {
        allowance.take(size);
    }
    return out;
}

size_t Unpacker::position() const {
    return static_cast<size_t>(libarchive::filter_bytes(reader_.get(), 0));
}

void Unpacker::give_up() const {
    constexpr auto names = names_for<Packing>("compressed", "tar", "zip", "7z");
    const char* given = libarchive::error_string(reader_.get());
    const std::string_view cause = trim(given == nullptr ? "cause unknown" : given);
    if (contains(cause, "is encrypted")) {
        unreadable(code::encrypted, "it is encrypted");
    }
    if (contains(cause, "Unsupported")) {
        unreadable(code::type, "it is packed in a way that ds cannot read ({})", cause);
    }
    unreadable(code::malformed, "its {} data is cut short or damaged ({})", names[packing_], cause);
}

}  // namespace ds
