// Adds the response for a file or a folder.
#pragma once

#include <functional>

#include "policy/scope.hpp"

namespace ds {

// A folder's record is no document, and links to its entries. `store` is left out of listings.
void fetch_file(Record& record, const Route& route, const Verdict& verdict, const Config& config,
                const Path& store, const std::function<void(const Record&)>& emit);

}  // namespace ds
