// Decides whether a link may be followed from the page that has it. Pages are not trusted.
#pragma once

#include "scope/scope.hpp"

namespace ds {

// How a run came to a URL.
struct Trail {
    int64_t depth = 0;
    int64_t chain = 0;    // redirects and sitemap indexes in a row, which are not hops
    int64_t repeats = 0;  // consecutive referrers with the same pattern as the URL
};

constexpr int64_t longest_chain = 20;

struct Referrer {
    std::string_view url;
    PageKind kind = PageKind::ordinary;
    const Source* source = nullptr;
    Trail trail;
};

struct Step {
    Verdict verdict;  // Disallow if the link is refused
    Trail trail;
    PageKind kind = PageKind::ordinary;  // of the target
    std::string trap;                    // the URL pattern, if the link is refused as a trap
};

// Redirects, and the links from robots.txt and indexes to sitemaps, do not count towards MaxHops.
bool is_hop(LinkRel rel, PageKind referrer);

// Applies ReverseAlias until nothing changes.
std::string reverse_aliased(std::string url, const Config& config);

// ReverseAlias has already been applied to `url`.
Step judge_link(const Scope& scope, const Referrer& from, std::string_view url, LinkRel rel);

}  // namespace ds
