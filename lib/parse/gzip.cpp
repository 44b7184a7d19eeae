#include "parse/gzip.hpp"

#include <archive.h>

#include <array>

#include "base/error.hpp"
#include "base/owner.hpp"
#include "base/utf8.hpp"

namespace ds {

std::string gunzip(std::string_view bytes, size_t limit) {
    const Owner<archive, archive_read_free> reader(archive_read_new());
    const auto check = [&](bool succeeded) {
        if (!succeeded) {
            const char* cause = archive_error_string(reader.get());
            fail("cannot unpack gzip: {}", valid_utf8(cause == nullptr ? "it is damaged" : cause));
        }
    };

    archive_entry* entry = nullptr;
    archive_read_support_filter_gzip(reader.get());
    archive_read_support_format_raw(reader.get());
    check(archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) == ARCHIVE_OK);
    check(archive_read_next_header(reader.get(), &entry) == ARCHIVE_OK);

    std::string out;
    std::array<char, 65536> piece{};
    while (const la_ssize_t size = archive_read_data(reader.get(), piece.data(), piece.size())) {
        check(size > 0);
        out.append(piece.data(), static_cast<size_t>(size));
        if (out.size() > limit) {
            fail("it unpacks to more than MaxDocSize ({} bytes)", limit);
        }
    }
    return out;
}

}  // namespace ds
