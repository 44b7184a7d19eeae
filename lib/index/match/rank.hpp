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

// The higher comes first. It is the same for all in the order of scores.
int64_t precedence_of(std::optional<Time> modified, Order order);

// Both give the same result; scoring every match is the measure of that.
enum class Pruning { by_bounds, none };

// Equal dates are in the order of their scores, and equal scores in that of their URLs.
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
