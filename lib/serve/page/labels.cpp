#include "serve/page/labels.hpp"

#include "base/utf8.hpp"
#include "serve/inquiry.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// Returns the host, if there is one, and then the folders and the name.
std::vector<std::string> steps_of(std::string_view url, const Phrasebook& words) {
    if (scheme_of(url) == Scheme::other) {
        return {std::string(url)};
    }
    std::vector<std::string> steps;
    if (traits_of(url).has_rows) {
        steps.emplace_back(words["database"]);
    }
    for (const std::string_view step : split(cut(url, ':').second, "/")) {
        if (step != "*") {
            steps.push_back(valid_utf8(percent_decoded(step)));
        }
    }
    return steps.empty() ? std::vector{std::string(url)} : steps;
}

}  // namespace

// The columns of a table are the only sections whose names people have chosen.
std::string section_label(std::string_view section, const Phrasebook& words) {
    if (const std::string_view known = words[std::string("section.").append(section)];
        !known.empty()) {
        return std::string(known);
    }
    if (section.empty() || contains(section, ".") ||
        is_one_of(section, {"linktext", "margin", "alt", "ruby", "values", "attributes"})) {
        return {};
    }
    std::string label = replaced(section, "_", " ");
    label.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(label.front())));
    return label;
}

std::vector<std::string> source_labels(std::span<const std::string> sources,
                                       const Phrasebook& words) {
    std::vector<std::vector<std::string>> steps;
    std::ranges::transform(sources, std::back_inserter(steps), [&](const std::string& source) {
        return steps_of(cut(source, '?').first, words);
    });
    std::vector<std::string> labels(sources.size());
    std::vector<size_t> lengths(sources.size(), 1);
    for (bool clashes = true; std::exchange(clashes, false);) {
        StringMap<size_t> uses;
        for (size_t i = 0; i < labels.size(); ++i) {
            ++uses[labels[i] = join(std::span(steps[i]).last(lengths[i]), "/")];
        }
        for (size_t i = 0; i < labels.size(); ++i) {
            if (uses[labels[i]] > 1 && lengths[i] < steps[i].size()) {
                ++lengths[i];
                clashes = true;
            }
        }
    }
    return labels;
}

std::string facet_label(Facet facet, const std::string& value, const Phrasebook& words) {
    if (facet == Facet::type) {
        return std::string(words.kind(kind_named(value).value_or(kind_of_type(value))));
    }
    if (value == unknown_value) {
        return std::string(words[facet == Facet::site ? "no_site" : "unknown"]);
    }
    if (facet == Facet::source) {
        return source_labels({&value, 1}, words).front();
    }
    return facet == Facet::lang ? words.language(value) : value;
}

std::string place_label(std::string_view url, const Phrasebook& words) {
    constexpr size_t longest_place = 200;
    return std::string(utf8_prefix(join(steps_of(url, words), " › "), longest_place));
}

}  // namespace ds
