#include "serve/inquiry.hpp"

#include "base/utf8.hpp"
#include "text/language.hpp"
#include "url/percent.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

constexpr auto parameter_names = std::to_array<std::string_view>(
    {"q",        "domain",      "in",   "any",    "sort",   "site",         "type",       "lang",
     "source",   "n",           "page", "offset", "wf",     "weight",       "explain",    "loose",
     "passages", "prefer-lang", "age",  "after",  "before", "match_domain", "match_path", "url"});

constexpr size_t longest_weights = 1024;

size_t number_from(const Parameters& parameters, std::string_view name, size_t least, size_t most,
                   size_t otherwise) {
    const auto number = parameters[name].empty() ? otherwise : to_number<size_t>(parameters[name]);
    if (!number || *number < least || *number > most) {
        fail("{} must be a whole number from {} to {}", name, least, most);
    }
    return *number;
}

bool flag_from(const Parameters& parameters, std::string_view name) {
    return !is_one_of(parameters[name], {"", "0", "false", "no"});
}

std::vector<Limit> limits_from(const Parameters& parameters) {
    std::vector<Limit> limits;
    for (const Facet facet : all_facets) {
        if (const std::string_view value = parameters[facet_names[facet]]; !value.empty()) {
            limits.push_back({.facet = facet,
                              .values = {std::string(value == unknown_value ? "" : value)},
                              .exact = true});
        }
    }
    for (const std::string_view name : {"after", "before"}) {
        if (const auto limit = parse_limit(name, trim(parameters[name]))) {
            limits.push_back(*limit);
        } else if (!parameters[name].empty()) {
            fail("{} must be a date such as 2023-03-15", name);
        }
    }
    const auto* age =
        std::ranges::find_if(ages, [&](const auto& one) { return one.first == parameters["age"]; });
    if (age != ages.end()) {
        limits.push_back({.kind = Limit::Kind::date, .from = now() - age->second});
    } else if (!parameters["age"].empty()) {
        fail("age must be day, week, month or year");
    }
    return limits;
}

SearchOptions read_options(const Parameters& parameters, const SearchOptions& defaults) {
    const auto order =
        parameters["sort"].empty() ? Order::score : order_names.find(parameters["sort"]);
    if (!order) {
        fail("sort must be score, date or oldest");
    }
    SearchOptions options{

        .any = flag_from(parameters, "any"),
        .section = lowered(parameters["in"]),
        .weights = defaults.weights,
        .order = *order,
        .explain = flag_from(parameters, "explain"),
        .passages = number_from(parameters, "passages", 0, most_passages, 0),
        .loose = parameters["loose"].empty() ? defaults.loose : flag_from(parameters, "loose"),
        .languages = parameters["prefer-lang"].empty()
                         ? defaults.languages
                         : preferred_languages(parameters["prefer-lang"])};
    std::tie(options.count, options.offset) = page_from(parameters, options.count, deepest_offset);
    options.kind_names = defaults.kind_names;
    options.meanings = defaults.meanings;
    options.limits = limits_from(parameters);

    if (parameters["wf"].size() + parameters["weight"].size() > longest_weights) {
        fail("the weights are longer than {} bytes", longest_weights);
    }
    if (!parameters["wf"].empty()) {
        options.weights.set_wf(parameters["wf"]);
    }
    options.weights.set(parameters["weight"]);
    return options;
}

}  // namespace

Parameters::Parameters(const WebRequest& request) {
    for (const std::string_view name : parameter_names) {
        if (const std::string value = request.parameter(name); !value.empty()) {
            values_[name] = valid_utf8(value);
        }
    }
}

std::string_view Parameters::operator[](std::string_view name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? std::string_view() : found->second;
}

Parameters Parameters::with(std::string_view name, std::string_view value) const {
    Parameters changed = *this;
    for (const std::string_view gone :
         std::initializer_list<std::string_view>{"page", "offset", name}) {
        changed.values_.erase(gone);
    }
    if (!value.empty()) {
        changed.values_[name] = value;
    }
    return changed;
}

Parameters Parameters::only(std::initializer_list<std::string_view> names) const {
    Parameters fewer = *this;
    std::erase_if(fewer.values_, [&](const auto& entry) { return !is_one_of(entry.first, names); });
    return fewer;
}

std::string Parameters::link() const {
    constexpr EncodeSet value_set(" \"#<>'&+=%;`\\");
    std::string text;
    for (const std::string_view name : parameter_names) {
        if (const std::string_view value = (*this)[name]; !value.empty()) {
            text += fmt::format("{}{}={}", text.empty() ? '?' : '&', name,
                                percent_encoded(value, value_set));
        }
    }
    return text.empty() ? "?" : text;
}

std::pair<size_t, size_t> page_from(const Parameters& parameters, size_t usual_count,
                                    size_t deepest) {
    return as_bad_request([&] {
        const size_t count = number_from(parameters, "n", 1, most_hits_a_page, usual_count);
        const size_t page = number_from(parameters, "page", 1, deepest / count + 1, 1);
        return std::pair(count, number_from(parameters, "offset", 0, deepest, (page - 1) * count));
    });
}

SearchOptions options_from(const Parameters& parameters, const SearchOptions& defaults) {
    return as_bad_request([&] { return read_options(parameters, defaults); });
}

Results search(std::shared_ptr<const Collection> collection, std::string_view query,
               const SearchOptions& options) {
    Answers answers(*collection, query, options);
    Results results{.tally = answers.tally()};
    if (results.tally.total == 0) {
        results.did_you_mean = answers.did_you_mean();
    }
    answers.each_hit([&](Hit& hit) {
        if (!traits_of(hit.url).is_network) {
            hit.link.clear();
            std::ranges::for_each(hit.passages, [](BestPassage& one) { one.link.clear(); });
        }

        results.hits.push_back(std::move(hit));
    });
    results.loosening = answers.loosening();
    results.some_lack_words = answers.some_lack_words();
    results.collection = std::move(collection);
    return results;
}

}  // namespace ds
