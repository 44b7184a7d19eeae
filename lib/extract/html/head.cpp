#include "extract/html/head.hpp"

#include "text/text_builder.hpp"

namespace ds::html {
namespace {

constexpr size_t longest_meta_name = 100;

// A refresh within this number of seconds is a redirect. A page with a longer delay is meant to be
// read first.
constexpr double longest_redirect_delay = 1;

}  // namespace

std::optional<RawLink> refresh_link(std::string_view value) {
    const size_t delay_end = std::min(value.find_first_of(";, "), value.size());
    const auto delay = to_number<double>(value.substr(0, delay_end));
    std::string_view target =
        value.substr(std::min(value.find_first_not_of(";, ", delay_end), value.size()));

    if (starts_with_nocase(target, "url") && trim(target.substr(3)).starts_with('=')) {
        target = trim(cut(target, '=').second);
    }
    if (target.starts_with('\'') || target.starts_with('"')) {
        target = cut(target.substr(1), target.front()).first;
    }
    if (!delay || target.empty()) {
        return std::nullopt;
    }
    return RawLink{std::string(target),
                   *delay <= longest_redirect_delay ? LinkRel::redirect : LinkRel::refresh};
}

std::optional<LinkRel> followed_relation(std::string_view relations, std::string_view type,
                                         bool translated) {
    const std::string names = lowered(relations);
    const bool is_feed = contains(lowered(type), "rss") || contains(lowered(type), "atom");
    for (const std::string_view relation : split(names, " \t\n\f")) {
        for (const LinkRel known :
             {LinkRel::canonical, LinkRel::sitemap, LinkRel::next, LinkRel::prev}) {
            if (relation == link_rel_names[known]) {
                return known;
            }
        }
        if (relation == "alternate" && (is_feed || translated)) {
            return is_feed ? LinkRel::feed : LinkRel::alternate;
        }
    }
    return std::nullopt;
}

void read_meta_element(const Tokenizer& tag, Content& content) {
    std::string value = collapse_spaces(tag.attribute("content").value_or(""));
    if (value.empty()) {
        return;
    }

    const std::string header = lowered(trim(tag.attribute("http-equiv").value_or("")));
    if (auto link = header == "refresh" ? refresh_link(value) : std::nullopt) {
        content.links.push_back(std::move(*link));
    } else if (header == "content-language" && content.lang.empty()) {
        content.lang = cut(value, ',').first;
    }

    const std::string name = lowered(
        collapse_spaces(tag.attribute("name").value_or(tag.attribute("property").value_or(""))));
    const std::string section = "meta." + name;
    const bool has_room = content.fields.size() < most_meta_names || name == "robots" ||
                          find_field(content.fields, section) != nullptr;
    if (!name.empty() && name.size() <= longest_meta_name && has_room) {
        add_value(content.fields, section, std::move(value));
    }
}

void read_link_element(const Tokenizer& tag, Content& content) {
    const auto href = tag.attribute("href");
    const auto relation =
        followed_relation(tag.attribute("rel").value_or(""), tag.attribute("type").value_or(""),
                          tag.find("hreflang") != nullptr);
    if (href && relation) {
        content.links.push_back({*href, *relation});
    }
}

}  // namespace ds::html
