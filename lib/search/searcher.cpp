#include "search/searcher.hpp"

namespace ds {
namespace {

class EmbeddedSearch : public Search {
public:
    EmbeddedSearch(const Snapshot& snapshot, const Query& query, const SearchOptions& options)
        : plan_(snapshot, query, options.weights), options_(options) {}

    uint64_t count(uint64_t most) override { return count_matches(plan_, most); }
    Tally tally() override { return tally_matches(plan_); }

    void each_hit(const std::function<void(Hit&)>& visit) override {
        const uint64_t all = plan_.snapshot().doc_count();
        const std::vector<Ranked> ranking = rank(
            plan_, std::min(options_.offset, all) + std::min(options_.count, all), options_.order);

        HitFinisher finisher(
            options_, [&](Language language) -> const Query& { return plan_.reading(language); },
            [&](const Query& term) { return plan_.leaves().idf(term); });
        for (size_t i = options_.offset; i < ranking.size(); ++i) {
            const Ranked& ranked = ranking[i];
            Hit hit{.url = std::string(ranked.url()),
                    .score = points(ranked.score),
                    .labels = ranked.labels(),
                    .modified = ranked.modified(),
                    .index = plan_.snapshot().folder_of(ranked.segment_index)};
            const bool reads_text = options_.snippets || options_.documents;
            if (options_.titles && !reads_text) {
                give_title(hit, ranked.segment->title(ranked.doc));
            }
            finisher.finish(hit, reads_text ? ranked.segment->stored().blob(ranked.doc) : "");
            if (options_.explain) {
                hit.explanation = explain(plan_, ranked);
            }
            visit(hit);
        }
    }

private:
    Plan plan_;
    const SearchOptions& options_;
};

}  // namespace

void require_analyser(const IndexSettings& settings, std::string_view index) {
    if (settings.analyser != analyser_version) {
        fail("{} was built by another version of ds; run \"ds-index --rebuild\"", index);
    }
}

Searcher::Searcher(std::span<const Path> folders, std::span<const SynonymList> synonyms)
    : snapshot_(folders), synonyms_(synonyms.empty() ? snapshot_.manifest().synonyms : synonyms) {
    require_analyser(snapshot_.manifest().settings, folders.front().native());
}

void Searcher::each_section(const SectionVisitor& visit) const {
    for (const auto& [name, totals] : snapshot_.sections()) {
        visit(name, totals.docs);
    }
}

std::unique_ptr<Search> Searcher::search(const Query& query, const SearchOptions& options) const {
    return std::make_unique<EmbeddedSearch>(snapshot_, query, options);
}

}  // namespace ds
