// Applies the updates that a run has held for each source, and removes the pages that the run did
// not reach.
#pragma once

#include "access/file_rights.hpp"
#include "crawl/frontier.hpp"
#include "crawl/witnesses.hpp"
#include "guard/census.hpp"
#include "guard/held_updates.hpp"
#include "sweep/finish.hpp"

namespace ds {

struct SweepResult {
    size_t removed = 0;
    size_t moved = 0;  // removed documents whose text now has another URL
    bool held_back = false;
};

class Sweep {
public:
    // `complete` is whether the run has made all its requests.
    Sweep(Frontier& frontier, const FinishOptions& options, bool complete, Summary& summary);

    // Unreached pages are removed only if the source was read to its end.
    SweepResult sweep(const SourceEntry& source, bool read_to_end);

    // Hides, in all sources, the documents that were refused while other documents could be read.
    void hide_refused();

private:
    enum class Decision { apply, hold, hide };

    std::vector<PageId> pages_to_sweep(SourceId source);
    std::vector<Pending> without_hidden(std::vector<Pending> pending);
    void find_survivors(const SourceEntry& source, std::span<const Pending> pending,
                        std::span<Proposal> proposals);
    bool has_reached_copy(const Page& page);
    Decision decide(const Pending& pending, const Proposal& proposal, std::string& objection);
    void carry_out(const SourceEntry& source, const Pending& pending, const Proposal& proposal,
                   Decision decision);
    void set_outcome(PageId page, Outcome outcome);

    Frontier& frontier_;
    RunLog& log_;
    const FinishOptions& options_;
    bool complete_;
    Summary& summary_;
    PagesBySource unreached_;
    PagesBySource held_;
    FileRights file_rights_;
    Census census_;
    Testimony testimony_;
    std::optional<std::unordered_map<Fingerprint, PageId>> fingerprints_;
};

}  // namespace ds
