// Defines the two meanings of the key "rel": how a link relates to the page that has it, and what
// kind of page a record is about.
#pragma once

#include <cstdint>

#include "base/names.hpp"

namespace ds {

enum class LinkRel : uint8_t {
    plain,
    alternate,  // a translation
    canonical,
    entry,  // an entry of a folder
    feed,
    listed,  // a page in a sitemap
    next,
    nofollow,
    parent,  // the news article that this one answers
    part,    // a record that was made from this page's record
    prev,
    redirect,
    refresh,  // a refresh that is too slow to count as a redirect
    sitemap,
    tool,   // a function of the site, which ds never follows
    other,  // a word that ds does not know, which it treats as a plain link
};
inline constexpr auto link_rel_names =
    names_for<LinkRel>("", "alternate", "canonical", "entry", "feed", "listed", "next", "nofollow",
                       "parent", "part", "prev", "redirect", "refresh", "sitemap", "tool");

// Why a URL is fetched. The ledger stores these numbers.
enum class PageKind : uint8_t {
    ordinary,
    entry,       // a folder lists it
    listed,      // a sitemap lists it
    redirected,  // a redirect leads to it
    part,        // it was made from another URL's record, and is never fetched by itself
    robots,
    sitemap,
    changed,  // a bridge's feed reports a change to it
    control,  // the run only compares its answer with other pages, and does not store it
};
inline constexpr auto page_kind_names = names_for<PageKind>(
    "", "entry", "listed", "redirect", "part", "robots", "sitemap", "changed", "control");

// A guide is read for the URLs that it names, and is never a document.
constexpr bool is_guide(PageKind kind) {
    return kind == PageKind::robots || kind == PageKind::sitemap;
}

}  // namespace ds
