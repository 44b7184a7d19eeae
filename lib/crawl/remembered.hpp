// What a store remembers of its runs, for the tools that are given no configuration.
#pragma once

#include <vector>

#include "base/store.hpp"
#include "config/config.hpp"
#include "crawl/summary.hpp"

namespace ds {

bool is_run_open(const Store& store);

// Whether a bare ds-run has anything to do in this domain.
bool remembers_runs(const Store& store);

// For a run that has no sources to remember it by.
void remember_config(const Store& store, const Path& file);

// Adds the configuration's warnings to the summary, notes there which warnings the last run with
// this configuration had too, and remembers them for the next. A run that has covered only
// `some_sources` forgets none.
void remember_warnings(RunLog& log, const Config& config, bool some_sources, Summary& summary);

// The configuration file of the store's last run, if there was one.
Path last_config(const Store& store);

// The configuration files to run with when none is named; an empty path stands for no file.
// Arguments take the one that they were crawled with. Without any, it is all that have sources.
std::vector<Path> remembered_configs(const Store& store, const std::vector<std::string>& arguments);

}  // namespace ds
