// Defines the ranking options that ds-query and ds-serve share.
#pragma once

#include "cli/command_line.hpp"
#include "query/synonyms.hpp"
#include "query/weights.hpp"
#include "search/service.hpp"

namespace ds {

class RankingOptions {
public:
    void add_to(CommandLine& line);

    Weights weights() const;

    // Returns the synonym lists from the configuration and from --synonyms.
    std::vector<SynonymList> synonyms(const Config& config) const;

    // For a server, which reads the configuration and the files again after each commit. If they
    // have a mistake by then, it keeps the last good lists.
    SynonymReader fresh_synonyms(const Context& context, const Config& config) const;

private:
    std::string wf_;
    std::vector<std::string> weights_;
    std::vector<std::string> synonym_files_;
};

}  // namespace ds
