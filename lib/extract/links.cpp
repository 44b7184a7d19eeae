#include "extract/links.hpp"

#include <fmt/core.h>

#include <memory_resource>

#include "base/scan.hpp"
#include "url/identity.hpp"
#include "url/link_resolver.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// A browser encodes the query of a link in the page's charset, so the server expects that charset.
std::optional<std::string> resolve(std::string_view href, LinkResolver& resolver, Charset charset) {
    const size_t query = href.find('?');
    if (query == std::string_view::npos || find_non_ascii(href, query) == href.size()) {
        return resolver.resolve(href);
    }
    const std::string encoded = encode_for_query(href.substr(query), charset);
    return resolver.resolve(std::string(href.substr(0, query)) +
                            percent_encoded(encoded, query_set));
}

// If a page links to one URL with several relations, the relation with the highest rank wins.
int rank_of(LinkRel relation) {
    if (relation == LinkRel::nofollow) {
        return 0;
    }
    if (relation == LinkRel::canonical || relation == LinkRel::redirect) {
        return 3;
    }
    return relation == LinkRel::plain ? 1 : 2;
}

void combine(Link& link, RawLink& raw) {
    if (rank_of(raw.rel) > rank_of(link.rel)) {
        link.rel = raw.rel;
    }
    if (link.text.empty() || (link.in_margin && !raw.in_margin && !raw.text.empty())) {
        link.text = std::move(raw.text);
        link.in_margin = raw.in_margin;
    }
}

// Makes the links within elements that have an xml:base absolute.
void apply_nested_bases(Content& content, const Url* outermost) {
    struct Scope {
        Url base;
        size_t end_link;
    };
    std::vector<Scope> open;
    auto next = content.nested_bases.begin();
    size_t bytes = 0;
    for (size_t i = 0; i < content.links.size(); ++i) {
        while (!open.empty() && open.back().end_link <= i) {
            open.pop_back();
        }
        for (; next != content.nested_bases.end() && next->first_link == i; ++next) {
            auto base = parse_url(next->href, open.empty() ? outermost : &open.back().base);
            if (base && base->text().size() <= longest_link) {
                open.push_back({std::move(*base), next->end_link});
            }
        }
        std::string& href = content.links[i].href;
        if (!open.empty()) {
            // A link that cannot be resolved gets a scheme that ds cannot fetch, and is dropped
            // later.
            href = normalise(href, &open.back().base).value_or("about:invalid");
            bytes += href.size();
        }
        if (bytes > most_link_bytes) {
            content.warnings.push_back(fmt::format("only the first {} links are kept", i));
            content.links.resize(i);
        }
    }
}

}  // namespace

std::vector<Link> resolve_links(Content& content, std::string_view page_url, Charset charset) {
    std::optional<Url> base = parse_url(page_url);
    if (!content.base.empty() && content.base.size() <= longest_link) {
        if (auto declared = parse_url(content.base, base ? &*base : nullptr)) {
            base = std::move(declared);
        }
    }

    if (!content.nested_bases.empty()) {
        apply_nested_bases(content, base ? &*base : nullptr);
    }

    // The maps point into `links`, so its space is reserved and its elements never move.
    std::vector<Link> links;
    links.reserve(content.links.size());
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::unordered_map<std::string_view, Link*> by_href(content.links.size(), &arena);
    std::pmr::unordered_map<std::string_view, Link*> by_url(content.links.size(), &arena);
    LinkResolver resolver(base ? &*base : nullptr);
    size_t bytes = 0;

    for (RawLink& raw : content.links) {
        const std::string_view href = cut(raw.href, '#').first;
        const auto [known, is_new] = by_href.try_emplace(href, nullptr);
        auto url = is_new ? resolve(href, resolver, charset) : std::nullopt;
        if (url && url->size() <= longest_link && scheme_of(*url) != Scheme::other) {
            bytes += url->size();
            links.push_back({std::move(*url), raw.rel});
            const auto [first, is_first] = by_url.try_emplace(links.back().url, &links.back());
            if (!is_first) {
                links.pop_back();
            }
            known->second = first->second;
        }
        if (known->second != nullptr) {
            combine(*known->second, raw);
        }
        if (bytes > most_link_bytes) {
            content.warnings.push_back(
                fmt::format("only the first {} links are kept", links.size()));
            break;
        }
    }
    return links;
}

}  // namespace ds
