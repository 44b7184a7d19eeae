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

bool looks_like_rtf(std::string_view text) {
    return trim(text.substr(0, sniffed_bytes)).starts_with("{\\rtf");
}

constexpr Format packed(std::string_view type, ParserId parser, std::string_view endings,
                        std::string_view signature = {},
                        bool (*recognises)(std::string_view) = nullptr) {
    return {type, parser, endings, DocumentKind::archive, {signature}, recognises, true};
}

constexpr Format old_office(std::string_view type, std::string_view endings, DocumentKind kind) {
    return {.type = type,
            .parser = ParserId::ole,
            .endings = endings,
            .kind = kind,
            .often_disguises_text = true};
}

// The first row that matches a type decides, so each family comes after its members.
constexpr auto format_table = [] {
    using namespace std::string_view_literals;
    using enum ParserId;
    using Kind = DocumentKind;
    return std::to_array<Format>({
        {"text/html", html, "html htm shtml", Kind::web_page, {}, looks_like_html},
        {"application/xhtml+xml", xhtml, "xhtml", Kind::web_page},
        {"application/xml", xml, "xml", Kind::data},
        {"text/xml", xml, "", Kind::data},
        {"application/rss+xml", xml, "rss", Kind::data},
        {"application/atom+xml", xml, "atom", Kind::data},
        {"application/*+xml", xml, "", Kind::data},
        {"image/svg+xml", svg, "svg", Kind::image},
        {"application/json", json, "json", Kind::data},
        {"application/x-ndjson", json, "jsonl ndjson", Kind::data},
        {"application/*+json", json, "", Kind::data},
        {"text/markdown", markdown, "md markdown", Kind::markdown},
        {"text/x-markdown", markdown, "", Kind::markdown},
        {media::plain, plain, "txt", Kind::plain_text},
        {"text/csv", plain, "csv", Kind::spreadsheet},
        {"text/tab-separated-values", plain, "tsv", Kind::spreadsheet},
        {"text/css", plain, "css", Kind::plain_text},
        {"text/javascript", plain, "js", Kind::plain_text},
        {media::rtf, rtf, "rtf", Kind::word, {}, looks_like_rtf},
        {"text/rtf", rtf, "", Kind::word},
        {"text/*", plain, "", Kind::plain_text},
        {media::pdf, pdf, "pdf", Kind::pdf, {"%PDF-"}},
        {"application/x-pdf", pdf, "", Kind::pdf},

        {"application/vnd.openxmlformats-officedocument.wordprocessingml.document", package,
         "docx docm dotx", Kind::word},
        {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", package,
         "xlsx xlsm xltx", Kind::spreadsheet},
        {"application/vnd.openxmlformats-officedocument.presentationml.presentation", package,
         "pptx pptm ppsx", Kind::slides},
        {"application/vnd.openxmlformats-officedocument.wordprocessingml.*", package, "",
         Kind::word},
        {"application/vnd.openxmlformats-officedocument.spreadsheetml.*", package, "",
         Kind::spreadsheet},
        {"application/vnd.openxmlformats-officedocument.presentationml.*", package, "",
         Kind::slides},
        {"application/vnd.openxmlformats-officedocument.*", package},
        {"application/vnd.ms-word.*.macroenabled.12", package, "", Kind::word},
        {"application/vnd.ms-excel.*.macroenabled.12", package, "", Kind::spreadsheet},
        {"application/vnd.ms-powerpoint.*.macroenabled.12", package, "", Kind::slides},
        {"application/vnd.ms-*.macroenabled.12", package},
        {"application/vnd.oasis.opendocument.text", package, "odt ott", Kind::word},
        {"application/vnd.oasis.opendocument.spreadsheet", package, "ods ots", Kind::spreadsheet},
        {"application/vnd.oasis.opendocument.presentation", package, "odp otp", Kind::slides},
        {"application/vnd.oasis.opendocument.graphics", package, "odg", Kind::image},
        {"application/vnd.oasis.opendocument.text-*", package, "", Kind::word},
        {"application/vnd.oasis.opendocument.spreadsheet-*", package, "", Kind::spreadsheet},
        {"application/vnd.oasis.opendocument.presentation-*", package, "", Kind::slides},
        {"application/vnd.oasis.opendocument.*", package},
        {"application/epub+zip", package, "epub", Kind::ebook},
        old_office(media::word, "doc", Kind::word),
        old_office(media::excel, "xls xlt", Kind::spreadsheet),
        {media::powerpoint, ole, "ppt pps", Kind::slides},
        {media::outlook, ole, "msg", Kind::message},
        {media::old_office, ole, "", Kind::other, {"\xD0\xCF\x11\xE0"}},

        packed(media::zip, package, "zip", "PK\3\4"),
        packed("application/x-zip-compressed", package, ""),
        packed("application/x-7z-compressed", archive, "7z", "7z\xBC\xAF\x27\x1C"),
        packed(media::tar, archive, "tar tgz tbz tbz2 txz tzst", {}, looks_like_tar),
        packed("application/x-gtar*", archive, ""),
        packed(media::gzip, compressed, "gz", "\x1F\x8B"),
        packed("application/x-gzip", compressed, ""),
        packed("application/x-bzip2", compressed, "bz2", "BZh91AY&SY"),
        packed("application/x-xz", compressed, "xz", "\xFD\x37zXZ"),
        packed("application/zstd", compressed, "zst", "\x28\xB5\x2F\xFD"),
        packed("application/x-compress", compressed, "z", "\x1F\x9D"),

        {media::mp3, mp3, "mp3", Kind::audio, {"ID3\2", "ID3\3", "ID3\4"}},
        {"audio/mp3", mp3, "", Kind::audio},

        {.type = media::soif,
         .parser = soif,
         .endings = "soif",
         .recognises = looks_like_soif,
         .must_have_parts = true},
        {.type = "application/soif", .parser = soif, .must_have_parts = true},
        {.type = media::mbox,
         .parser = mbox,
         .endings = "mbox",
         .kind = Kind::message,
         .recognises = starts_mbox_entry,
         .holds_bodies = true},
        {media::message, message, "eml", Kind::message, {}, looks_like_message},
        {"message/global", message, "", Kind::message},
        {"message/news", message, "", Kind::message},
        {media::saved_page, saved_page, "mht mhtml", Kind::web_page},
        {"multipart/related", saved_page, "", Kind::web_page},

        {"image/gif", picture, "gif", Kind::image, {"GIF87a", "GIF89a"}},
        {"image/jpeg", picture, "jpeg jpg", Kind::image, {"\xFF\xD8\xFF"}},
        {"image/png", picture, "png", Kind::image, {"\x89PNG"}},
        {"image/tiff", picture, "tif tiff", Kind::image, {"II*\0"sv, "MM\0*"sv}},

        // ds has no parser for these. They get a type so that a Mime line can name them.
        {"application/postscript", none, "ps"},
        {"image/webp", none, "webp", Kind::image},
        {"image/vnd.microsoft.icon", none, "ico", Kind::image},
        {"image/*", none, "", Kind::image},
        {"audio/wav", none, "wav", Kind::audio},
        {"audio/*", none, "", Kind::audio},
        {"video/mp4", none, "mp4 m4v", Kind::video},
        {"video/webm", none, "webm", Kind::video},
        {"video/quicktime", none, "mov", Kind::video},
        {"video/*", none, "", Kind::video},
        {media::binary, none, "", Kind::other, {"\x7F\x45LF"}},
    });
}();

bool fits(std::string_view type, std::string_view pattern) {
    const auto [start, end] = cut(pattern, '*');
    return start == pattern ? type == pattern : type.starts_with(start) && type.ends_with(end);
}

}  // namespace

bool looks_like_tar(std::string_view bytes) {
    constexpr size_t mark_at = 257;
    constexpr size_t header_bytes = 512;
    return bytes.size() >= header_bytes && bytes.substr(mark_at).starts_with("ustar") &&
           contains(bytes.substr(0, header_bytes), {"\0", 1});
}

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
