// Prints the answers to the queries that ds-query is given.
#pragma once

#include "access/reader_identity.hpp"
#include "cli/search/ranking_options.hpp"
#include "search/engine.hpp"
#include "search/meaning.hpp"

namespace ds {

using MeaningOpener =
    std::function<std::unique_ptr<MeaningSource>(const Config&, std::span<const SearchedStore>)>;

struct QueryOptions {
    std::optional<size_t> count;
    std::optional<size_t> offset;
    std::optional<size_t> passages;
    bool any = false;
    bool loose = false;
    bool strict = false;
    bool count_only = false;
    bool batch = false;
    bool no_snippet = false;
    bool facets = false;
    bool explain = false;
    std::string format;
    std::string sort;
    std::string languages;
    RankingOptions ranking;
    std::optional<ReaderIdentity> reader;  // absent if everything is shown
};

// The query is the context's arguments. Without any, each line of standard input is a query.
Exit answer_queries(const Context& context, const QueryOptions& options,
                    const ClusterOpener& open_cluster, const MeaningOpener& open_meanings);

}  // namespace ds
