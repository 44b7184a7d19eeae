// Feeds the parsers of documents, and of the responses that carry them.
#include <archive.h>
#include <archive_entry.h>

#include "base/owner.hpp"
#include "base/utf8.hpp"
#include "config/load.hpp"
#include "extract/html/html.hpp"
#include "extract/links.hpp"
#include "extract/office/number_format.hpp"
#include "extract/parse.hpp"
#include "extract/pdf/notes.hpp"
#include "extract/wiki.hpp"
#include "media/formats.hpp"
#include "response/content_coding.hpp"
#include "targets.hpp"

namespace ds::fuzz {
namespace {

void parse(Record record) {
    static const Config config = load_config({}, {}, read_file);
    std::ranges::for_each(parse_record(record, config, config.settings), require_readable);
    require_readable(record);
}

void require_readable_pdf(Pages& pages, Content content) {
    pages.move_to(content);
    require_readable({.url = "http://h/a.pdf",
                      .fields = std::move(content.fields),
                      .anchors = std::move(content.anchors),
                      .blocks = std::move(content.blocks)});
}

std::string zip_of(const Streams& members) {
    constexpr size_t room_for_headers = 1024;
    size_t room = room_for_headers;
    for (const auto& [name, bytes] : members) {
        room += room_for_headers + bytes.size();
    }
    std::string zip(room, '\0');
    size_t used = 0;

    const Owner<archive, archive_write_free> writer(archive_write_new());
    archive_write_set_format_zip(writer.get());
    archive_write_zip_set_compression_store(writer.get());
    archive_write_open_memory(writer.get(), zip.data(), zip.size(), &used);
    for (const auto& [name, bytes] : members) {
        const Owner<archive_entry, archive_entry_free> entry(archive_entry_new());
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        archive_entry_set_size(entry.get(), std::ssize(bytes));
        archive_write_header(writer.get(), entry.get());
        archive_write_data(writer.get(), bytes.data(), bytes.size());
    }
    require(archive_write_close(writer.get()) == ARCHIVE_OK, "the zip can be written");
    zip.resize(used);
    return zip;
}

// Returns nothing if the body is damaged, incomplete or very long.
std::optional<std::string> decoded(std::string_view codings, std::string_view body, size_t step) {
    constexpr size_t longest = size_t{1} << 20;
    std::string text;
    ContentDecoder decoder(
        codings, [&](std::string_view piece) { return text.append(piece).size() <= longest; });
    for (size_t at = 0; at < body.size(); at += step) {
        if (!decoder.feed(body.substr(at, step))) {
            return std::nullopt;
        }
    }
    return decoder.is_at_end() ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

void parse_as(std::string_view type, std::string_view bytes) {
    parse({.url = "http://h/a/b", .type = std::string(type), .body = std::string(bytes)});
}

void read_package(std::string_view bytes) {
    parse_as(media::zip, zip_of(streams_in(bytes, 100)));
}

void show_number(std::string_view bytes) {
    const std::string text = valid_utf8(bytes);
    const auto [code, stored] = cut(text, '\n');
    const NumberFormat format(code);
    const ShownNumber number = format.show(stored, from_unix(0));
    require(is_valid_utf8(number.shown) && is_valid_utf8(number.plain) &&
                is_valid_utf8(format.show_text(stored)),
            "a cell shows valid text");
}

void read_printed_pages(std::string_view bytes) {
    const std::string text = valid_utf8(bytes);
    Pages pages(PdfNotes{{1, "a note"}, {3, "another"}});
    text.starts_with('<') ? pages.add_boxed(text) : pages.add_plain(text);
    require_readable_pdf(pages, {});
}

void read_pdf_notes(std::string_view bytes) {
    Content content;
    Pages pages(read_printed_notes(bytes, content));
    pages.add_plain("first page\fsecond page\f");
    require_readable_pdf(pages, std::move(content));
}

void read_wiki_page(std::string_view bytes) {
    const std::string html = valid_utf8(bytes);
    Content content = extract_html(html);
    Record record{.url = "http://h/w/index.php?title=Start"};
    record.links = resolve_links(content, record.url, utf8_charset);
    sort_wiki_links(record, first_value(content.fields, "meta.generator"), html);
    require_readable(record);
}

void read_headers(std::string_view bytes) {
    const std::string text = valid_utf8(bytes);
    Record record{.url = "http://h/a/b", .type = "text/plain", .body = "text"};
    for (const std::string_view line : split(text, "\n")) {
        const auto [name, value] = cut(line, ':');
        add_value(record.headers, name, std::string(value));
    }
    parse(std::move(record));
}

void decode_body(std::string_view bytes) {
    const auto [codings, body] = cut(bytes, '\n');
    const auto at_once = decoded(codings, body, body.size());
    const auto in_pieces = decoded(codings, body, 3);
    require(!at_once || !in_pieces || at_once == in_pieces,
            "a body is the same however it arrives");
}

}  // namespace ds::fuzz
