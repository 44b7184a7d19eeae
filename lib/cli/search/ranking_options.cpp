#include "cli/search/ranking_options.hpp"

#include <mutex>

#include "base/log.hpp"
#include "config/load.hpp"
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

SynonymReader RankingOptions::fresh_synonyms(const Context& context, const Config& config) const {
    struct Latest {
        std::vector<SynonymList> lists;
        std::mutex mutex;
    };
    const auto latest = std::make_shared<Latest>();
    latest->lists = synonyms(config);
    return [this, &context, latest] {
        const std::lock_guard lock(latest->mutex);
        try {
            latest->lists = synonyms(load_config(context.config_file, context.overrides, read_file,
                                                 context.store.domain));
        } catch (const Error& error) {
            warn("{}; the earlier synonyms stay in use", error.what());
        }
        return latest->lists;
    };
}

}  // namespace ds
