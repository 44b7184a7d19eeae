#include "search/searcher.hpp"

#include <set>

#include "index/match/nearest.hpp"

namespace ds {
namespace {

class EmbeddedSearch : public Search {
public:
    EmbeddedSearch(const Snapshot& snapshot, const Query& query, const SearchOptions& options)
        : Search(options),
          plan_(snapshot, query, options.weights, options.steering),
          finisher_(
              options,
              [this](Language language) -> const Query& { return plan_.reading(language); },
              [this](const Query& term) { return plan_.leaves().rarity(term); }) {}

    uint64_t count(uint64_t most) override { return count_matches(plan_, most); }
    Tally tally() override { return tally_matches(plan_, options().kinships()); }

    bool may_fold() const override {
        return std::ranges::any_of(plan_.snapshot().segments(), [&](const LiveSegment& live) {
            return (live.segment().kin().kinships() & options().kinships()).any();
        });
    }

    void each_ranked(size_t offset, size_t count, Finish finish, const HitVisitor& visit) override {
        const uint64_t all = plan_.snapshot().doc_count();
        const std::vector<Ranked> ranking =
            rank(plan_, std::min(offset, all) + std::min(count, all), options().order);
        for (size_t i = offset; i < ranking.size(); ++i) {
            Hit hit = hit_for(ranking[i]);
            if (finish == Finish::yes) {
                finish_one(hit);
            } else {
                hit.kin = ranking[i].segment->kin().keys_of(ranking[i].doc);
                scores_[{ranking[i].segment_index, ranking[i].doc}] = ranking[i].score;
            }
            visit(hit);
        }
    }

    std::vector<Hit> relatives(std::span<const uint64_t> keys) override {
        std::vector<Hit> hits;
        const auto segments = plan_.snapshot().segments();
        for (size_t i = 0; i < segments.size(); ++i) {
            const Segment& segment = segments[i].segment();
            std::set<DocId> docs;
            for (const uint64_t key : keys) {
                segment.kin().each_doc_with(key, [&](DocId doc) { docs.insert(doc); });
            }
            std::erase_if(docs, [&](DocId doc) { return !segments[i].is_live(doc); });

            std::optional<MatcherPtr> matcher;
            for (const DocId doc : docs) {
                const auto [score, is_new] = scores_.try_emplace({i, doc});
                if (is_new && (matcher ? *matcher : matcher.emplace(plan_.matcher(i)))) {
                    score->second = (*matcher)->score_at(doc);
                }
                hits.push_back(hit_for({score->second, &segment, i, doc}));
                hits.back().kin = segment.kin().keys_of(doc);
            }
        }
        return hits;
    }

    void finish(std::span<Hit> hits) override {
        std::ranges::for_each(hits, [&](Hit& hit) { finish_one(hit); });
    }

private:
    Hit hit_for(const Ranked& ranked) const {
        return {.url = std::string(ranked.url()),
                .score = points(ranked.score),
                .labels = ranked.labels(),
                .modified = ranked.modified(),
                .index = plan_.snapshot().folder_of(ranked.segment_index),
                .matches = ranked.score > 0,
                .ranked = ranked};
    }

    void finish_one(Hit& hit) {
        const Ranked& ranked = hit.ranked;
        if (options().loose || options().snippets) {
            const Partition partition{ranked.segment_index, hit.labels.language};
            hit.findings = findings_for(plan_.reading(partition.language), [&](const Query& term) {
                const MatcherPtr matcher = plan_.matcher(term, partition, Scoring::none);
                return matcher && matcher->has(ranked.doc) && matcher->matches();
            });
        }
        if (options().titles && !options().needs_text()) {
            give_title(hit, ranked.segment->title(ranked.doc));
        }
        finisher_.finish(hit,
                         options().needs_text() ? ranked.segment->stored().blob(ranked.doc) : "");
        if (options().explain) {
            hit.explanation = explain(plan_, ranked);
        }
    }

    Plan plan_;
    HitFinisher finisher_;
    std::map<std::pair<size_t, DocId>, Score> scores_;  // by segment and document
};

}  // namespace

void require_analyser(const IndexSettings& settings, std::string_view index) {
    if (settings.analyser != analyser_version) {
        fail<OtherVersion>("{} was built by another version of ds; run \"ds-index --rebuild\"",
                           index);
    }
}

Searcher::Searcher(std::span<const Path> folders, std::span<const SynonymList> synonyms)
    : snapshot_(folders),
      synonyms_(
          std::make_shared<Synonyms>(synonyms.empty() ? snapshot_.manifest().synonyms : synonyms)) {
    require_analyser(snapshot_.manifest().settings, folders.front().native());
}

std::shared_ptr<const Engine> Searcher::seen_by(const ReaderIdentity& reader) const {
    std::optional<Snapshot> view = snapshot_.seen_by(reader);
    return view ? std::make_shared<const Searcher>(std::move(*view), synonyms_)
                : shared_from_this();
}

std::shared_ptr<const Engine> Searcher::without(const Erasures& erasures) const {
    return std::make_shared<const Searcher>(
        snapshot_.without([&](std::string_view url) { return erasures.covers(url); }), synonyms_);
}

void Searcher::each_section(const SectionVisitor& visit) const {
    for (const auto& [name, totals] : snapshot_.sections()) {
        visit(name, totals.docs);
    }
}

std::unique_ptr<Search> Searcher::search(const Query& query, const SearchOptions& options) const {
    return std::make_unique<EmbeddedSearch>(snapshot_, query, options);
}

bool Searcher::may_have_vectors() const {
    return std::ranges::any_of(snapshot_.segments(), [](const LiveSegment& live) {
        return live.segment().vectors().has_value();
    });
}

std::vector<CloseDocument> Searcher::closest(const MeaningQuery& query) const {
    const VectorQuery vector(query.vector);
    std::optional<Plan> plan;
    if (query.condition) {
        plan.emplace(snapshot_, *query.condition);
    }

    std::vector<CloseDocument> found;
    bool has_model = false;
    for (size_t i = 0; i < snapshot_.segments().size(); ++i) {
        const LiveSegment& live = snapshot_.segments()[i];
        if (const auto& column = live.segment().vectors();
            !column || !column->model().is_same_as(query.model)) {
            continue;
        }
        has_model = true;
        if (const MatcherPtr condition = plan ? plan->matcher(i, Scoring::none) : nullptr;
            condition || !plan) {
            for (const NearDoc& near : nearest_docs(live, vector, condition.get(), query.count)) {
                found.push_back(
                    {std::string(live.segment().url(near.doc)), near.passage, near.similarity});
            }
        }
    }
    if (!has_model && may_have_vectors()) {
        fail_for_other_model();
    }
    return found;
}

}  // namespace ds
