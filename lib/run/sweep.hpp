// Applies to one source what a run has held for it, and removes what the run did not reach.
#pragma once

#include "run/finish.hpp"
#include "run/frontier.hpp"

namespace ds {

struct SweepResult {
    size_t removed = 0;
    bool held_back = false;
};

// Unreached pages are removed only if the source was read to its end.
SweepResult sweep_source(Frontier& frontier, const SourceEntry& source, bool read_to_end,
                         const FinishOptions& options, Summary& summary);

}  // namespace ds
