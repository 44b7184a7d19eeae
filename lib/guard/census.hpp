// Counts a domain's documents as they are before the deletion guard decides. One pass over the
// ledger serves all sources.
#pragma once

#include "guard/guard.hpp"
#include "ledger/run_log.hpp"

namespace ds {

class Census {
public:
    // `born` marks the documents that this run, or this exchange with a bridge, has added.
    Census(RunLog& log, int64_t born) : log_(log), born_(born) {}

    size_t documents(SourceId source) { return tally(source).documents; }
    SourceFacts facts(SourceId source, const SourceSettings& settings);

    // Returns the documents that have this hash.
    std::span<const StoredDocument> with_hash(uint64_t hash);

private:
    struct Tally {
        size_t documents = 0;
        std::vector<uint64_t> added;
    };

    // Reads the documents on first use, so a run that changes nothing never reads them.
    void read();
    const Tally& tally(SourceId source);

    RunLog& log_;
    int64_t born_;
    std::optional<std::vector<StoredDocument>> by_hash_;
    std::unordered_map<SourceId, Tally> tallies_;
};

}  // namespace ds
