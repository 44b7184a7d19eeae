#include "search/folding.hpp"

#include <set>

#include "index/write/language_in_url.hpp"

namespace ds {
namespace {

// Without a sign of the reader's language, English is shown if it has this share of the best score.
constexpr double fallback_share = 0.6;
// The usual copy is passed over if it has less than this share of another's score, as when the
// other has the query in its name.
constexpr double rival_share = 0.9;

// The documents of one hit. The first has the hit's place in the order.
using Members = std::vector<Hit*>;

bool are_copies(const Hit& a, const Hit& b) {
    const auto text = static_cast<size_t>(Kinship::text);
    return a.kin[text] != 0 && a.kin[text] == b.kin[text];
}

// Of the English pages /en/x and /da/x, this is true for the first.
bool is_in_its_folder(const Hit& hit) {
    return hit.labels.has_language_code && names_language(hit.url, hit.labels[Facet::lang]);
}

// Returns the matching members in the first of the reader's languages that any of them has.
Members in_reader_language(Members members, const SearchOptions& options) {
    std::erase_if(members, [](const Hit* hit) { return !hit->matches; });
    const auto those_in = [&](std::string_view language, double least) {
        Members found;
        std::ranges::copy_if(members, std::back_inserter(found), [&](const Hit* hit) {
            return hit->labels[Facet::lang] == language && hit->score >= least;
        });
        return found;
    };
    for (const std::string& language : options.languages) {
        if (Members found = those_in(language, 0); !found.empty()) {
            return found;
        }
    }
    if (options.order != Order::score) {
        return members;
    }
    const Members english = those_in("en", fallback_share * members.front()->score);
    return english.empty() ? those_in(members.front()->labels[Facet::lang], 0) : english;
}

const Hit& choose(const Members& members, const SearchOptions& options) {
    const Members candidates = in_reader_language(members, options);
    const double best = std::ranges::max(candidates, {}, &Hit::score)->score;
    return *std::ranges::min(candidates, {}, [&](const Hit* hit) {
        const bool is_rival = hit->score >= rival_share * best;
        const bool keeps_order =
            options.order == Order::score || hit->modified == members.front()->modified;
        return std::tuple(!keeps_order, !is_rival, !(options.loose && is_in_its_folder(*hit)),
                          hit->labels.role == CopyRole::copy, hit->url.size(),
                          std::string_view(hit->url));
    });
}

Hit fold_members(const Members& members, const SearchOptions& options) {
    const Hit& chosen = choose(members, options);
    Hit shown = chosen;
    if (const Hit& first = *members.front(); first.score > chosen.score) {
        shown.score = first.score;
        shown.borrowed = {
            are_copies(first, chosen) ? ScorePart::Kind::copy : ScorePart::Kind::translation,
            first.url, first.score - chosen.score};
    }

    Members others = members;
    std::erase(others, &chosen);
    std::ranges::sort(others, {}, [](const Hit* hit) {
        return std::pair(!is_in_its_folder(*hit), std::string_view(hit->url));
    });
    std::set<uint64_t> listed_texts;
    for (const Hit* other : others) {
        const uint64_t text = other->kin[static_cast<size_t>(Kinship::text)];
        if (are_copies(*other, chosen)) {
            shown.copies.push_back(other->url);
        } else if (text == 0 || listed_texts.insert(text).second) {
            shown.translations.push_back({other->url, other->labels[Facet::lang]});
        }
    }
    std::ranges::sort(shown.copies);
    std::erase(shown.copies, chosen.url);
    shown.copies.resize(std::min(shown.copies.size(), most_listed_relatives));
    shown.translations.resize(std::min(shown.translations.size(), most_listed_relatives));
    return shown;
}

// The best matches of a search, with all their relatives.
class Families {
public:
    Families(Search& search, Kinships kinships) : search_(search), kinships_(kinships) {}

    // Returns the first `wanted` groups, or all if there are fewer.
    std::vector<Members> first(size_t wanted) {
        for (size_t depth = wanted;;) {
            hits_.clear();
            search_.each_ranked(0, depth, Finish::no,
                                [&](Hit& hit) { hits_.push_back(std::move(hit)); });
            const size_t ranked = hits_.size();
            size_t found = count_groups(ranked);
            if (found >= wanted || ranked < depth) {
                // Relatives that rank lower can show that two groups are one.
                add_relatives(wanted);
                found = count_groups(ranked);
            }
            if (found >= wanted || ranked < depth) {
                return members(wanted);
            }
            depth = 2 * depth * wanted / std::max(found, wanted / 8 + 1);
        }
    }

private:
    // Only matching documents tie groups together, as in the count of hits.
    std::vector<size_t> groups() const {
        std::vector<KinKeys> keys;
        keys.reserve(hits_.size());
        for (const Hit& hit : hits_) {
            keys.push_back(hit.matches ? keys_among(hit.kin, kinships_) : KinKeys());
        }
        return groups_of(keys);
    }

    size_t count_groups(size_t ranked) const {
        const std::vector<size_t> all = groups();
        size_t count = 0;
        for (size_t i = 0; i < ranked; ++i) {
            count += all[i] == i ? 1 : 0;
        }
        return count;
    }

    // Returns the matching members of the first `wanted` groups.
    std::vector<Members> matching_members(size_t wanted) {
        const std::vector<size_t> all = groups();
        std::vector<Members> members;
        std::vector<size_t> places(all.size());
        for (size_t i = 0; i < all.size(); ++i) {
            places[i] = all[i] == i ? members.size() : places[all[i]];
            if (hits_[i].matches && all[i] == i && members.size() < wanted) {
                members.emplace_back();
            }
            if (hits_[i].matches && places[i] < members.size()) {
                members[places[i]].push_back(&hits_[i]);
            }
        }
        return members;
    }

    void add_relatives(size_t wanted) {
        std::set<uint64_t> asked{0};
        std::set<std::pair<size_t, std::string>> known;
        for (const Hit& hit : hits_) {
            known.emplace(hit.index, hit.url);
        }
        while (true) {
            std::vector<uint64_t> keys;
            for (const Members& group : matching_members(wanted)) {
                for (const Hit* hit : group) {
                    std::ranges::copy_if(keys_among(hit->kin, kinships_), std::back_inserter(keys),
                                         [&](uint64_t key) { return asked.insert(key).second; });
                }
            }
            if (keys.empty()) {
                return;
            }
            for (Hit& hit : search_.relatives(keys)) {
                if (known.emplace(hit.index, hit.url).second) {
                    hits_.push_back(std::move(hit));
                }
            }
        }
    }

    std::vector<Members> members(size_t wanted) {
        std::vector<Members> all = matching_members(wanted);
        std::unordered_map<uint64_t, size_t> group_of;
        for (size_t group = 0; group < all.size(); ++group) {
            for (const Hit* hit : all[group]) {
                for (const uint64_t key : keys_among(hit->kin, kinships_)) {
                    group_of[key] = group;
                }
            }
        }
        group_of.erase(0);
        for (Hit& hit : hits_) {
            const auto* key = std::ranges::find_if(
                hit.kin, [&](uint64_t one) { return !hit.matches && group_of.contains(one); });
            if (key != hit.kin.end()) {
                all[group_of[*key]].push_back(&hit);
            }
        }
        return all;
    }

    Search& search_;
    Kinships kinships_;
    std::vector<Hit> hits_;  // the ranked matches in order, and then other relatives
};

}  // namespace

std::vector<Hit> folded_hits(Search& search, const SearchOptions& options) {
    constexpr size_t deepest = size_t{1} << 28;
    const size_t wanted = std::min(options.offset, deepest) + std::min(options.count, deepest);
    Families families(search, options.kinships());
    const std::vector<Members> groups = families.first(wanted);
    std::vector<Hit> hits;
    for (size_t i = options.offset; i < groups.size(); ++i) {
        hits.push_back(fold_members(groups[i], options));
    }
    return hits;
}

}  // namespace ds
