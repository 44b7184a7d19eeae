#include "extract/http_headers.hpp"

#include "base/utf8.hpp"
#include "extract/html/head.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t longest_language = 35;

struct HeaderLink {
    std::string_view target;
    StringMap<std::string> parameters;  // by lower-case name; the first of a name wins
};

// Removes and returns the text up to the first separator outside quotes. The quotes are dropped.
std::string take_until(std::string_view& rest, std::string_view separators) {
    std::string text;
    bool quoted = false;
    for (; !rest.empty() && (quoted || !contains(separators, rest.substr(0, 1)));
         rest.remove_prefix(1)) {
        if (rest.front() == '"') {
            quoted = !quoted;
            continue;
        }
        rest.remove_prefix(quoted && rest.front() == '\\' && rest.size() > 1 ? 1 : 0);
        text += rest.front();
    }
    return text;
}

// Removes and returns the first link of a value such as: </a,b>; rel="canonical", <c>; rel=next
std::optional<HeaderLink> take_link(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(", \t"), rest.size()));
    if (!rest.starts_with('<') || !contains(rest, ">")) {
        return std::nullopt;
    }
    HeaderLink link;
    std::tie(link.target, rest) = cut(rest.substr(1), '>');
    take_until(rest, ";,");
    while (rest.starts_with(';')) {
        rest.remove_prefix(1);
        const std::string parameter = take_until(rest, ";,");
        const auto [name, value] = cut(parameter, '=');
        link.parameters.try_emplace(lowered(trim(name)), trim(value));
    }
    return link;
}

void add_link_header(std::string_view value, std::vector<RawLink>& links) {
    while (std::optional<HeaderLink> link = take_link(value)) {
        StringMap<std::string>& parameters = link->parameters;
        const bool translated = parameters.contains("hreflang");
        const auto relation =
            html::followed_relation(parameters["rel"], parameters["type"], translated);
        // A link with an anchor parameter is about another resource.
        if (relation && parameters["anchor"].empty()) {
            links.push_back({std::string(link->target), *relation});
        }
    }
}

}  // namespace

std::vector<RawLink> links_in_headers(const Record& record) {
    std::vector<RawLink> links;
    if (const Field* header = find_field(record.headers, "link")) {
        for (const std::string& value : header->values) {
            add_link_header(value, links);
        }
    }
    if (auto link = html::refresh_link(trim(first_value(record.headers, "refresh")))) {
        // A download with a Refresh header is not a redirect, and remains a document.
        if (!record.type.starts_with("text/") && !contains(record.type, "html")) {
            link->rel = LinkRel::refresh;
        }
        links.push_back(std::move(*link));
    }

    const std::optional<Url> base = links.empty() ? std::nullopt : parse_url(record.url);
    for (RawLink& link : links) {
        link.href = normalise(link.href, base ? &*base : nullptr).value_or("");
    }
    std::erase_if(links, [](const RawLink& link) { return link.href.empty(); });
    return links;
}

std::string download_name(const Record& record) {
    constexpr size_t longest_name = 1000;
    std::string name;
    for (std::string_view rest = first_value(record.headers, "content-disposition"); !rest.empty();
         rest.remove_prefix(rest.empty() ? 0 : 1)) {
        const std::string parameter = take_until(rest, ";");
        const auto [key, value] = cut(parameter, '=');
        if (equals_nocase(trim(key), "filename*")) {
            const auto [label, tagged] = cut(trim(value), '\'');
            name = decode(percent_decoded(cut(tagged, '\'').second),
                          find_charset(label).value_or(utf8_charset))
                       .text;
            break;
        }
        if (equals_nocase(trim(key), "filename")) {
            name = valid_utf8(percent_decoded(trim(value)));
        }
    }
    return std::string(
        utf8_prefix(std::string_view(name).substr(name.find_last_of("/\\") + 1), longest_name));
}

std::string language_in_headers(const Record& record) {
    const std::string_view tag =
        trim(cut(first_value(record.headers, "content-language"), ',').first);
    const bool well_formed = tag.size() <= longest_language && std::ranges::all_of(tag, [](char c) {
                                 return is_alnum(c) || c == '-' || c == '_';
                             });
    return well_formed ? std::string(tag) : "";
}

}  // namespace ds
