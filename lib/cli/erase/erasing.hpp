// Does the work of ds-erase: asks, records the erasures, and sees that they are carried out.
#pragma once

#include "cli/command_line.hpp"

namespace ds {

Exit erase_documents(const Context& context, bool asks);
Exit undo_erasures(const Context& context);
Exit list_erasures(const Context& context);

}  // namespace ds
