// Confines a run to the folders in which a watcher has seen changes. Such a run lists those folders
// and any new ones within them, and neither visits nor sweeps anything else.
#pragma once

#include "ledger/run_log.hpp"

namespace ds {

class Confinement {
public:
    enum class Reach { entries, tree };

    Confinement() = default;

    // Reads the confinement of the latest run.
    explicit Confinement(RunLog& log);
    void save(RunLog& log) const;

    // `url` is that of a folder, or of a source that is a single file.
    void add(const std::string& url, Reach reach);

    // An empty confinement means an ordinary run.
    bool empty() const { return places_.empty(); }
    const std::map<std::string, Reach, std::less<>>& places() const { return places_; }

    // Whether the folder has to be listed.
    bool covers(std::string_view url) const;

    // Returns the pages within the confinement that the run has not reached.
    PagesBySource unreached(RunLog& log) const;

private:
    std::map<std::string, Reach, std::less<>> places_;
};

}  // namespace ds
