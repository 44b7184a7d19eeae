#include "search/federation.hpp"

namespace ds {
namespace {

class FederatedSearch : public Search {
public:
    FederatedSearch(std::span<const FederationMember> members, const Query& query,
                    const SearchOptions& options)
        : members_(members), offset_(options.offset), options_(options) {
        options_.offset = 0;
        options_.count += std::min(offset_, every_match - options_.count);
        for (const FederationMember& member : members) {
            searches_.push_back(member.engine->search(query, options_));
        }
    }

    uint64_t count(uint64_t most) override {
        uint64_t sum = 0;
        for (const auto& search : searches_) {
            sum += search->count(most);
        }
        return sum;
    }

    Tally tally() override {
        uint64_t total = 0;
        FacetSums sums;
        for (const auto& search : searches_) {
            const Tally part = search->tally();
            total += part.total;
            for (size_t facet = 0; facet < facet_count; ++facet) {
                for (const auto& [value, count] : part.facets[facet]) {
                    sums[facet][value] += count;
                }
            }
        }
        return make_tally(total, sums);
    }

    void each_hit(const std::function<void(Hit&)>& visit) override {
        std::vector<Hit> hits;
        for (size_t i = 0; i < searches_.size(); ++i) {
            searches_[i]->each_hit([&](Hit& hit) {
                hit.index += members_[i].first_index;
                hits.push_back(std::move(hit));
            });
        }
        std::ranges::stable_sort(hits, [&](const Hit& a, const Hit& b) {
            const int64_t first = precedence_of(a.modified, options_.order);
            const int64_t second = precedence_of(b.modified, options_.order);
            return std::tie(second, b.score, a.url) < std::tie(first, a.score, b.url);
        });
        for (size_t i = offset_; i < std::min(hits.size(), options_.count); ++i) {
            visit(hits[i]);
        }
    }

private:
    std::span<const FederationMember> members_;
    size_t offset_;
    SearchOptions options_;  // for the members
    std::vector<std::unique_ptr<Search>> searches_;
};

class Federation : public Engine {
public:
    explicit Federation(std::vector<FederationMember> members) : members_(std::move(members)) {}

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

    void require_unchanged() const override {
        for (const FederationMember& member : members_) {
            member.engine->require_unchanged();
        }
    }

private:
    std::vector<FederationMember> members_;
};

}  // namespace

std::unique_ptr<Engine> federate(std::vector<FederationMember> members) {
    return std::make_unique<Federation>(std::move(members));
}

}  // namespace ds
