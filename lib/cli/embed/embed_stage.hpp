// Does the work of ds-embed.
#pragma once

#include "cli/command_line.hpp"

namespace ds {

// If the server fails, the records pass on without vectors and the result is Exit::incomplete.
Exit embed_records(const Context& context);

}  // namespace ds
