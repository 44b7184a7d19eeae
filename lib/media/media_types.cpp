#include "media/media_types.hpp"

#include "base/utf8.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// The name of a Maildir message ends in a host name, which may look like an extension.
bool is_maildir_message(std::string_view path) {
    const std::string_view folder = path.substr(0, path.rfind('/') + 1);
    return (folder.ends_with("/cur/") || folder.ends_with("/new/")) &&
           is_maildir_name(path.substr(folder.size()));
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
    const std::string_view path = cut(url.substr(url.rfind(member_mark) + 1), '?').first;
    if (is_maildir_message(path)) {
        return media::message;
    }
    return contains(path, ".") ? type_by_ending(lowered(path.substr(path.rfind('.') + 1))) : "";
}

std::string_view type_by_signature(std::string_view bytes) {
    for (const Format& format : all_formats()) {
        for (const std::string_view start : format.signatures) {
            if (!start.empty() && bytes.starts_with(start)) {
                return format.type;
            }
        }
    }
    return {};
}

std::string_view type_by_content(std::string_view bytes) {
    if (const std::string_view type = type_by_signature(bytes); !type.empty()) {
        return type;
    }
    const bool marked = take_bom(bytes).has_value();
    for (const Format& format : all_formats()) {
        if (format.recognises != nullptr && format.recognises(bytes)) {
            return format.type;
        }
    }
    const std::string_view start = bytes.substr(0, sniffed_bytes);
    const auto is_control = [](char c) { return static_cast<unsigned char>(c) < 7; };
    return !marked && std::ranges::any_of(start, is_control) ? media::binary : media::plain;
}

std::string_view type_behind(std::string_view type, std::string_view bytes) {
    if (!format_of(type).often_disguises_text) {
        return {};
    }
    const std::optional<Charset> marked = take_bom(bytes);
    const std::string start =
        decode(bytes.substr(0, sniffed_bytes), marked.value_or(utf8_charset)).text;
    if (starts_with_nocase(trim(start), "MIME-Version:")) {
        return media::saved_page;
    }
    if (!trim(start).starts_with('<')) {
        return {};
    }
    return trim(start).starts_with("<?xml") && find_nocase(start, "<html") == start.npos
               ? "application/xml"
               : "text/html";
}

std::string_view second_type(std::string_view name, std::string_view bytes, const Config& config) {
    if (const std::string_view named = type_by_name(name, config); !named.empty()) {
        const std::string_view behind = type_behind(named, bytes);
        return behind.empty() ? named : behind;
    }
    // Many files that are not meant to be read happen to be text, so text alone is not enough.
    const std::string_view type = type_by_content(bytes);
    return type == media::plain || type == "text/html" ? media::binary : type;
}

bool is_maildir_name(std::string_view name) {
    const std::string_view seconds = cut(name, '.').first;
    return seconds.size() == 10 && std::ranges::all_of(seconds, is_digit) &&
           std::ranges::count(name, '.') > 1;
}

}  // namespace ds
