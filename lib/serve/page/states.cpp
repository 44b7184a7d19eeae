#include "serve/page/states.hpp"

#include "serve/page/facets.hpp"
#include "serve/page/hits.hpp"
#include "serve/page/labels.hpp"

namespace ds {
namespace {

constexpr size_t shown_sections = 20;

std::string quoted_list(std::span<const std::string> words) {
    std::vector<std::string> all;
    for (const std::string& word : words) {
        all.push_back(word.starts_with('"') ? word : '"' + word + '"');
    }
    return join(all, ", ");
}

void add_sections(const PageContext& context, const Engine* engine, Variables page) {
    struct Entry {
        std::string_view name;
        uint64_t docs;
    };
    std::vector<Entry> sections;
    if (engine != nullptr) {
        engine->each_section([&](std::string_view name, uint64_t docs) {
            if (!section_label(name, context.words).empty()) {
                sections.insert(
                    std::ranges::upper_bound(sections, docs, std::greater(), &Entry::docs),
                    {name, docs});
                sections.resize(std::min(sections.size(), shown_sections));
            }
        });
    }
    const std::string chosen = lowered(context.parameters["in"]);
    if (!chosen.empty() && std::ranges::count(sections, chosen, &Entry::name) == 0) {
        sections.push_back({chosen, 0});
    }
    add_choice(page, "sections", "", context.words["everywhere"], chosen);
    for (const auto& [name, docs] : sections) {
        const std::string label = section_label(name, context.words);
        add_choice(page, "sections", name, label.empty() ? name : label, chosen);
    }
}

// Returns the statements without their links.
std::vector<std::string> add_statements(const PageContext& context, const Results& results,
                                        Variables page) {
    const Phrasebook& words = context.words;
    const Loosening& done = results.loosening;
    const std::string strict = context.parameters.with("loose", "0").link();
    const std::string unexcluded = context.parameters.with("q", done.unexcluded).link();
    std::vector<std::string> texts;
    bool offers_strict = false;
    const auto state = [&](bool applies, std::string_view key, std::string_view value) {
        if (!applies) {
            return;
        }
        const bool is_exclusion = key == "did.excluded";
        const bool has_link = is_exclusion || !std::exchange(offers_strict, true);
        page.add_item("statements")
            .text("text", texts.emplace_back(words.filled(key, value)))
            .text("href", !has_link      ? ""
                          : is_exclusion ? unexcluded
                                         : strict)
            .text("label", key == "did.corrected"
                               ? words.filled("instead", context.parameters["q"])
                               : std::string(words[is_exclusion ? "unexclude" : "strict"]));
    };
    state(!done.corrected.empty(), "did.corrected", done.corrected);
    state(!done.starts.empty(), "did.starts", quoted_list(done.starts));
    state(!done.ends.empty(), "did.ends", quoted_list(done.ends));
    state(done.lacks_words || results.some_lack_words,
          done.lacks_words ? "did.all_lack" : "did.some_lack", "");
    state(done.margins, "did.margins", "");
    state(done.by_meaning, "did.meaning", "");
    state(!done.excluded.empty(), "did.excluded", quoted_list(done.excluded));

    page.flag("has_statements", !texts.empty()).text("strict_href", offers_strict ? strict : "");
    page.text("unexcluded_href", done.unexcluded.empty() ? "" : unexcluded);
    return texts;
}

void add_ways_out(const PageContext& context, const SearchOutcome& outcome, Variables page) {
    const Parameters& now = context.parameters;
    const SearchOptions& options = outcome.options;
    if (const auto& hidden = outcome.hidden) {
        for (const auto& [filter, count] : hidden->by_filter) {
            page.add_item("hiding_filters")
                .text("label", context.words.filled("drop", filter_label(context, filter)))
                .text("count", context.words.counted("results", count))
                .text("href", filter.without.link());
        }
        page.flag("is_filtered", true).text("unlimited_href", hidden->unfiltered.link());
        page.flag("needs_unlimited", hidden->by_filter.empty());
        return;
    }
    const std::string other = outcome.results.did_you_mean.value_or("");
    page.text("did_you_mean", other).text("did_you_mean_href", now.with("q", other).link());
    page.text("loose_href", options.loose ? "" : now.with("loose", "").link());
    page.text("any_href", contains(trim(now["q"]), " ") && !options.any && !options.loose
                              ? now.with("any", "1").link()
                              : "");
}

}  // namespace

void add_search_form(const PageContext& context, const Engine* engine, Variables page) {
    add_sections(context, engine, page);
    if (engine != nullptr) {
        const std::string documents = context.words.counted("documents", engine->doc_count());
        page.text("documents", documents)
            .text("invitation", context.words.filled("invitation", documents));
        add_hidden(context,
                   {"type", "lang", "site", "source", "age", "after", "before", "sort", "n", "wf",
                    "weight", "prefer-lang"},
                   "kept", page);
        add_chosen(context, page);
    }
}

void add_search_results(const PageContext& context, const SearchOutcome& outcome,
                        bool shows_statements, Variables page) {
    const auto& [options, results, hidden] = outcome;
    add_range(context,
              {hidden ? 0 : results.tally.total, options.offset, options.count, deepest_offset},
              page);
    add_ways_out(context, outcome, page);
    std::vector<std::string> warnings{results.collection->engine().flaw()};
    if (!hidden) {
        add_hits(context, results, options.offset, page);
        add_facets(context, results.tally, page);
        add_orders(context, {"score", "date"}, page);
        const std::vector<std::string> statements = add_statements(context, results, page);
        warnings.insert(warnings.end(), shows_statements ? statements.end() : statements.begin(),
                        statements.end());
    }
    warnings.emplace_back(results.loosening.meaning_trouble.empty() ? ""
                                                                    : context.words["no_meaning"]);
    const std::string_view date = unread_date(context.parameters["q"]);
    const std::string hint = date.empty() ? "" : context.words.filled("bad_date", date);
    warnings.push_back(shows_statements ? "" : hint);
    std::erase(warnings, "");
    page.text("warning", join(warnings, "; ")).text("hint", hint);
}

void add_files_form(const PageContext& context, Variables page) {
    const Parameters& parameters = context.parameters;
    for (const std::string_view match : {"sub", "subcase", "exact", "regex"}) {
        add_choice(page, "sections", match, context.words[std::string("match.").append(match)],
                   parameters[parameters["type"].empty() ? "in" : "type"]);
    }
    add_hidden(context, {"sort", "n", "match_domain", "match_path"}, "kept", page);
    page.text("documents", context.words["tab.files"])
        .text("invitation", context.words["files.invitation"]);
}

void add_file_results(const PageContext& context, const FileResults& results, size_t queue_position,
                      Variables page) {
    if (!results.has_sites()) {
        page.text("hint", context.words["files.none"]).flag("no_listings", true);
        return;
    }
    if (trim(context.parameters["q"]).empty()) {
        page.flag("blank", true);
        return;
    }
    add_range(context, {results.total, results.offset, results.page_size, deepest_name_offset},
              page);
    if (queue_position > 0) {
        page.text("summary",
                  replaced(context.words.filled("files.waited",
                                                context.words.counted("results", results.total)),
                           "{position}", std::to_string(queue_position)));
    }
    add_orders(context, {"none", "filename", "size", "time"}, page);
    add_name_hits(context, results, page);
}

}  // namespace ds
