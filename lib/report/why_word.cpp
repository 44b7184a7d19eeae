#include "report/why_word.hpp"

#include <set>

#include "base/compress.hpp"
#include "base/error.hpp"
#include "embed/query_meanings.hpp"
#include "ingest/index_feed.hpp"
#include "ledger/link_text.hpp"
#include "search/opensearch/engine.hpp"
#include "search/service.hpp"
#include "text/aliases.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

constexpr size_t most_shown = 5;
constexpr size_t deepest_rank = 1000;

using Words = std::set<std::string>;

std::string listed(const Words& words) {
    std::vector<std::string> shown(words.begin(), words.end());
    shown.resize(std::min(shown.size(), most_shown));
    return join(shown, ", ");
}

// Where a document has a word.
struct Sightings {
    Words forms;
    Words sections;
    Words unindexed;
    bool in_margin = false;
    Words longer;  // words of which it is only a part

    void add(std::string_view spelling, std::string_view section, bool indexed) {
        if (indexed && section == margin_section) {
            in_margin = true;
            return;
        }
        forms.insert(fold_case(spelling));
        (indexed ? sections : unindexed).emplace(section);
    }
};

Sightings look_for(const std::string& word, const Document& document,
                   const IndexSettings& settings) {
    const Language language =
        settings.stemming ? language_for(language_code_of(document)) : Language::none;
    const Analysis wanted = analyse(word, language);
    Sightings seen;
    Aliases aliases;
    for (const Passage& passage : document.passages) {
        const auto take = [&](std::string_view spelling) {
            const Analysis found = analyse(spelling, language);
            if (found.stem == wanted.stem || found.word == wanted.word) {
                seen.add(spelling, passage.section, settings.number_of(passage.section) != 0U);
            } else if (contains(found.word, wanted.word)) {
                seen.longer.insert(fold_case(spelling));
            }
        };
        for (WordScanner scanner(passage.text); scanner.next();) {
            take(scanner.spelling());
            aliases.each(scanner, [&](std::string_view alias, Span /*span*/) { take(alias); });
        }
    }
    return seen;
}

std::string describe_word(const std::string& word, const Sightings& seen) {
    if (!seen.sections.empty()) {
        return fmt::format("\"{}\" is in {}{}", word, listed(seen.sections),
                           seen.forms == Words{word} ? "" : ", as " + listed(seen.forms));
    }
    if (seen.in_margin) {
        return fmt::format(
            "\"{0}\" is only in the margin, which is the text around the main content; "
            "margin:{0} finds it there, and a Content line can make it main content",
            word);
    }
    if (!seen.unindexed.empty()) {
        return fmt::format(
            "\"{}\" is only in {}, which is not indexed because its Section line has the number 0",
            word, listed(seen.unindexed));
    }
    if (!seen.longer.empty()) {
        return fmt::format("\"{}\" is not in its text as a whole word, only as part of {}", word,
                           listed(seen.longer));
    }
    return fmt::format("\"{}\" is not in its text", word);
}

bool is_match(const Engine& engine, const Query& query, const std::string& url) {
    const Query page{.kind = Query::Kind::limit,
                     .limit = {.kind = Limit::Kind::page, .values = {url}}};
    const SearchOptions options;
    return engine.search({.kind = Query::Kind::all, .children = {query, page}}, options)->count(1) >
           0;
}

// Returns an empty string if the search does not find the page. `has_words` is true if the page
// matches the words, even though it may rank too low to be seen.
std::string describe_rank(Answers& answers, const std::string& url, bool has_words) {
    std::string place = has_words ? fmt::format("below rank {}", deepest_rank) : "";
    std::string role;
    size_t rank = 0;
    answers.each_hit([&](const Hit& hit) {
        ++rank;
        const bool is_copy = std::ranges::count(hit.copies, url) > 0;
        if (is_copy || std::ranges::count(hit.translations, url, &OtherLanguage::url) > 0) {
            role = fmt::format(", as a {} of {}", is_copy ? "copy" : "translation", hit.url);
        } else if (hit.url != url) {
            return;
        }
        role += hit.findings.closest ? ", by its meaning" : "";
        place = fmt::format("at rank {}", rank);
    });
    return place.empty() ? "" : fmt::format("{} of {}{}", place, answers.count(), role);
}

SearchOptions for_ranking() {
    return {.count = deepest_rank, .snippets = false, .titles = false};
}

std::string describe_loose_search(const Collection& collection, MeaningSource* meanings,
                                  const std::string& text, const std::string& url) {
    SearchOptions options = for_ranking();
    options.loose = true;
    options.meanings = meanings;
    Answers answers(collection, text, options);
    const std::string rank =
        describe_rank(answers, url, is_match(collection.engine(), answers.query(), url));
    const std::string steps = join(answers.loosening().statements(false), "; ");
    if (rank.empty()) {
        return answers.loosening().meaning_trouble;
    }
    return fmt::format("a loose search finds it, {}{}", rank,
                       steps.empty() ? "" : " (" + steps + ")");
}

std::string_view what_is_missing(const Page& page) {
    if (page.truncated && (!page.reason || page.reason->code != code::type)) {
        return "the document was cut at MaxDocSize";
    }
    if (page.reason) {
        return "only its name is indexed";
    }
    return contains(page.type, "html") ? "scripts, styles and comments do not count as text" : "";
}

}  // namespace

std::string explain_word(Ledger& ledger, const Store& store, const Config& config, const Page& page,
                         const std::string& query) {
    if (!page.has_document()) {
        return "not found, since the URL has no document in the index";
    }
    if (page.is_hidden()) {
        return "not found, since the document is hidden while it cannot be read";
    }
    if (!page.is_indexed()) {
        return "not found under this URL, since searches show " + page.duplicate_of +
               " in its place";
    }
    const SearchedStore searched{store, written_indexes(store, config)};
    const Collection collection(find_indexes({&searched, 1}), {}, open_cluster, {});
    const IndexAddress& home =
        searched.configured[seed_of(page.url) * searched.configured.size() / seed_count];
    const Manifest manifest = open_sink(home, store, 0)->manifest().value_or(Manifest());
    if (manifest.watermark < page.change) {
        return "the index does not have this version yet; \"ds-index </dev/null\" brings it up to "
               "date";
    }

    Answers strict(collection, query, for_ranking());
    Words words;
    each_term(strict.query(), [&](const Query& term) {
        for (const Word& word : term.typed()) {
            words.insert(word.text);
        }
    });
    const bool found = is_match(collection.engine(), strict.query(), page.url);
    if (!found && words.empty()) {
        return "not found, since the query has no words to search for";
    }
    std::vector<std::string> parts{found ? "found, " + describe_rank(strict, page.url, true)
                                         : "not found"};

    std::string buffer;
    const std::string blob = ledger.document(page);
    Document document = unpack_document(from_blob(blob, buffer));
    const UrlWords in_url(document, page.url, ledger.subject_of(page.source),
                          index_model(store).value_or(Manifest()).settings);
    const std::string name = with_seams_at_numbers(in_url.name);
    const std::string folders = with_seams_at_numbers(in_url.folders);
    document.passages.insert(document.passages.end(), {{"url.file", name},
                                                       {"url.path", folders},
                                                       {"url.host", in_url.host},
                                                       {"url.proto", in_url.scheme}});
    const Citations citations = LinkText(ledger).citations_of(page.url, page.rights());
    for (const std::string& text : citations.texts) {
        document.passages.push_back({link_section, text});
    }
    for (const std::string& word : words) {
        parts.push_back(describe_word(word, look_for(word, document, manifest.settings)));
    }
    if (!found && !what_is_missing(page).empty()) {
        parts.emplace_back(what_is_missing(page));
    }
    const auto meanings = open_meanings(config, {&searched, 1});
    if (const std::string loose =
            found ? "" : describe_loose_search(collection, meanings.get(), query, page.url);
        !loose.empty()) {
        parts.push_back(loose);
    }
    return join(parts, "; ");
}

}  // namespace ds
