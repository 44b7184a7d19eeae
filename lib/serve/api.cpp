#include "serve/api.hpp"

#include "base/scan.hpp"
#include "base/utf8.hpp"
#include "search/hit_format.hpp"

namespace ds {

std::string results_json(std::string_view query, const SearchOptions& options,
                         const Results& results) {
    constexpr size_t most_facet_values = 100;
    std::string out;
    JsonWriter json(out);
    json.begin_object().member("query", query).member("total", results.tally.total);
    json.member("offset", options.offset).optional("did_you_mean", results.did_you_mean);
    json.optional("warning", results.collection->engine().flaw());
    if (options.loose) {
        results.loosening.write(json.key("loose"), results.some_lack_words);
    }

    json.key("hits").begin_array();
    for (const Hit& hit : results.hits) {
        write_hit(
            hit,
            {.explain = options.explain, .loose = options.loose, .passages = options.passages > 0},
            json);
    }
    json.end_array().key("facets").begin_object();
    for (const Facet facet : all_facets) {
        json.key(facet_names[facet]).begin_array();
        const std::span counts(results.tally[facet]);
        for (const FacetCount& entry : counts.first(std::min(counts.size(), most_facet_values))) {
            json.begin_object()
                .member("value", entry.value)
                .member("count", entry.count)
                .end_object();
        }
        json.end_array();
    }
    json.end_object().end_object();
    return out + '\n';
}

std::string error_json(std::string_view message) {
    std::string out;
    JsonWriter(out).begin_object().member("error", message).end_object();
    return out + '\n';
}

std::string completions_json(std::string_view query, std::span<const std::string> completions) {
    std::string out;
    JsonWriter json(out);
    json.begin_array().value(query).begin_array();
    for (const std::string& completion : completions) {
        json.value(completion);
    }
    json.end_array().end_array();
    return out + '\n';
}

std::string opensearch_description(std::string_view title, std::string_view root,
                                   std::string_view more_parameters) {
    constexpr size_t longest_short_name = 16;
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{0}</ShortName>
  <Description>{1}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" template="{2}?q={{searchTerms}}{3}"/>
  <Url type="application/json" template="{2}api/search?q={{searchTerms}}{3}"/>
  <Url type="application/x-suggestions+json" template="{2}api/suggest?q={{searchTerms}}{3}"/>
</OpenSearchDescription>
)",
                       escaped_markup(utf8_prefix(title, longest_short_name)),
                       escaped_markup(title), escaped_markup(root),
                       escaped_markup(more_parameters));
}

std::string escaped_markup(std::string_view text) {
    const bool is_plain = std::ranges::all_of(text, [](char c) { return c >= ' ' && c < '\x7F'; });
    const std::string cleaned = is_plain ? "" : printable(text);
    std::string_view rest = is_plain ? text : cleaned;
    std::string out;
    for (size_t at = 0; (at = find_any<'&', '<', '>', '"', '\''>(rest, 0)) < rest.size();
         rest.remove_prefix(at + 1)) {
        out.append(rest, 0, at).append("&#").append(std::to_string(rest[at])) += ';';
    }
    return out.append(rest);
}

}  // namespace ds
