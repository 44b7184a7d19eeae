#include "index/match/nearest.hpp"

#include <cmath>

#include "base/bytes.hpp"
#include "base/deadline.hpp"

namespace ds {
namespace {

// The passages that are compared exactly: this many, or one in `shortlist_among` if that is more.
constexpr size_t least_shortlist = 4096;
constexpr size_t shortlist_among = 64;

// Estimates are dropped before the shortlist is chosen, so hidden documents take no place in it.
void drop_others(const LiveSegment& live, const VectorColumn& column, Matcher* condition,
                 std::span<uint16_t> estimates) {
    if (condition == nullptr && live.live_count() == live.segment().doc_count()) {
        return;
    }
    for (DocId doc = 0; doc < live.segment().doc_count(); ++doc) {
        if (!live.is_live(doc) ||
            (condition != nullptr && !(condition->has(doc) && condition->matches()))) {
            for (uint32_t passage = column.first_passage(doc);
                 passage < column.first_passage(doc + 1); ++passage) {
                estimates[passage] = 0;
            }
        }
    }
}

// A sample tells which estimate about the wanted number of passages reach.
uint16_t least_estimate(std::span<const uint16_t> estimates) {
    constexpr size_t sample_step = 31;
    std::vector<uint16_t> sample;
    for (size_t i = 0; i < estimates.size(); i += sample_step) {
        if (estimates[i] > 0) {
            sample.push_back(estimates[i]);
        }
    }
    const size_t wanted = std::max(least_shortlist / sample_step, sample.size() / shortlist_among);
    if (wanted >= sample.size()) {
        return 1;
    }
    std::ranges::nth_element(sample, sample.begin() + static_cast<ptrdiff_t>(wanted),
                             std::greater());
    return sample[wanted];
}

std::vector<uint32_t> shortlist(std::span<const uint16_t> estimates) {
    const uint16_t least = least_estimate(estimates);
    std::vector<uint32_t> passages;
    for (uint32_t passage = 0; passage < estimates.size(); ++passage) {
        if (estimates[passage] >= least) [[unlikely]] {
            passages.push_back(passage);
        }
    }
    return passages;
}

void prefetch_code(std::string_view code) {
    constexpr size_t cache_line = 64;
    for (size_t at = 0; at < code.size() + cache_line; at += cache_line) {
        __builtin_prefetch(code.data() + at);
    }
}

}  // namespace

std::vector<NearDoc> nearest_docs(const LiveSegment& live, const VectorQuery& query,
                                  Matcher* condition, size_t count) {
    constexpr size_t passages_ahead = 8;
    const VectorColumn& column = live.segment().vectors().value();
    count_work(column.passages());
    std::vector<uint16_t> estimates(column.passages() + sign_block);
    query.estimate(column.signs(), estimates);
    estimates.resize(column.passages());
    drop_others(live, column, condition, estimates);

    const std::vector<uint32_t> passages = shortlist(estimates);
    std::vector<NearDoc> found;
    for (size_t i = 0; i < passages.size(); ++i) {
        prefetch_code(column.entry(passages[std::min(i + passages_ahead, passages.size() - 1)]));
        const auto [code, scale] = column.code_and_scale(passages[i]);
        const DocId doc = column.doc_of(passages[i], found.empty() ? 0 : found.back().doc);
        const NearDoc one{doc, passages[i] - column.first_passage(doc),
                          query.similarity(code, scale)};
        if (!std::isfinite(one.similarity)) {
            malformed_data();
        }
        if (found.empty() || found.back().doc != doc) {
            found.push_back(one);
        } else if (one.similarity > found.back().similarity) {
            found.back() = one;
        }
    }

    const auto end = found.begin() + static_cast<ptrdiff_t>(std::min(count, found.size()));
    std::partial_sort(found.begin(), end, found.end(), [](const NearDoc& a, const NearDoc& b) {
        return std::tie(b.similarity, a.doc) < std::tie(a.similarity, b.doc);
    });
    found.erase(end, found.end());
    return found;
}

}  // namespace ds
