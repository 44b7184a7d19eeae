#include "media/formats.hpp"

#include "base/strings.hpp"
#include "media/mbox.hpp"

namespace ds {
namespace {

bool looks_like_html(std::string_view text) {
    const std::string_view start = trim(text.substr(0, sniffed_bytes));
    return std::ranges::any_of(std::array{"<!doctype html", "<html", "<head", "<title", "<body"},
                               [&](const char* tag) { return starts_with_nocase(start, tag); });
}

bool looks_like_soif(std::string_view text) {
    const std::string_view start = trim(text.substr(0, sniffed_bytes));
    return std::ranges::any_of(std::array{"@DOCUMENT {", "@FILE {", "@UPDATE {", "@DELETE {"},
                               [&](const char* object) { return start.starts_with(object); });
}

// The first row that matches a type decides, so each family comes after its members.
constexpr auto format_table = [] {
    using enum ParserId;
    return std::to_array<Format>({
        {"text/html", html, "html htm shtml", "Web page", {}, looks_like_html},
        {"application/xhtml+xml", xhtml, "xhtml"},

        {"application/xml", xml, "xml"},
        {"text/xml", xml},
        {"application/rss+xml", xml, "rss"},
        {"application/atom+xml", xml, "atom"},
        {"application/*+xml", xml},
        {"image/svg+xml", svg, "svg"},

        {"application/json", json, "json"},
        {"application/x-ndjson", json, "jsonl ndjson"},
        {"application/*+json", json},

        {"text/markdown", markdown, "md markdown", "Markdown"},
        {"text/x-markdown", markdown, "", "Markdown"},
        {media::plain, plain, "txt", "Text"},
        {"text/csv", plain, "csv"},
        {"text/tab-separated-values", plain, "tsv"},
        {"text/css", plain, "css"},
        {"text/javascript", plain, "js"},
        {"text/*", plain},

        {media::pdf, pdf, "pdf", "PDF", {"%PDF-"}},
        {"application/x-pdf", pdf},

        {"application/vnd.openxmlformats-officedocument.wordprocessingml.document", package,
         "docx docm dotx", "Word"},
        {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", package,
         "xlsx xlsm xltx", "Spreadsheet"},
        {"application/vnd.openxmlformats-officedocument.presentationml.presentation", package,
         "pptx pptm ppsx", "Slides"},
        {"application/vnd.openxmlformats-officedocument.wordprocessingml.*", package, "", "Word"},
        {"application/vnd.openxmlformats-officedocument.spreadsheetml.*", package, "",
         "Spreadsheet"},
        {"application/vnd.openxmlformats-officedocument.presentationml.*", package, "", "Slides"},
        {"application/vnd.openxmlformats-officedocument.*", package},
        {"application/vnd.ms-*.macroenabled.12", package},
        {"application/vnd.oasis.opendocument.text", package, "odt ott", "OpenDocument text"},
        {"application/vnd.oasis.opendocument.spreadsheet", package, "ods ots", "Spreadsheet"},
        {"application/vnd.oasis.opendocument.presentation", package, "odp otp", "Slides"},
        {"application/vnd.oasis.opendocument.graphics", package, "odg"},
        {"application/vnd.oasis.opendocument.text-*", package, "", "OpenDocument text"},
        {"application/vnd.oasis.opendocument.spreadsheet-*", package, "", "Spreadsheet"},
        {"application/vnd.oasis.opendocument.presentation-*", package, "", "Slides"},
        {"application/vnd.oasis.opendocument.*", package},
        {"application/epub+zip", package, "epub", "EPUB"},
        {media::zip, package, "zip", "", {"PK\3\4"}},

        {media::gzip, gzip, "gz", "", {"\x1F\x8B"}},
        {"application/x-gzip", gzip},

        {media::mp3, mp3, "mp3", "", {"ID3\2", "ID3\3", "ID3\4"}},
        {"audio/mp3", mp3},

        {.type = media::soif,
         .parser = soif,
         .endings = "soif",
         .recognises = looks_like_soif,
         .must_have_parts = true},
        {.type = "application/soif", .parser = soif, .must_have_parts = true},

        {.type = media::mbox,
         .parser = mbox,
         .endings = "mbox",
         .recognises = starts_mbox_entry,
         .holds_bodies = true},
        {media::message, message, "eml", "Message", {}, looks_like_message},
        {"message/global", message, "", "Message"},
        {"message/news", message, "", "Message"},
        {media::saved_page, saved_page, "mht mhtml", "Web page"},
        {"multipart/related", saved_page, "", "Web page"},

        // ds has no parser for these. They get a type so that a Mime line can name them.
        {"application/postscript", none, "ps"},
        {"application/rtf", none, "rtf"},
        {.type = "application/msword", .endings = "doc", .often_disguises_text = true},
        {.type = "application/vnd.ms-excel", .endings = "xls", .often_disguises_text = true},
        {"application/vnd.ms-powerpoint", none, "ppt"},
        {media::old_office, none, "", "", {"\xD0\xCF\x11\xE0"}},
        {"application/x-tar", none, "tar tgz"},
        {"image/gif", none, "gif"},
        {"image/jpeg", none, "jpeg jpg", "", {"\xFF\xD8\xFF"}},
        {"image/png", none, "png", "", {"\x89PNG"}},
        {"image/tiff", none, "tif tiff"},
        {media::binary, none, "", "", {"\x7F\x45LF"}},
    });
}();

bool fits(std::string_view type, std::string_view pattern) {
    const auto [start, end] = cut(pattern, '*');
    return start == pattern ? type == pattern : type.starts_with(start) && type.ends_with(end);
}

}  // namespace

std::span<const Format> all_formats() {
    return format_table;
}

const Format& format_of(std::string_view type) {
    static constexpr Format unknown;
    for (const Format& format : format_table) {
        if (fits(type, format.type)) {
            return format;
        }
    }
    return unknown;
}

std::string_view type_by_ending(std::string_view ending) {
    for (const Format& format : format_table) {
        for (std::string_view rest = format.endings; !rest.empty(); rest = cut(rest, ' ').second) {
            if (cut(rest, ' ').first == ending) {
                return format.type;
            }
        }
    }
    return {};
}

}  // namespace ds
