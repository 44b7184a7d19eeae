#include "serve/page/facets.hpp"

#include "serve/page/labels.hpp"

namespace ds {
namespace {

constexpr size_t values_shown_at_first = 8;
constexpr size_t most_shown_values = 500;

// Returns the values that the facet's parameter can take. Media types are joined into their kinds.
std::vector<FacetCount> choices_of(const Tally& tally, Facet facet) {
    std::vector<FacetCount> counts;
    for (const auto& [value, count] : tally[facet]) {
        const std::string_view name =
            facet == Facet::type ? document_kind_names[kind_of_type(value)] : value;
        const auto known = facet == Facet::type
                               ? std::ranges::find(counts, name, &FacetCount::value)
                               : counts.end();
        (known == counts.end() ? counts.emplace_back(FacetCount{std::string(name), 0}) : *known)
            .count += count;
    }
    std::ranges::stable_sort(counts, std::greater(), &FacetCount::count);
    counts.resize(std::min(counts.size(), most_shown_values));
    if (const uint64_t unknown = tally.unknown.at(static_cast<size_t>(facet)); unknown > 0) {
        counts.push_back({std::string(unknown_value), unknown});
    }
    return counts;
}

std::vector<std::string> labels_of(std::span<const FacetCount> counts, Facet facet,
                                   const Phrasebook& words) {
    std::vector<std::string> values;
    std::ranges::transform(counts, std::back_inserter(values), &FacetCount::value);
    std::vector<std::string> labels =
        facet == Facet::source ? source_labels(values, words) : values;
    for (size_t i = 0; i < values.size(); ++i) {
        if (facet != Facet::source || values[i] == unknown_value) {
            labels[i] = facet_label(facet, values[i], words);
        }
    }
    return labels;
}

// A facet is shown if it has at least two values, or if the visitor has chosen one.
bool add_facet(const PageContext& context, const Tally& tally, Facet facet, Variables page) {
    const std::string_view name = facet_names[facet];
    const std::string chosen(context.parameters[name]);
    std::vector<FacetCount> counts = choices_of(tally, facet);
    if (!chosen.empty()) {
        counts = {{chosen, tally.total}};
    } else if (counts.size() < 2) {
        return false;
    }
    const std::vector<std::string> labels = labels_of(counts, facet, context.words);
    const bool has_more = counts.size() > values_shown_at_first + 1;

    Variables shown = page.add_item("facets");
    shown.text("heading", context.words[std::string("facet.").append(name)]);
    for (size_t i = 0; i < counts.size(); ++i) {
        shown.add_item("values")
            .text("label", labels[i])
            .number("count", counts[i].count)
            .flag("chosen", !chosen.empty())
            .flag("starts_more", has_more && i == values_shown_at_first)
            .text("href",
                  context.parameters.with(name, chosen.empty() ? counts[i].value : "").link());
    }
    shown.flag("has_more", has_more);
    return true;
}

void add_dates(const PageContext& context, Variables page) {
    const Parameters& parameters = context.parameters;
    const Parameters undated = parameters.with("age", "").with("after", "").with("before", "");
    for (const auto& [age, length] : ages) {
        const bool is_chosen = parameters["age"] == age;
        page.add_item("ages")
            .text("label", context.words[std::string("age.").append(age)])
            .text("href", undated.with("age", is_chosen ? "" : age).link())
            .flag("chosen", is_chosen);
    }
    page.text("after", parameters["after"]).text("before", parameters["before"]);
    add_hidden(context,
               {"q", "domain", "in", "any", "loose", "sort", "site", "type", "lang", "source", "n",
                "wf", "weight", "prefer-lang"},
               "kept_by_dates", page);
}

}  // namespace

void add_facets(const PageContext& context, const Tally& tally, Variables page) {
    bool has_facets = false;
    for (const Facet facet : {Facet::type, Facet::lang, Facet::site, Facet::source}) {
        has_facets = add_facet(context, tally, facet, page) || has_facets;
    }
    page.flag("has_facets", has_facets).flag("has_filters", true);
    add_dates(context, page);
}

std::string filter_label(const PageContext& context, const SearchFilter& filter) {
    const Phrasebook& words = context.words;
    if (const auto facet = facet_names.find(filter.parameter)) {
        return fmt::format("{}: {}", words[std::string("facet.").append(filter.parameter)],
                           facet_label(*facet, filter.value, words));
    }
    if (filter.parameter == "in") {
        const std::string label = section_label(lowered(filter.value), words);
        return fmt::format("{}: {}", words["facet.in"], label.empty() ? filter.value : label);
    }
    if (filter.parameter == "age") {
        return std::string(words["age." + filter.value]);
    }
    if (filter.parameter == "q") {
        return filter.value;
    }
    const auto time = parse_rfc3339(filter.value);
    return fmt::format("{}: {}", words[filter.parameter], time ? words.day(*time) : filter.value);
}

void add_chosen(const PageContext& context, Variables page) {
    bool has_any = false;
    const auto add = [&](std::string_view label, const Parameters& without) {
        page.add_item("filters").text("label", label).text("href", without.link());
        has_any = true;
    };
    for (const SearchFilter& filter : chosen_filters(context.parameters)) {
        add(filter_label(context, filter), filter.without);
    }
    if (const std::string order = lowered(context.parameters["sort"]);
        is_one_of(order, {"date", "oldest"})) {
        add(context.words["order." + order], context.parameters.with("sort", ""));
    }
    page.flag("has_chosen", has_any);
}

}  // namespace ds
