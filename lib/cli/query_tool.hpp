// What ds-query does once its options are read.
#pragma once

#include "cli/command_line.hpp"
#include "cli/ranking_options.hpp"
#include "search/engine.hpp"

namespace ds {

struct QueryOptions {
    std::optional<size_t> count;
    std::optional<size_t> offset;
    bool any = false;
    bool count_only = false;
    bool batch = false;
    bool no_snippet = false;
    bool facets = false;
    bool explain = false;
    std::string format;
    std::string sort;
    RankingOptions ranking;
};

Exit query_tool(const Context& context, const QueryOptions& options,
                const ClusterOpener& open_cluster);

// Becomes the twin of ds-query that can search a cluster.
[[noreturn]] void hand_over(char** argv);

}  // namespace ds
