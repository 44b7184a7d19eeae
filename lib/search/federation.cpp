#include "search/federation.hpp"

namespace ds {
namespace {

class FederatedSearch : public Search {
public:
    FederatedSearch(std::span<const FederationMember> members, const Query& query,
                    const SearchOptions& options)
        : Search(options), members_(members) {
        for (const FederationMember& member : members) {
            searches_.push_back(member.engine->search(query, options));
        }
    }

    bool may_fold() const override {
        return std::ranges::any_of(searches_, [](const auto& one) { return one->may_fold(); });
    }

    uint64_t count(uint64_t most) override {
        uint64_t sum = 0;
        for (const auto& search : searches_) {
            sum += search->count(most);
        }
        return sum;
    }

    Tally tally() override {
        Tallier tallier;
        for (const auto& search : searches_) {
            const Tally part = search->tally();
            tallier.add_total(part.total);
            for (size_t facet = 0; facet < facet_count; ++facet) {
                tallier.add_value(facet, "", part.unknown[facet]);
                for (const auto& [value, count] : part.facets[facet]) {
                    tallier.add_value(facet, value, count);
                }
            }
        }
        return tallier.finish();
    }

    void each_ranked(size_t offset, size_t count, Finish finish, const HitVisitor& visit) override {
        const size_t end = count + std::min(offset, every_match - count);
        std::vector<Hit> hits;
        for (size_t i = 0; i < searches_.size(); ++i) {
            searches_[i]->each_ranked(0, end, finish, [&](Hit& hit) {
                hit.index += members_[i].first_index;
                hits.push_back(std::move(hit));
            });
        }
        std::ranges::stable_sort(hits, [&](const Hit& a, const Hit& b) {
            const int64_t first = precedence_of(a.modified, options().order);
            const int64_t second = precedence_of(b.modified, options().order);
            return std::tie(second, b.score, a.url) < std::tie(first, a.score, b.url);
        });
        for (size_t i = offset; i < std::min(hits.size(), end); ++i) {
            visit(hits[i]);
        }
    }

    std::vector<Hit> relatives(std::span<const uint64_t> keys) override {
        std::vector<Hit> hits;
        for (size_t i = 0; i < searches_.size(); ++i) {
            for (Hit& hit : searches_[i]->relatives(keys)) {
                hit.index += members_[i].first_index;
                hits.push_back(std::move(hit));
            }
        }
        return hits;
    }

    // Each member finishes the runs of hits that are its own.
    void finish(std::span<Hit> hits) override {
        const auto member_of = [&](const Hit& hit) {
            return std::ranges::upper_bound(members_, hit.index, {},
                                            &FederationMember::first_index) -
                   members_.begin() - 1;
        };
        while (!hits.empty()) {
            const auto end = std::ranges::find_if(
                hits, [&](const Hit& hit) { return member_of(hit) != member_of(hits.front()); });
            searches_[member_of(hits.front())]->finish({hits.begin(), end});
            hits = {end, hits.end()};
        }
    }

private:
    std::span<const FederationMember> members_;
    std::vector<std::unique_ptr<Search>> searches_;
};

class Federation : public Engine {
public:
    explicit Federation(std::vector<FederationMember> members) : members_(std::move(members)) {
        for (const FederationMember& member : members_) {
            tuning_.merge(member.engine->tuning());
        }
    }

    std::shared_ptr<const Engine> without(const Erasures& erasures) const override {
        std::vector<FederationMember> views = members_;
        for (FederationMember& member : views) {
            member.engine = member.engine->without(erasures);
        }
        return federate(std::move(views));
    }

    const Tuning& tuning() const override { return tuning_; }

    std::shared_ptr<const Engine> seen_by(const ReaderIdentity& reader) const override {
        std::vector<FederationMember> views = members_;
        for (FederationMember& member : views) {
            member.engine = member.engine->seen_by(reader);
        }
        return federate(std::move(views));
    }

    uint64_t doc_count() const override {
        uint64_t sum = 0;
        for (const FederationMember& member : members_) {
            sum += member.engine->doc_count();
        }
        return sum;
    }

    void each_section(const SectionVisitor& visit) const override {
        std::map<std::string_view, uint64_t> sums;
        for (const FederationMember& member : members_) {
            member.engine->each_section(
                [&](std::string_view name, uint64_t docs) { sums[name] += docs; });
        }
        for (const auto& [name, docs] : sums) {
            visit(name, docs);
        }
    }

    const Synonyms& synonyms() const override { return members_.front().engine->synonyms(); }

    std::vector<Portion> portions() const override {
        std::vector<Portion> all;
        for (const FederationMember& member : members_) {
            std::ranges::copy(member.engine->portions(), std::back_inserter(all));
        }
        return all;
    }

    std::unique_ptr<Search> search(const Query& query,
                                   const SearchOptions& options) const override {
        return std::make_unique<FederatedSearch>(members_, query, options);
    }

    std::vector<KnownWord> words(const WordPattern& pattern) const override {
        std::vector<KnownWord> all;
        for (const FederationMember& member : members_) {
            std::ranges::move(member.engine->words(pattern), std::back_inserter(all));
        }
        all = likeliest_words(pattern, std::move(all));
        all.resize(std::min(all.size(), most_known_words));
        return all;
    }

    bool may_have_vectors() const override {
        return std::ranges::any_of(members_, [](const FederationMember& member) {
            return member.engine->may_have_vectors();
        });
    }

    std::vector<CloseDocument> closest(const MeaningQuery& query) const override {
        std::vector<CloseDocument> all;
        for (const FederationMember& member : members_) {
            std::ranges::move(member.engine->closest(query), std::back_inserter(all));
        }
        return all;
    }

    void require_unchanged() const override {
        for (const FederationMember& member : members_) {
            member.engine->require_unchanged();
        }
    }

    void end_pause() const override {
        for (const FederationMember& member : members_) {
            member.engine->end_pause();
        }
    }

private:
    std::vector<FederationMember> members_;
    Tuning tuning_;
};

}  // namespace

std::shared_ptr<const Engine> federate(std::vector<FederationMember> members) {
    return std::make_shared<const Federation>(std::move(members));
}

}  // namespace ds
