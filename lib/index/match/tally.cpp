#include "index/match/tally.hpp"

#include <numeric>

#include "base/deadline.hpp"

namespace ds {
namespace {

bool has_language_codes(const Snapshot& snapshot) {
    return std::ranges::any_of(snapshot.segments(), [](const LiveSegment& live) {
        const LabelsReader& labels = live.segment().labels();
        bool found = false;
        for (LabelsId id = 0; id < labels.size() && !found; ++id) {
            found = labels[id].has_language_code;
        }
        return found;
    });
}

}  // namespace

KinKeys keys_among(KinKeys keys, Kinships kinships) {
    for (size_t kind = 0; kind < kinship_count; ++kind) {
        keys[kind] = kinships[kind] ? keys[kind] : 0;
    }
    return keys;
}

std::vector<size_t> groups_of(std::span<const KinKeys> keys) {
    std::vector<std::pair<uint64_t, size_t>> uses;
    for (size_t i = 0; i < keys.size(); ++i) {
        for (const uint64_t key : keys[i]) {
            if (key != 0) {
                uses.emplace_back(key, i);
            }
        }
    }
    count_work(uses.size());
    std::ranges::sort(uses);

    std::vector<size_t> groups(keys.size());
    std::iota(groups.begin(), groups.end(), 0);
    const auto first_of = [&](size_t member) {
        while (groups[member] != member) {
            member = groups[member] = groups[groups[member]];
        }
        return member;
    };
    for (size_t i = 1; i < uses.size(); ++i) {
        if (uses[i].first == uses[i - 1].first) {
            const size_t one = first_of(uses[i].second);
            const size_t other = first_of(uses[i - 1].second);
            groups[std::max(one, other)] = std::min(one, other);
        }
    }
    for (size_t& group : groups) {
        group = groups[group];
    }
    return groups;
}

void Tallier::add_value(size_t facet, std::string_view value, uint64_t count) {
    const auto known = sums_[facet].find(value);
    (known == sums_[facet].end() ? sums_[facet][std::string(value)] : known->second) += count;
}

void Tallier::add_unrelated(const Labels& labels, uint64_t count) {
    total_ += count;
    for (size_t facet = 0; facet < facet_count && count > 0; ++facet) {
        add_value(facet, labels.values[facet], count);
    }
}

void Tallier::add_related(const Labels& labels, const KinKeys& keys) {
    labels_.push_back(&labels);
    keys_.push_back(keys);
}

Tally Tallier::finish() {
    const std::vector<size_t> groups = groups_of(keys_);
    std::unordered_map<const Labels*, uint64_t> firsts;
    std::vector<std::tuple<size_t, size_t, std::string_view>> further;
    for (size_t i = 0; i < groups.size(); ++i) {
        if (groups[i] == i) {
            ++firsts[labels_[i]];
        }
        for (size_t facet = 0; facet < facet_count && groups[i] != i; ++facet) {
            if (labels_[i]->values[facet] != labels_[groups[i]]->values[facet]) {
                further.emplace_back(groups[i], facet, labels_[i]->values[facet]);
            }
        }
    }
    for (const auto& [labels, count] : firsts) {
        add_unrelated(*labels, count);
    }
    std::ranges::sort(further);
    further.erase(std::ranges::unique(further).begin(), further.end());
    for (const auto& [group, facet, value] : further) {
        add_value(facet, value, 1);
    }

    Tally tally{total_};
    for (size_t facet = 0; facet < facet_count; ++facet) {
        for (const auto& [value, count] : sums_[facet]) {
            if (!value.empty()) {
                tally.facets[facet].push_back({value, count});
            } else {
                tally.unknown[facet] = count;
            }
        }
        std::ranges::stable_sort(tally.facets[facet], std::greater(), &FacetCount::count);
    }
    return tally;
}

uint64_t count_matches(Plan& plan, uint64_t most) {
    uint64_t count = 0;
    const auto segments = plan.snapshot().segments();
    for (size_t i = 0; i < segments.size() && count < most; ++i) {
        if (const MatcherPtr matcher = plan.matcher(i, Scoring::none)) {
            each_candidate(segments[i], *matcher, [&](DocId /*doc*/) {
                count += matcher->matches() ? 1 : 0;
                return count < most;
            });
        }
    }
    return count;
}

Tally tally_matches(Plan& plan, Kinships kinships) {
    // Every page has a key for its address, which matters only if some address has a code.
    constexpr auto address = static_cast<size_t>(Kinship::address);
    kinships[address] = kinships[address] && has_language_codes(plan.snapshot());

    Tallier tallier;
    std::deque<Labels> decoded;
    const auto segments = plan.snapshot().segments();
    for (size_t i = 0; i < segments.size(); ++i) {
        const MatcherPtr matcher = plan.matcher(i, Scoring::none);
        if (!matcher) {
            continue;
        }
        const LabelsReader& labels = segments[i].segment().labels();
        const KinReader kin = segments[i].segment().kin();
        const Kinships used = kinships & kin.kinships();
        std::vector<uint32_t> counts(labels.size());
        std::vector<const Labels*> known(used.any() ? labels.size() : 0);
        each_candidate(segments[i], *matcher, [&](DocId doc) {
            if (!matcher->matches()) {
                return true;
            }
            const LabelsId id = labels.id_of(doc);
            if (const KinKeys keys = kin.keys_of(doc, used);
                std::ranges::any_of(keys, std::identity())) {
                known[id] = known[id] != nullptr ? known[id] : &decoded.emplace_back(labels[id]);
                tallier.add_related(*known[id], keys);
            } else {
                ++counts[id];
            }
            return true;
        });
        count_work(counts.size());
        for (LabelsId id = 0; id < counts.size(); ++id) {
            if (counts[id] > 0) {
                tallier.add_unrelated(labels[id], counts[id]);
            }
        }
    }
    return tallier.finish();
}

}  // namespace ds
