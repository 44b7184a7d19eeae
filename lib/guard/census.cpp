#include "guard/census.hpp"

#include "guard/login_forms.hpp"

namespace ds {

void Census::read() {
    if (by_hash_) {
        return;
    }
    by_hash_ = log_.documents();
    std::ranges::sort(*by_hash_, {}, &StoredDocument::hash);
    for (const StoredDocument& document : *by_hash_) {
        Tally& tally = tallies_[document.source];
        ++tally.documents;
        if (document.born == born_) {
            tally.added.push_back(document.hash);
        }
    }
}

const Census::Tally& Census::tally(SourceId source) {
    read();
    return tallies_[source];
}

SourceFacts Census::facts(SourceId source, const SourceSettings& settings) {
    return {tally(source).documents, tally(source).added, settings.credentials.are_given(),
            settings.max_delete};
}

std::span<const StoredDocument> Census::with_hash(uint64_t hash) {
    read();
    const auto found = std::ranges::equal_range(*by_hash_, hash, {}, &StoredDocument::hash);
    return {found.begin(), found.end()};
}

}  // namespace ds
