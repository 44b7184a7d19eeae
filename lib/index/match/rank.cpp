#include "index/match/rank.hpp"

#include <algorithm>

#include "base/deadline.hpp"

namespace ds {
namespace {

struct Entry {
    int64_t precedence;  // see precedence_of()
    Ranked hit;
};

bool is_better(const Entry& first, const Entry& second) {
    const Ranked& a = first.hit;
    const Ranked& b = second.hit;
    if (first.precedence != second.precedence || a.score != b.score) {
        return std::pair(first.precedence, a.score) > std::pair(second.precedence, b.score);
    }
    return a.segment == b.segment
               ? a.doc < b.doc
               : std::pair(a.url(), a.segment_index) < std::pair(b.url(), b.segment_index);
}

class TopList {
public:
    explicit TopList(size_t size) : size_(size) {}

    // Returns the score that a later document of this segment needs to enter the list. Applies only
    // when sorting by score.
    Score need(const Segment& segment) const {
        if (heap_.size() < size_) {
            return 1;
        }
        return heap_.front().hit.score + (heap_.front().hit.segment == &segment ? 1 : 0);
    }

    bool may_take(int64_t precedence) const {
        return heap_.size() < size_ || precedence >= heap_.front().precedence;
    }

    void offer(const Entry& entry) {
        if (heap_.size() == size_) {
            if (!is_better(entry, heap_.front())) {
                return;
            }
            std::ranges::pop_heap(heap_, is_better);
            heap_.pop_back();
        }
        heap_.push_back(entry);
        std::ranges::push_heap(heap_, is_better);
    }

    std::vector<Ranked> take() {
        std::ranges::sort_heap(heap_, is_better);
        std::vector<Ranked> hits(heap_.size());
        std::ranges::transform(heap_, hits.begin(), &Entry::hit);
        return hits;
    }

private:
    size_t size_;
    std::vector<Entry> heap_;  // the worst entry is at the front
};

void rank_all(const LiveSegment& live, size_t index, Matcher& matcher, Order order, TopList& top) {
    each_candidate(live, matcher, [&](DocId doc) {
        Ranked hit{0, &live.segment(), index, doc};
        const int64_t precedence =
            precedence_of(order == Order::score ? std::nullopt : hit.modified(), order);
        hit.score = top.may_take(precedence) ? matcher.score() : 0;
        if (hit.score > 0) {
            top.offer({precedence, hit});
        }
        return true;
    });
}

void rank_by_bounds(const LiveSegment& live, size_t index, Matcher& matcher, TopList& top) {
    const Segment& segment = live.segment();
    Score need = top.need(segment);
    for (DocId doc = 0; doc < segment.doc_count();) {
        count_work(block_size);
        const Window window = matcher.window(doc, last_doc);
        while (doc <= window.last && window.bound >= need) {
            doc = matcher.next(doc, window.last, need);
            if (doc > window.last) {
                break;
            }
            if (const Score score = live.is_live(doc) ? matcher.score() : 0; score >= need) {
                top.offer({0, {score, &segment, index, doc}});
                need = top.need(segment);
            }
            ++doc;
        }
        doc = std::max(doc, std::min(window.last, last_doc) + 1);
    }
}

}  // namespace

int64_t precedence_of(std::optional<Time> modified, Order order) {
    if (!modified || order == Order::score) {
        return std::numeric_limits<int64_t>::min();
    }
    return order == Order::newest ? to_unix(*modified) : -to_unix(*modified);
}

std::vector<Ranked> rank(Plan& plan, size_t count, Order order, Pruning pruning) {
    if (count == 0) {
        return {};
    }
    TopList top(count);
    const auto segments = plan.snapshot().segments();
    for (size_t i = 0; i < segments.size(); ++i) {
        const MatcherPtr matcher = plan.matcher(i);
        if (matcher && order == Order::score && pruning == Pruning::by_bounds) {
            rank_by_bounds(segments[i], i, *matcher, top);
        } else if (matcher) {
            rank_all(segments[i], i, *matcher, order, top);
        }
    }
    return top.take();
}

}  // namespace ds
