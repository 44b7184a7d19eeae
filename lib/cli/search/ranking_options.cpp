#include "cli/search/ranking_options.hpp"

#include "search/searcher.hpp"

namespace ds {

void RankingOptions::add_to(CommandLine& line) {
    line.list("--weight", "SECTION=N", weights_, "Give a section this weight");
    line.option("--wf", "HEX", wf_, "Set weights by section number, from right to left");
    line.list("--synonyms", "FILE", synonym_files_,
              "Use these synonyms instead of those in the index");
}

Weights RankingOptions::weights() const {
    Weights all;
    all.set_wf(wf_);
    all.set(join(weights_, ","));
    return all;
}

std::vector<SynonymList> RankingOptions::synonyms(const Config& config) const {
    std::vector<Path> files = config.synonym_files;
    files.insert(files.end(), synonym_files_.begin(), synonym_files_.end());
    return read_synonyms(files);
}

}  // namespace ds
