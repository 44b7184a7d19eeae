// Fills in the vectors of a domain's documents, after their text has become searchable.
#pragma once

#include "supervise/driver.hpp"

namespace ds {

// Does nothing without an Embed line, or if another process is at it. A failure is added to the
// summary. With `checks_model`, the server is asked which model it has even if no vector is
// missing.
void run_embedding(const Store& store, const Config& config, const RunOptions& options,
                   bool checks_model, Summary& summary);

// Starts "ds-run --embed" for the domain, and does not wait for it.
Process start_embedding(const Store& store, const Config& config, const RunOptions& options);

}  // namespace ds
