#include "scope/following.hpp"

#include "scope/actions.hpp"
#include "scope/traps.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t most_rewrites = 64;
// If MaxHops cuts off more than this many consecutive pages of one pattern, they are reported as a
// trap.
constexpr int64_t suspect_repeats = 32;

// Only robots.txt and sitemaps can name a sitemap outside the scope.
PageKind kind_of_target(LinkRel rel, PageKind referrer) {
    switch (rel) {
    case LinkRel::redirect:
        return referrer == PageKind::sitemap ? PageKind::sitemap : PageKind::redirected;
    case LinkRel::sitemap:
        return is_guide(referrer) ? PageKind::sitemap : PageKind::ordinary;
    case LinkRel::entry:
        return PageKind::entry;
    case LinkRel::listed:
        return PageKind::listed;
    default:
        return PageKind::ordinary;
    }
}

std::optional<Reason> crossing(const Referrer& from, std::string_view url, const Source* source) {
    if (!traits_of(url).is_network && !traits_of(from.url).is_local) {
        return because(code::scope, "out of scope: a page from the network cannot refer to it");
    }
    const bool from_list = from.source != nullptr && from.source->extent == Extent::urllist;
    if (source != nullptr && source->kind == SourceKind::realm && source->extent == Extent::site &&
        !from_list && origin_of(url) != origin_of(from.url)) {
        return because(code::scope, "out of scope: \"Realm site\" keeps links within one site",
                       source->where.text());
    }
    return std::nullopt;
}

std::string find_trap(std::string_view url, const Trail& trail, const SourceSettings& settings) {
    if (auto growth = find_growth(url)) {
        return std::move(*growth);
    }
    if (trail.repeats > suspect_repeats && static_cast<size_t>(trail.depth) > settings.max_hops) {
        return fmt::format("{}, which goes on beyond {} hops (MaxHops)", url_pattern(url),
                           settings.max_hops);
    }
    return {};
}

}  // namespace

bool is_hop(LinkRel rel, PageKind referrer) {
    return rel != LinkRel::redirect && kind_of_target(rel, referrer) != PageKind::sitemap;
}

std::string reverse_aliased(std::string url, const Config& config) {
    for (size_t round = 0; round < most_rewrites && url.size() <= longest_followed_url; ++round) {
        std::optional<std::string> result;
        for (const Alias& alias : config.reverse_aliases) {
            result = result ? result : alias.from.rewrite(url, alias.to);
        }
        result = result ? normalise(*result) : result;
        if (!result || *result == url) {
            break;
        }
        url = std::move(*result);
    }
    return url;
}

Step judge_link(const Scope& scope, const Referrer& from, std::string_view url, LinkRel rel) {
    const bool hop = is_hop(rel, from.kind);
    Step step{.trail = {from.trail.depth + (hop ? 1 : 0), hop ? 0 : from.trail.chain + 1},
              .kind = kind_of_target(rel, from.kind)};
    step.verdict = scope.judge(url, step.kind);
    if (step.verdict.method == Method::disallow) {
        return step;
    }

    const SourceSettings& settings = scope.config().settings_of(step.verdict.source);
    if (step.kind != PageKind::entry && step.kind != PageKind::listed) {
        step.trail.repeats = url_pattern(url) == url_pattern(from.url) ? from.trail.repeats + 1 : 0;
        step.trap = find_trap(url, step.trail, settings);
    }

    std::optional<Reason> refusal;
    if (auto crossed = crossing(from, url, step.verdict.source)) {
        refusal = std::move(crossed);
    } else if (auto action = action_refusal(url, settings)) {
        refusal = std::move(action);
    } else if (rel == LinkRel::tool) {
        refusal = because(
            code::action,
            "the link leads to a function of the site, such as a history, an editor or a logout, "
            "or to a wiki page that does not exist; if it is a document, name it in a URL line");
    } else if (rel == LinkRel::nofollow && settings.obeys_robots_meta()) {
        refusal = because(code::nofollow, "the link to it says nofollow");
    } else if (!step.trap.empty()) {
        refusal = because(code::trap, "taken for a trap: " + step.trap);
    } else if (static_cast<size_t>(step.trail.depth) > settings.max_hops) {
        refusal = because(code::hops, fmt::format("more than {} from a start URL (MaxHops)",
                                                  counted(settings.max_hops, "hop")));
    } else if (step.trail.chain > longest_chain) {
        refusal =
            because(code::hops, fmt::format("more than {} redirects in a row", longest_chain));
    }
    if (refusal) {
        step.verdict = {step.verdict.source, Method::disallow, std::move(refusal)};
    }
    return step;
}

}  // namespace ds
