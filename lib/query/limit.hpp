// Defines limits: conditions on where a document is from and what it is, rather than on its text.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"
#include "base/time.hpp"

namespace ds {

// The kinds of label that documents have, and by which hits are counted.
enum class Facet { site, type, lang, source };
inline constexpr auto facet_names = names_for<Facet>("site", "type", "lang", "source");
constexpr std::array all_facets{Facet::site, Facet::type, Facet::lang, Facet::source};
constexpr size_t facet_count = all_facets.size();

struct Limit {
    enum class Kind {
        label,
        url,   // the URL starts with one of `values`
        page,  // the URL is the one that was typed, which ranks the document first
        date,
    };

    Kind kind = Kind::label;
    Facet facet = Facet::site;
    std::vector<std::string> values;
    bool exact = false;  // the label must equal one of the values, as when a facet is chosen
    Time from = Time::min();
    Time until = Time::max();  // not included

    bool admits_label(std::string_view label) const;

    // Returns ".docx" for type:docx, which also matches any URL with that ending. Returns an empty
    // string for other limits.
    std::string extension() const;
};

// Returns the values of all limits that admit this label. They are views into `label`.
std::vector<std::string_view> values_admitting(Facet facet, std::string_view label);

// The words before a colon that start a limit.
inline constexpr auto limit_names = std::to_array<std::string_view>(
    {"site", "type", "lang", "source", "url", "after", "before", "date"});

// Returns nothing if `name` is not in limit_names, or if the value is invalid for that name.
std::optional<Limit> parse_limit(std::string_view name, std::string_view value);

// Returns the host and port of a normalised URL, or an empty string if it is not a network URL.
std::string_view site_of(std::string_view url);

}  // namespace ds
