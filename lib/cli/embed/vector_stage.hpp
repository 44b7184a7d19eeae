// Does the work of "ds-index --vectors".
#pragma once

#include "cli/command_line.hpp"

namespace ds {

// Stores only the vectors of the records. It holds the writer lock for a moment now and then, and
// waits if another process has it. A slow model therefore keeps no run or watcher from working.
Exit index_vectors(const Context& context);

}  // namespace ds
