#include "index/rank.hpp"

#include <algorithm>

#include "index/plan.hpp"

namespace ds {
namespace {

bool is_better(const Ranked& a, const Ranked& b) {
    if (a.score != b.score) {
        return a.score > b.score;
    }
    return a.segment == b.segment ? a.doc < b.doc : a.url() < b.url();
}

class TopList {
public:
    explicit TopList(size_t size) : size_(size) {}

    // What a later document of this segment must score to get in.
    Score need(const Segment& segment) const {
        if (heap_.size() < size_) {
            return 1;
        }
        return heap_.front().score + (heap_.front().segment == &segment ? 1 : 0);
    }

    void offer(const Ranked& hit) {
        if (heap_.size() == size_) {
            if (!is_better(hit, heap_.front())) {
                return;
            }
            std::ranges::pop_heap(heap_, is_better);
            heap_.pop_back();
        }
        heap_.push_back(hit);
        std::ranges::push_heap(heap_, is_better);
    }

    std::vector<Ranked> take() {
        std::ranges::sort_heap(heap_, is_better);
        return std::move(heap_);
    }

private:
    size_t size_;
    std::vector<Ranked> heap_;  // the worst on top
};

template <class Visit>
void each_match(const LiveSegment& live, Matcher& matcher, Visit visit) {
    for (DocId doc = matcher.next(0, last_doc, 0); doc != no_doc;
         doc = matcher.next(doc + 1, last_doc, 0)) {
        if (const Score score = live.is_live(doc) ? matcher.score() : 0; score > 0) {
            visit(Ranked{score, &live.segment(), doc});
        }
    }
}

void rank_by_bounds(const LiveSegment& live, Matcher& matcher, TopList& top) {
    const Segment& segment = live.segment();
    Score need = top.need(segment);
    for (DocId doc = 0; doc < segment.doc_count();) {
        const Window window = matcher.window(doc);
        while (doc <= window.last && window.bound >= need) {
            doc = matcher.next(doc, window.last, need);
            if (doc > window.last) {
                break;
            }
            if (const Score score = live.is_live(doc) ? matcher.score() : 0; score >= need) {
                top.offer({score, &segment, doc});
                need = top.need(segment);
            }
            ++doc;
        }
        doc = std::max(doc, window.last + 1);
    }
}

}  // namespace

std::vector<Ranked> rank(const Snapshot& snapshot, const Query& query, size_t count,
                         Pruning pruning) {
    Plan plan(snapshot, query);
    TopList top(count);
    for (size_t i = 0; count > 0 && i < snapshot.segments().size(); ++i) {
        if (pruning == Pruning::by_bounds) {
            rank_by_bounds(snapshot.segments()[i], plan.matcher(i), top);
        } else {
            each_match(snapshot.segments()[i], plan.matcher(i),
                       [&](const Ranked& hit) { top.offer(hit); });
        }
    }
    return top.take();
}

uint64_t count_matches(const Snapshot& snapshot, const Query& query) {
    Plan plan(snapshot, query);
    uint64_t count = 0;
    for (size_t i = 0; i < snapshot.segments().size(); ++i) {
        each_match(snapshot.segments()[i], plan.matcher(i), [&](const Ranked&) { ++count; });
    }
    return count;
}

Score score_of(const Snapshot& snapshot, const Query& query, std::string_view url) {
    Plan plan(snapshot, query);
    for (size_t i = 0; i < snapshot.segments().size(); ++i) {
        if (const auto doc = snapshot.segments()[i].find(url)) {
            return plan.matcher(i).next(*doc, *doc, 0) == *doc ? plan.matcher(i).score() : 0;
        }
    }
    return 0;
}

}  // namespace ds
