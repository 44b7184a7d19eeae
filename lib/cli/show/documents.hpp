// Prints the stored documents that ds-show is asked for.
#pragma once

#include "cli/command_line.hpp"
#include "search/engine.hpp"

namespace ds {

// The URLs and paths are the context's arguments. `format` is the value of --format.
Exit show_documents(const Context& context, std::string_view format,
                    const std::optional<ReaderIdentity>& reader, const ClusterOpener& open_cluster);

}  // namespace ds
