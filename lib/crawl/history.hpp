// Keeps a bounded history of a domain's runs, with one JSON object on each line.
#pragma once

#include "base/json_writer.hpp"
#include "base/store.hpp"
#include "config/config.hpp"
#include "crawl/summary.hpp"

namespace ds {

// The outcomes that the history counts.
inline constexpr std::array noted_outcomes{Outcome::added, Outcome::changed, Outcome::removed,
                                           Outcome::held,  Outcome::failed,  Outcome::broken};

// What a run did, in a whole domain or in one source.
struct Attempt {
    Time ended;
    bool is_complete = false;
    OutcomeCounts outcomes{};
    std::vector<std::string> problems;  // empty if only -n kept it from being complete

    bool has_failed() const { return !problems.empty(); }

    // Writes members of an object that the caller has begun.
    void write(JsonWriter& json) const;
};

struct PastSource {
    std::string name;  // as in SourceName::text
    Seconds max_age{0};
    Attempt attempt;
};

struct PastRun {
    Attempt attempt;
    Seconds took{0};
    std::string config;
    bool has_arguments = false;
    std::vector<std::string> warnings;
    std::vector<PastSource> sources;  // empty if the run could not start

    void write(JsonWriter& json) const;
};

PastRun past_run(const Summary& summary, const Config& config, bool has_arguments);

// Warns if the history cannot be written, because that must not spoil the run.
void add_to_history(const Store& store, const PastRun& run);

// Returns the oldest run first. Passes over a line that a crash has cut short.
std::vector<PastRun> read_history(const Store& store);

}  // namespace ds
