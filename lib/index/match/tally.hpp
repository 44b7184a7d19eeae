// Counts the matches of a query, in all and by their labels. Related documents count as one.
#pragma once

#include "index/match/plan.hpp"

namespace ds {

// Returns the keys without those of other kinds.
KinKeys keys_among(KinKeys keys, Kinships kinships);

// Returns a group's number for each set of keys: the index of the first set that shares a key with
// it, directly or through other sets.
std::vector<size_t> groups_of(std::span<const KinKeys> keys);

struct FacetCount {
    std::string value;
    uint64_t count;

    bool operator==(const FacetCount&) const = default;
};

struct Tally {
    uint64_t total = 0;
    std::array<std::vector<FacetCount>, facet_count> facets;  // the commonest value first
    std::array<uint64_t, facet_count> unknown{};  // the hits that have no value for the facet

    const std::vector<FacetCount>& operator[](Facet facet) const {
        return facets[static_cast<size_t>(facet)];
    }
};

// A group of related documents counts once for each value that any of them has, so a count is the
// number of hits that choosing the value would give.
class Tallier {
public:
    void add_total(uint64_t count) { total_ += count; }
    void add_value(size_t facet, std::string_view value, uint64_t count);
    void add_unrelated(const Labels& labels, uint64_t count);
    // `labels` must stay valid until finish().
    void add_related(const Labels& labels, const KinKeys& keys);

    Tally finish();

private:
    uint64_t total_ = 0;
    std::array<std::map<std::string, uint64_t, std::less<>>, facet_count> sums_;
    std::vector<const Labels*> labels_;
    std::vector<KinKeys> keys_;
};

// Counts documents, whether or not they are related.
uint64_t count_matches(Plan& plan, uint64_t most = std::numeric_limits<uint64_t>::max());
Tally tally_matches(Plan& plan, Kinships kinships);

}  // namespace ds
