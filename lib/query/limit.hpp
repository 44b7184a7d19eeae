// Conditions on where a document is from and what it is, as opposed to what it says.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "base/time.hpp"

namespace ds {

// What documents are labelled with, and counted by.
enum class Facet { site, type, lang, source };
inline constexpr auto facet_names = names_for<Facet>("site", "type", "lang", "source");
constexpr std::array all_facets{Facet::site, Facet::type, Facet::lang, Facet::source};
constexpr size_t facet_count = all_facets.size();

struct Limit {
    enum class Kind {
        label,
        url,   // starts with one of `values`
        page,  // is the URL that was typed, which puts it first
        date,
    };

    Kind kind = Kind::label;
    Facet facet = Facet::site;
    std::vector<std::string> values;
    bool exact = false;  // the label is the value itself, as when a facet is chosen
    Time from = Time::min();
    Time until = Time::max();  // not included

    bool admits_label(std::string_view label) const;

    // type:docx also means any URL that ends in .docx. Empty for other limits.
    std::string extension() const;
};

// The values of all limits that admit this label, which they refer to.
std::vector<std::string_view> values_admitting(Facet facet, std::string_view label);

// The words before a colon that start a limit.
inline constexpr auto limit_names = std::to_array<std::string_view>(
    {"site", "type", "lang", "source", "url", "after", "before", "date"});

// Nothing if the name is none of those, or if the value makes no sense for it.
std::optional<Limit> parse_limit(std::string_view name, std::string_view value);

// The host and port of a normalised URL; empty if it is not on a network.
std::string_view site_of(std::string_view url);

}  // namespace ds
