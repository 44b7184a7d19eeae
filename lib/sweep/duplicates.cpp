#include "sweep/duplicates.hpp"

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
    Rights rights;
    CopyRole role;
    bool may_fold;
};

// Two rows with equal text are still two documents.
bool may_fold(const Source* source) {
    return source != nullptr && source->settings.detect_clones &&
           source->kind != SourceKind::bridge && !traits_of(source->prefix).has_rows;
}

bool may_fold(const Page& page, const RunScope& scope) {
    const Source* source = scope.source(page.source);
    const auto route = scope.scope().route(page.url, source);
    return may_fold(source) && !traits_of(page.via).has_rows &&
           !(route && traits_of(route->url).has_rows);
}

// Returns the documents that may have to be folded or unfolded. The others are added to `count`.
std::vector<Candidate> find_candidates(Ledger& ledger, const RunScope& scope,
                                       DocumentCount& count) {
    struct Entry {
        uint64_t hash;
        PageId id;
        bool marked;  // by a canonical link, by a failure, or by its role among copies
    };
    std::vector<Entry> entries;
    ledger.each_document([&](const Ledger::DocumentSummary& document) {
        const Source* source = scope.source(document.source);
        const bool folded = document.is_duplicate;
        const bool related = folded || document.role != CopyRole::alone;
        const Entry entry{document.hash, document.page,
                          document.has_canonical || document.has_failure || related};
        // A hidden document is not counted, and its copies must not be folded into it.
        if (entry.marked && ledger.find(entry.id).is_hidden()) {
            return;
        }
        if (may_fold(source) || (related && source != nullptr)) {
            entries.push_back(entry);
        } else {
            ++(folded ? count.folded : count.shown);
        }
    });
    std::ranges::sort(entries, {}, &Entry::hash);

    std::vector<Candidate> candidates;
    for (size_t i = 0; i < entries.size(); ++i) {
        const uint64_t hash = entries[i].hash;
        if (entries[i].marked || (i > 0 && entries[i - 1].hash == hash) ||
            (i + 1 < entries.size() && entries[i + 1].hash == hash)) {
            const Page page = ledger.find(entries[i].id);
            candidates.push_back({page.id, page.source, hash, page.url, page.canonical,
                                  page.duplicate_of, page.rights(), page.role,
                                  may_fold(page, scope)});
        } else {
            ++count.shown;
        }
    }
    return candidates;
}

// Returns the indexed page at the end of the candidate's chain of canonical links, or an empty
// string. Site templates often name the home page on every page by mistake, so a page is folded
// into a start page only if their texts are equal. The same holds for a page that some of the
// candidate's readers may not see.
std::string original_of(Ledger& ledger, const Candidate& candidate) {
    std::string url = candidate.canonical;
    for (size_t step = 0; step < longest_canonical_chain && !url.empty(); ++step) {
        const Page target = ledger.find(url);
        if (!target.has_document() || target.is_hidden() ||
            (target.hash != candidate.hash &&
             (target.depth == 0 || !candidate.rights.includes(target.rights())))) {
            break;
        }
        if (target.canonical.empty()) {
            return url;
        }
        url = target.canonical;
    }
    return {};
}

// `originals` has an element for each candidate, which is empty unless the candidate is a
// duplicate.
std::vector<CopyRole> roles_of(std::span<const Candidate> candidates,
                               std::span<const std::string> originals) {
    std::unordered_map<std::string_view, size_t> shown;
    std::unordered_map<uint64_t, size_t> shown_with_hash;
    for (size_t i = 0; i < candidates.size(); ++i) {
        if (originals[i].empty() && candidates[i].may_fold) {
            shown[candidates[i].url] = i;
            ++shown_with_hash[candidates[i].hash];
        }
    }
    std::vector<CopyRole> roles(candidates.size());
    for (const auto& [url, i] : shown) {
        roles[i] = shown_with_hash[candidates[i].hash] > 1 ? CopyRole::twin : CopyRole::alone;
    }
    for (size_t i = 0; i < candidates.size(); ++i) {
        const auto original = shown.find(originals[i]);
        if (original != shown.end() && candidates[original->second].hash == candidates[i].hash &&
            candidates[original->second].source == candidates[i].source) {
            roles[i] = CopyRole::copy;
            roles[original->second] = CopyRole::original;
        }
    }
    return roles;
}

}  // namespace

DocumentCount fold_duplicates(Ledger& ledger, const RunScope& scope) {
    DocumentCount count;
    const std::vector<Candidate> candidates = find_candidates(ledger, scope, count);
    std::vector<std::string> originals;
    StringSet named;
    for (const Candidate& candidate : candidates) {
        originals.push_back(candidate.may_fold ? original_of(ledger, candidate) : "");
        named.insert(originals.back());
    }

    // Among equal texts, searches show the page that others name as canonical, or else the page
    // with the shortest URL.
    const auto rank = [&](const Candidate* candidate) {
        return std::tuple(!named.contains(candidate->url), candidate->url.size(),
                          std::string_view(candidate->url));
    };
    std::map<std::pair<SourceId, uint64_t>, const Candidate*> best;
    for (size_t i = 0; i < candidates.size(); ++i) {
        if (originals[i].empty() && candidates[i].may_fold) {
            const Candidate*& chosen = best[{candidates[i].source, candidates[i].hash}];
            chosen =
                chosen == nullptr || rank(&candidates[i]) < rank(chosen) ? &candidates[i] : chosen;
        }
    }

    for (size_t i = 0; i < candidates.size(); ++i) {
        const auto twin = best.find({candidates[i].source, candidates[i].hash});
        if (originals[i].empty() && candidates[i].may_fold && twin != best.end() &&
            twin->second != &candidates[i]) {
            originals[i] = twin->second->url;
        }
    }

    const std::vector<CopyRole> roles = roles_of(candidates, originals);
    for (size_t i = 0; i < candidates.size(); ++i) {
        if (originals[i] != candidates[i].duplicate_of || roles[i] != candidates[i].role) {
            ledger.fold(ledger.find(candidates[i].id), originals[i], roles[i]);
        }
        ++(originals[i].empty() ? count.shown : count.folded);
    }
    return count;
}

}  // namespace ds
