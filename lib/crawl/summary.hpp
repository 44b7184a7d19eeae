// Reports what a run did, as text and as JSON.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

// What a run did in one source. The pages to which nothing happened are not counted.
struct SourceNews {
    SourceId id = 0;
    std::string name;  // as in SourceName::text
    OutcomeCounts outcomes{};
};

struct Summary {
    std::string domain;
    int64_t run = 0;
    Seconds took{0};
    size_t documents = 0;  // searchable now, in the whole domain
    size_t duplicates = 0;
    size_t hidden = 0;    // kept, although ds may no longer read them
    size_t need_ocr = 0;  // PDFs without text, in sources that have no OCR line
    size_t due = 0;       // left for the next run by -n
    std::array<size_t, outcome_count> outcomes{};
    std::vector<std::string> problems;  // each makes the run incomplete
    std::vector<std::string> warnings;
    std::vector<SourceNews> sources;
    StringMap<SourceId> culprits;  // for each problem that concerns only one source
    std::vector<Remark> traps;
    std::vector<Remark> sitemaps;
    StringMap<std::string> warning_keys;  // for warnings whose details vary from run to run
    StringSet repeated;                   // the keys of the warnings that the previous run also had
    bool fatal = false;                   // a problem will not go away by itself
    bool interrupted = false;

    size_t& operator[](Outcome outcome) { return outcomes.at(static_cast<size_t>(outcome)); }
    size_t operator[](Outcome outcome) const { return outcomes.at(static_cast<size_t>(outcome)); }
    // A source of 0 stands for all sources.
    void add_problem(SourceId source, std::string text);

    // Adds the other summary's outcomes, problems and warnings.
    void add(const Summary& other);
    Exit exit() const {
        return fatal ? Exit::fatal : problems.empty() ? Exit::done : Exit::incomplete;
    }
};

// Returns a text such as "3 added, 1 changed, 20 unchanged".
std::string describe_outcomes(const std::array<size_t, outcome_count>& outcomes);

std::string_view outcome_name(Outcome outcome);

struct WarningLine {
    std::string key;  // the same in every run for a warning that has not changed
    std::string text;
};

// Returns the warnings, the traps, and the sitemaps from which no URL was accepted.
std::vector<WarningLine> warning_lines(const Summary& summary);

// Prints the problems and the new warnings to standard error. Also prints the counts and the
// repeated warnings if there is a problem or wants_summary() is true.
void log_summary(const Summary& summary, std::string_view prefix);

void encode(const Summary& summary, std::string& out);
// Reads the counts, problems and warnings that encode() wrote. Throws unless the line is a JSON
// object.
Summary decode_summary(std::string_view line);

}  // namespace ds
