#include "run/duplicates.hpp"

#include <map>

namespace ds {
namespace {

constexpr size_t longest_canonical_chain = 5;

struct Candidate {
    PageId id;
    SourceId source;
    uint64_t hash;
    std::string url;
    std::string canonical;
    std::string duplicate_of;
};

std::vector<Candidate> find_candidates(Database& database, const RunScope& scope) {
    std::vector<Candidate> candidates;
    Statement row = database.query(
        "SELECT id, source, hash, url, canonical, duplicate_of FROM page WHERE hash AND source AND"
        " (canonical != '' OR duplicate_of != '' OR hash IN"
        "  (SELECT hash FROM page WHERE hash AND source GROUP BY hash HAVING count(*) > 1))");
    while (row.step()) {
        Candidate candidate{row.take<PageId>(),      row.take<SourceId>(),
                            row.take<uint64_t>(),    row.take<std::string>(),
                            row.take<std::string>(), row.take<std::string>()};
        if (scope.source(candidate.source) != nullptr) {
            candidates.push_back(std::move(candidate));
        }
    }
    return candidates;
}

// The indexed page that its canonical links end at. A template that names the home page on every
// page is a common mistake, so only an equal text is folded into a start page.
std::string original_of(Ledger& ledger, const Candidate& candidate) {
    std::string url = candidate.canonical;
    for (size_t step = 0; step < longest_canonical_chain && !url.empty(); ++step) {
        const Page target = ledger.find(url);
        if (!target.has_document() || (target.depth == 0 && target.hash != candidate.hash)) {
            break;
        }
        if (target.canonical.empty()) {
            return url;
        }
        url = target.canonical;
    }
    return {};
}

}  // namespace

size_t fold_duplicates(Ledger& ledger, const RunScope& scope) {
    std::vector<Candidate> candidates = find_candidates(ledger.database(), scope);
    std::vector<std::string> originals;
    StringSet named;
    for (const Candidate& candidate : candidates) {
        const bool wanted = scope.settings(candidate.source).detect_clones;
        originals.push_back(wanted ? original_of(ledger, candidate) : "");
        named.insert(originals.back());
    }

    // Of equal texts the one stands that others call canonical, else the shortest URL.
    const auto rank = [&](const Candidate* candidate) {
        return std::tuple(!named.contains(candidate->url), candidate->url.size(),
                          std::string_view(candidate->url));
    };
    std::map<std::pair<SourceId, uint64_t>, const Candidate*> best;
    for (size_t i = 0; i < candidates.size(); ++i) {
        if (originals[i].empty() && scope.settings(candidates[i].source).detect_clones) {
            const Candidate*& chosen = best[{candidates[i].source, candidates[i].hash}];
            chosen =
                chosen == nullptr || rank(&candidates[i]) < rank(chosen) ? &candidates[i] : chosen;
        }
    }

    size_t folded = 0;
    for (size_t i = 0; i < candidates.size(); ++i) {
        const auto twin = best.find({candidates[i].source, candidates[i].hash});
        if (originals[i].empty() && twin != best.end() && twin->second != &candidates[i]) {
            originals[i] = twin->second->url;
        }
        if (originals[i] != candidates[i].duplicate_of) {
            ledger.fold(ledger.find(candidates[i].id), originals[i]);
        }
        folded += originals[i].empty() ? 0 : 1;
    }
    return folded;
}

}  // namespace ds
