// What a run did, for people and as JSON.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

struct Summary {
    std::string domain;
    int64_t run = 0;
    Seconds took{0};
    size_t documents = 0;  // that can be found now, in the whole domain
    size_t duplicates = 0;
    size_t hidden = 0;  // kept, although ds may no longer read them
    size_t due = 0;     // left for the next run by -n
    std::array<size_t, outcome_count> outcomes{};
    std::vector<std::string> problems;  // each makes the run incomplete
    std::vector<std::string> warnings;
    std::vector<Remark> traps;
    std::vector<Remark> sitemaps;
    StringMap<std::string> warning_keys;  // for the warnings whose details drift from run to run
    StringSet repeated;                   // the keys of the warnings that the run before had too
    bool fatal = false;                   // one of the problems will not pass by itself
    bool interrupted = false;

    size_t& operator[](Outcome outcome) { return outcomes.at(static_cast<size_t>(outcome)); }
    size_t operator[](Outcome outcome) const { return outcomes.at(static_cast<size_t>(outcome)); }
    // Its outcomes, problems and warnings.
    void add(const Summary& other);
    Exit exit() const {
        return fatal ? Exit::fatal : problems.empty() ? Exit::done : Exit::incomplete;
    }
};

// Such as "3 added, 1 changed, 20 unchanged".
std::string describe_outcomes(const std::array<size_t, outcome_count>& outcomes);

std::string_view outcome_name(Outcome outcome);

struct WarningLine {
    std::string key;  // the same in every run for a warning that has not changed
    std::string text;
};

// With the traps, and the sitemaps that have led to nothing.
std::vector<WarningLine> warning_lines(const Summary& summary);

// Problems and new warnings go to standard error. The counts and the repeated warnings do too if
// there is a problem or somebody is watching.
void log_summary(const Summary& summary, std::string_view prefix);

void encode(const Summary& summary, std::string& out);
// Its counts, problems and warnings. Throws unless it is a JSON object.
Summary decode_summary(std::string_view line);

}  // namespace ds
