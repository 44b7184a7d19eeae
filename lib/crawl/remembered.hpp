// Keeps track of a store's earlier runs, for the tools that are given no configuration.
#pragma once

#include <vector>

#include "base/store.hpp"
#include "config/config.hpp"
#include "crawl/summary.hpp"

namespace ds {

bool is_run_open(const Store& store);

// Returns true if ds-run without arguments or a configuration has anything to do in this domain.
bool remembers_runs(const Store& store);

// Records the configuration file of a run that has no sources, which would otherwise record it.
void remember_config(const Store& store, const Path& file);

// Adds the configuration's warnings to the summary, marks the warnings that the last run with this
// configuration also had, and stores all warnings for the next run. If `some_sources` is true, the
// run covered only some sources, so no old warning is forgotten.
void remember_warnings(RunLog& log, const Config& config, bool some_sources, Summary& summary);

// Returns the configuration with a source for each argument. Without arguments, adds those that
// were given with this configuration before.
Config with_all_sources(const Store& store, Config config, std::vector<std::string> arguments);

// Returns the configuration file of the store's last run, or an empty path.
Path last_config(const Store& store);

// Returns the configuration files to use when the user names none. An empty path means no file.
// With arguments, the result is the file that they were last crawled with. Without arguments, it is
// every file that has sources.
std::vector<Path> remembered_configs(const Store& store, const std::vector<std::string>& arguments);

}  // namespace ds
