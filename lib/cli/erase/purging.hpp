// Gets the erased text out of one domain's files, whoever is writing to them at the moment.
#pragma once

#include "cli/command_line.hpp"

namespace ds {

// Returns when no erasure is left unpurged. Warns of the files that it cannot reach.
void see_to_purge(const Context& context, const Store& store);

}  // namespace ds
