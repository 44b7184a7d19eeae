#include "run/why_word.hpp"

#include <set>

#include "base/compress.hpp"
#include "base/error.hpp"
#include "index/batch.hpp"
#include "record/document.hpp"
#include "search/searcher.hpp"
#include "text/fold.hpp"
#include "text/words.hpp"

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

std::string describe_word(const std::string& word, const Document& document,
                          const IndexSettings& settings) {
    Analyser analyser;
    const Language language =
        settings.stemming ? language_for(language_code_of(document)) : Language::none;
    const Analysis wanted = analyser.analyse(word, language);
    Words forms;
    Words sections;
    Words unindexed;
    Words longer;
    for (const Passage& passage : document.passages) {
        const bool indexed = settings.number_of(passage.section) != 0U;
        const auto take = [&](std::string_view spelling) {
            const Analysis found = analyser.analyse(spelling, language);
            if (found.stem == wanted.stem || found.word == wanted.word) {
                forms.insert(fold_case(spelling));
                (indexed ? sections : unindexed).emplace(passage.section);
            } else if (contains(found.word, wanted.word)) {
                longer.insert(fold_case(spelling));
            }
        };
        for (WordScanner scanner(passage.text); scanner.next();) {
            take(scanner.spelling());
            for (const Span part : scanner.parts_and_runs()) {
                take(scanner.spelling(part));
            }
        }
    }
    if (!sections.empty()) {
        return fmt::format("\"{}\" is in {}{}", word, listed(sections),
                           forms == Words{word} ? "" : ", as " + listed(forms));
    }
    if (!unindexed.empty()) {
        return fmt::format("\"{}\" is only in {}, which a Section line with number 0 leaves out",
                           word, listed(unindexed));
    }
    if (!longer.empty()) {
        return fmt::format("\"{}\" is not in its text as a word, only within {}", word,
                           listed(longer));
    }
    return fmt::format("\"{}\" is not in its text", word);
}

std::string describe_rank(Plan& plan, std::string_view url) {
    const std::vector<Ranked> hits = rank(plan, deepest_rank);
    const auto hit = std::ranges::find(hits, url, &Ranked::url);
    const std::string place = hit == hits.end() ? fmt::format("below rank {}", deepest_rank)
                                                : fmt::format("at rank {}", hit - hits.begin() + 1);
    return fmt::format("found, {} of {}", place, count_matches(plan));
}

std::string_view what_is_missing(const Page& page) {
    if (page.truncated) {
        return "the document was cut at MaxDocSize";
    }
    if (page.reason) {
        return "only its name is indexed";
    }
    return contains(page.type, "html")
               ? "scripts, styles, comments and navigation do not count as text"
               : "";
}

}  // namespace

std::string explain_word(Ledger& ledger, const Store& store, const Page& page,
                         const std::string& query) {
    if (!page.has_document()) {
        return "not found, since the URL has no document in the index";
    }
    if (!page.duplicate_of.empty()) {
        return "not found under this URL, since searches show " + page.duplicate_of +
               " in its place";
    }
    const Searcher searcher(store.index());
    const Snapshot& snapshot = searcher.snapshot();
    if (snapshot.manifest().watermark < page.change) {
        return "the index does not have this version yet; \"ds-index </dev/null\" brings it up to "
               "date";
    }

    const Query parsed = searcher.parse(query, {});
    Words words;
    each_term(parsed, [&](const Query& term) {
        for (const Word& word : term.typed()) {
            words.insert(word.text);
        }
    });
    Plan plan(snapshot, parsed);
    const bool found = score_of(plan, page.url) != 0;
    if (!found && words.empty()) {
        return "not found, since the query has no words to search for";
    }
    std::vector<std::string> parts{found ? describe_rank(plan, page.url) : "not found"};

    std::string buffer;
    const std::string blob = ledger.document(page);
    const Document document = unpack_document(from_blob(blob, buffer));
    for (const std::string& word : words) {
        parts.push_back(describe_word(word, document, snapshot.manifest().settings));
    }
    if (!found && !what_is_missing(page).empty()) {
        parts.emplace_back(what_is_missing(page));
    }
    return join(parts, "; ");
}

}  // namespace ds
