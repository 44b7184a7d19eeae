// Finds the best documents for a query.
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

}  // namespace ds
