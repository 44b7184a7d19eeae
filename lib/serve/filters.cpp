#include "serve/filters.hpp"

namespace ds {
namespace {

constexpr auto filter_parameters = std::to_array<std::string_view>(
    {"in", "type", "lang", "site", "source", "age", "after", "before"});
constexpr size_t most_typed_filters = 8;

// Returns the words of the query that are outside quotes.
std::vector<std::string_view> unquoted_words(std::string_view query) {
    std::vector<std::string_view> words;
    bool is_quoted = false;
    for (const std::string_view word : split(query, " ")) {
        if (!is_quoted && !contains(word, "\"")) {
            words.push_back(word);
        }
        is_quoted = is_quoted != (std::ranges::count(word, '"') % 2 == 1);
    }
    return words;
}

Parameters without_word(const Parameters& parameters, std::string_view word) {
    const std::string padded = fmt::format(" {} ", parameters["q"]);
    return parameters.with("q", trim(replaced(padded, fmt::format(" {} ", word), " ")));
}

}  // namespace

std::vector<SearchFilter> chosen_filters(const Parameters& parameters) {
    std::vector<SearchFilter> filters;
    for (const std::string_view name : filter_parameters) {
        if (!parameters[name].empty()) {
            filters.push_back({name, std::string(parameters[name]), parameters.with(name, "")});
        }
    }
    return filters;
}

std::optional<HiddenMatches> hidden_matches(const Results& results, const Parameters& parameters,
                                            const SearchOptions& defaults) {
    const bool is_corrected = !results.loosening.corrected.empty();
    if (results.tally.total > 0 && !is_corrected) {
        return std::nullopt;
    }
    std::vector<SearchFilter> filters = chosen_filters(parameters);
    HiddenMatches hidden{{}, parameters};
    for (const SearchFilter& filter : filters) {
        hidden.unfiltered = hidden.unfiltered.with(filter.parameter, "");
    }
    for (const std::string_view word : unquoted_words(parameters["q"])) {
        const auto [name, value] = cut(word, ':');
        if (filters.size() < most_typed_filters && parse_limit(lowered(name), value)) {
            filters.push_back({"q", std::string(word), without_word(parameters, word)});
            hidden.unfiltered = without_word(hidden.unfiltered, word);
        }
    }

    const auto count = [&](const Parameters& other) {
        Answers answers(*results.collection, other["q"], options_from(other, defaults));
        return results.tally.total > 0 && !answers.loosening().corrected.empty() ? 0
                                                                                 : answers.count();
    };
    if (filters.empty() || hidden.unfiltered["q"].empty() || count(hidden.unfiltered) == 0) {
        return std::nullopt;
    }
    for (SearchFilter& filter : filters) {
        if (const uint64_t hits = count(filter.without); hits > 0) {
            hidden.by_filter.emplace_back(std::move(filter), hits);
        }
    }
    return hidden;
}

std::string_view unread_date(std::string_view query) {
    for (const std::string_view word : unquoted_words(query)) {
        const auto [typed, value] = cut(word, ':');
        if (const std::string name = lowered(typed);
            is_one_of(name, {"after", "before", "date"}) && !value.empty() &&
            !value.starts_with('(') && !parse_limit(name, value.substr(0, value.find(')')))) {
            return word;
        }
    }
    return {};
}

}  // namespace ds
