#include "search/probe.hpp"

#include "base/deadline.hpp"
#include "text/fold.hpp"
#include "url/identity.hpp"

namespace ds {

Query term_for(std::string word, WordEnd word_end) {
    return {.kind = Query::Kind::words,
            .wordings = {{{{std::move(word)}}, 1, word_end}},
            .stress = Query::Stress::literal};
}

Probe::Probe(const Engine& engine, const SearchOptions& options)
    : engine_(engine),
      options_{.any = options.any,
               .section = options.section,
               .limits = options.limits,
               .weights = options.weights,
               .snippets = false,
               .titles = false,
               .loose = options.loose,
               .kind_names = options.kind_names} {}

uint64_t Probe::count(Query query, uint64_t most) const {
    engine_.synonyms().widen(query);
    return engine_.search(query, options_)->count(most);
}

std::vector<FacetCount> Probe::languages(Query query) const {
    engine_.synonyms().widen(query);
    return engine_.search(query, options_)->tally()[Facet::lang];
}

uint64_t Probe::count_found(Query query, uint64_t most) const {
    return engine_.search(engine_.completed(std::move(query), options_), options_)->count(most);
}

bool Probe::finds(std::string_view text) const {
    try {
        return finds(engine_.parse_text(text, options_));
    } catch (const Damaged&) {
        throw;
    } catch (const Error& error) {
        if (error.exit() == Exit::incomplete) {
            throw;
        }
        // The changed query exceeds a limit on queries.
        return false;
    }
}

void Probe::each_text(Query query, size_t count,
                      const std::function<void(std::string_view)>& visit) const {
    SearchOptions options = options_;
    options.count = count;
    options.documents = true;
    engine_.search(engine_.completed(std::move(query), options), options)->each_hit([&](Hit& hit) {
        count_work(hit.document.size());
        const Document document = unpack_document(hit.document);
        for (const Passage& passage : document.passages) {
            if (passage.section != margin_section) {
                visit(passage.text);
            }
        }
        visit(file_name(hit.url));
    });
}

std::optional<std::string> Probe::as_written(const std::string& word) const {
    constexpr size_t enough_occurrences = 8;
    const Query term = term_for(word, WordEnd::as_written);
    Spellings spellings;
    each_text(term, 1, [&](std::string_view text) {
        for (WordScanner scanner(text); spellings.count() < enough_occurrences && scanner.next();) {
            const std::string_view spelling = scanner.spelling();
            if (spelling == word ||
                (!std::ranges::all_of(spelling, is_ascii) && fold(spelling) == word)) {
                spellings.add(scanner.span().of(text));
            }
        }
    });
    if (spellings.count() > 0) {
        return spellings.best();
    }
    // The word is in link text or a folder's name, or in text that the index does not store.
    return finds(term) ? std::optional(word) : std::nullopt;
}

void Spellings::add(std::string_view written) {
    ++counts_[replaced(replaced(written, doubtful_hyphen, ""), "\u00AD", "")];
    ++count_;
}

std::string Spellings::best() const {
    return std::ranges::max_element(counts_, {},
                                    [](const auto& entry) {
                                        return std::pair(entry.first == lowered(entry.first),
                                                         entry.second);
                                    })
        ->first;
}

}  // namespace ds
