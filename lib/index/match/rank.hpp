// Finds the best documents for a query, or counts its matches.
#pragma once

#include "index/match/plan.hpp"

namespace ds {

struct Ranked {
    Score score;
    const Segment* segment;
    size_t segment_index;
    DocId doc;

    std::string_view url() const { return segment->url(doc); }
    Labels labels() const { return segment->labels()[segment->labels().id_of(doc)]; }
    std::optional<Time> modified() const { return segment->labels().modified(doc); }
};

// Documents without a date come last in both orders by date.
enum class Order { score, newest, oldest };
inline constexpr auto order_names = names_for<Order>("score", "date", "oldest");

// Returns the sort key for a date; a higher key comes first. With Order::score, all documents get
// the same key.
int64_t precedence_of(std::optional<Time> modified, Order order);

// Both modes give the same result. Pruning::none scores every match, and is the reference against
// which pruning is checked.
enum class Pruning { by_bounds, none };

// Returns the best `count` hits. Hits with equal dates are sorted by score, and hits with equal
// scores by URL.
std::vector<Ranked> rank(Plan& plan, size_t count, Order order = Order::score,
                         Pruning pruning = Pruning::by_bounds);

uint64_t count_matches(Plan& plan, uint64_t most = std::numeric_limits<uint64_t>::max());

struct FacetCount {
    std::string value;
    uint64_t count;

    bool operator==(const FacetCount&) const = default;
};

struct Tally {
    uint64_t total = 0;
    std::array<std::vector<FacetCount>, facet_count> facets;  // the commonest value first

    const std::vector<FacetCount>& operator[](Facet facet) const {
        return facets[static_cast<size_t>(facet)];
    }
};

using FacetSums = std::array<std::map<std::string, uint64_t, std::less<>>, facet_count>;

Tally make_tally(uint64_t total, const FacetSums& sums);
Tally tally_matches(Plan& plan);

}  // namespace ds
