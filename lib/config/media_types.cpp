#include "config/media_types.hpp"

#include "base/utf8.hpp"
#include "text/mbox.hpp"

namespace ds {
namespace {

constexpr size_t sniffed_bytes = 1024;
constexpr size_t sniffed_header_bytes = size_t{64} << 10;

struct Extensions {
    std::string_view endings;  // each between spaces
    std::string_view type;
};

constexpr auto extensions = std::to_array<Extensions>({
    {" html htm shtml ", "text/html"},
    {" xhtml ", "application/xhtml+xml"},
    {" txt ", media::plain},
    {" md markdown ", "text/markdown"},
    {" csv ", "text/csv"},
    {" tsv ", "text/tab-separated-values"},
    {" css ", "text/css"},
    {" js ", "text/javascript"},
    {" json ", "application/json"},
    {" jsonl ndjson ", "application/x-ndjson"},
    {" xml ", "application/xml"},
    {" rss ", "application/rss+xml"},
    {" atom ", "application/atom+xml"},
    {" pdf ", media::pdf},
    {" ps ", "application/postscript"},
    {" rtf ", "application/rtf"},
    {" doc ", "application/msword"},
    {" xls ", "application/vnd.ms-excel"},
    {" ppt ", "application/vnd.ms-powerpoint"},
    {" docx docm dotx ", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
    {" xlsx xlsm xltx ", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
    {" pptx pptm ppsx ",
     "application/vnd.openxmlformats-officedocument.presentationml.presentation"},
    {" odt ott ", "application/vnd.oasis.opendocument.text"},
    {" ods ots ", "application/vnd.oasis.opendocument.spreadsheet"},
    {" odp otp ", "application/vnd.oasis.opendocument.presentation"},
    {" odg ", "application/vnd.oasis.opendocument.graphics"},
    {" epub ", "application/epub+zip"},
    {" eml ", media::message},
    {" mbox ", media::mbox},
    {" soif ", media::soif},
    {" gz ", media::gzip},
    {" zip ", media::zip},
    {" tar tgz ", "application/x-tar"},
    {" mp3 ", media::mp3},
    {" gif ", "image/gif"},
    {" jpeg jpg ", "image/jpeg"},
    {" png ", "image/png"},
    {" tif tiff ", "image/tiff"},
    {" svg ", "image/svg+xml"},
});

constexpr auto parsed_types = std::to_array<std::string_view>({
    "text/*",
    "application/xml",
    "application/*+xml",
    "application/json",
    "application/*+json",
    "application/x-ndjson",
    media::pdf,
    "application/x-pdf",
    "application/vnd.openxmlformats-officedocument.*",
    "application/vnd.ms-*.macroenabled.12",
    "application/vnd.oasis.opendocument.*",
    "application/epub+zip",
    media::zip,
    media::gzip,
    "application/x-gzip",
    media::mp3,
    "audio/mp3",
    media::message,
    "message/global",
    "message/news",
    media::mbox,
    media::soif,
    "application/soif",
});

// Its name ends in a host's, which may look like an extension.
bool is_maildir_message(std::string_view path) {
    const std::string_view folder = path.substr(0, path.rfind('/') + 1);
    return (folder.ends_with("/cur/") || folder.ends_with("/new/")) &&
           is_maildir_name(path.substr(folder.size()));
}

// Notes and memos start with From: and Subject: too, but lack what a mail program adds.
bool looks_like_message(std::string_view text) {
    bool from = false;
    bool stamped = false;
    for (bool first = true; !text.empty(); first = false) {
        const auto [line, rest] = cut(text, '\n');
        const std::string name = lowered(header_name(line));
        if (name.empty() && (first || trim(line).empty() || !is_space(line.front()))) {
            break;
        }
        from |= name == "from";
        stamped |=
            is_one_of(name, {"date", "message-id", "received", "mime-version", "return-path"});
        text = rest;
    }
    return from && stamped;
}

}  // namespace

MediaType parse_media_type(std::string_view text) {
    const auto [essence, parameters] = cut(text, ';');
    MediaType type{valid_utf8(lowered(trim(essence)))};
    for (const std::string_view parameter : split(parameters, ";")) {
        const auto [name, value] = cut(parameter, '=');
        const std::vector<std::string_view> unquoted = split(value, " \t\"'");
        if (type.charset.empty() && equals_nocase(trim(name), "charset") && !unquoted.empty()) {
            type.charset = valid_utf8(lowered(unquoted.front()));
        }
    }
    return type;
}

std::string_view type_by_name(std::string_view url, const Config& config) {
    for (const TypeRule& rule : config.types) {
        if (rule.pattern.matches_url(url)) {
            return rule.type;
        }
    }
    const std::string_view path = cut(url, '?').first;
    if (is_maildir_message(path)) {
        return media::message;
    }
    const std::string ending = " " + lowered(path.substr(path.rfind('.') + 1)) + " ";
    const auto* known = std::ranges::find_if(
        extensions, [&](const Extensions& some) { return contains(some.endings, ending); });
    return known == extensions.end() || !contains(path, ".") ? "" : known->type;
}

std::string_view type_by_signature(std::string_view bytes) {
    using Signature = std::pair<std::string_view, std::string_view>;
    for (const auto& [start, type] :
         std::initializer_list<Signature>{{"%PDF-", media::pdf},
                                          {"PK\3\4", media::zip},
                                          {"\x1F\x8B", media::gzip},
                                          {"\xD0\xCF\x11\xE0", media::old_office},
                                          {"ID3\2", media::mp3},
                                          {"ID3\3", media::mp3},
                                          {"ID3\4", media::mp3},
                                          {"\x89PNG", "image/png"},
                                          {"\xFF\xD8\xFF", "image/jpeg"},
                                          {"\x7F\x45LF", media::binary}}) {
        if (bytes.starts_with(start)) {
            return type;
        }
    }
    return {};
}

std::string_view type_by_content(std::string_view bytes) {
    if (const std::string_view type = type_by_signature(bytes); !type.empty()) {
        return type;
    }
    const bool marked = take_bom(bytes).has_value();
    const std::string_view start = bytes.substr(0, sniffed_bytes);
    for (const std::string_view tag : {"<!doctype html", "<html", "<head", "<title", "<body"}) {
        if (starts_with_nocase(trim(start), tag)) {
            return "text/html";
        }
    }
    for (const std::string_view object : {"@DOCUMENT {", "@FILE {", "@UPDATE {", "@DELETE {"}) {
        if (trim(start).starts_with(object)) {
            return media::soif;
        }
    }
    if (starts_mbox_entry(bytes)) {
        return media::mbox;
    }
    if (looks_like_message(bytes.substr(0, sniffed_header_bytes))) {
        return media::message;
    }
    const auto is_control = [](char c) { return static_cast<unsigned char>(c) < 7; };
    return !marked && std::ranges::any_of(start, is_control) ? media::binary : media::plain;
}

bool is_of_type(std::string_view type, std::string_view pattern) {
    const auto [start, end] = cut(pattern, '*');
    return start == pattern ? type == pattern : type.starts_with(start) && type.ends_with(end);
}

bool has_parser(std::string_view type) {
    return std::ranges::any_of(parsed_types,
                               [&](std::string_view pattern) { return is_of_type(type, pattern); });
}

std::string_view second_type(std::string_view name, std::string_view bytes, const Config& config) {
    if (const std::string_view named = type_by_name(name, config); !named.empty()) {
        return named;
    }
    // Plenty of what is not meant to be read happens to be text.
    const std::string_view type = type_by_content(bytes);
    return type == media::plain || type == "text/html" ? media::binary : type;
}

bool is_maildir_name(std::string_view name) {
    const std::string_view seconds = cut(name, '.').first;
    return seconds.size() == 10 && std::ranges::all_of(seconds, is_digit) &&
           std::ranges::count(name, '.') > 1;
}

}  // namespace ds
