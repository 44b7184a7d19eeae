#include "policy/media_type.hpp"

#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr size_t sniffed_bytes = 1024;

constexpr auto extensions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"html", "text/html"},
    {"htm", "text/html"},
    {"shtml", "text/html"},
    {"xhtml", "application/xhtml+xml"},
    {"txt", "text/plain"},
    {"md", "text/markdown"},
    {"csv", "text/csv"},
    {"css", "text/css"},
    {"js", "text/javascript"},
    {"json", "application/json"},
    {"xml", "application/xml"},
    {"rss", "application/rss+xml"},
    {"atom", "application/atom+xml"},
    {"pdf", "application/pdf"},
    {"ps", "application/postscript"},
    {"rtf", "application/rtf"},
    {"doc", "application/msword"},
    {"docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
    {"xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
    {"pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"},
    {"odt", "application/vnd.oasis.opendocument.text"},
    {"ods", "application/vnd.oasis.opendocument.spreadsheet"},
    {"odp", "application/vnd.oasis.opendocument.presentation"},
    {"epub", "application/epub+zip"},
    {"gz", "application/gzip"},
    {"zip", "application/zip"},
    {"mp3", "audio/mpeg"},
    {"gif", "image/gif"},
    {"jpeg", "image/jpeg"},
    {"jpg", "image/jpeg"},
    {"png", "image/png"},
    {"svg", "image/svg+xml"},
});

std::string_view type_by_name(std::string_view url, const Config& config) {
    for (const TypeRule& rule : config.types) {
        if (rule.pattern.matches_url(url)) {
            return rule.type;
        }
    }
    const std::string_view path = cut(url, '?').first;
    const std::string ending = lowered(path.substr(path.rfind('.') + 1));
    const auto* known = std::ranges::find_if(
        extensions, [&](const auto& extension) { return extension.first == ending; });
    return known == extensions.end() ? "" : known->second;
}

std::string_view type_by_content(std::string_view body) {
    std::string_view start = body.substr(0, sniffed_bytes);
    const bool marked = take_bom(start).has_value();
    for (const std::string_view tag : {"<!doctype html", "<html", "<head", "<title", "<body"}) {
        if (starts_with_nocase(trim(start), tag)) {
            return "text/html";
        }
    }
    const bool binary = !marked && std::ranges::any_of(start, [](char c) {
        return static_cast<unsigned char>(c) < 7;
    });
    return binary ? "application/octet-stream" : "text/plain";
}

std::string_view charset_parameter(std::string_view parameters) {
    for (const std::string_view parameter : split(parameters, ";")) {
        const auto [name, value] = cut(parameter, '=');
        const std::vector<std::string_view> unquoted = split(value, " \t\"'");
        if (equals_nocase(trim(name), "charset") && !unquoted.empty()) {
            return unquoted.front();
        }
    }
    return {};
}

}  // namespace

void assign_type(Record& record, std::string_view declared, const Config& config,
                 const SourceSettings& settings) {
    std::string_view type = contains(declared, "/") ? declared : type_by_name(record.url, config);
    type = type.empty() ? settings.default_type : type;
    if (type.empty()) {
        type = type_by_content(record.body ? std::string_view(*record.body) : "");
    }
    const auto [essence, parameters] = cut(type, ';');
    if (const std::string_view charset = charset_parameter(parameters); !charset.empty()) {
        record.charset = valid_utf8(lowered(charset));
    }
    record.type = valid_utf8(lowered(trim(essence)));
}

}  // namespace ds
