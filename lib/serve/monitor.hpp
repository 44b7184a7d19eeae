// Records the searches of a server, in a log and as metrics, and tells how its stores are doing.
#pragma once

#include <array>
#include <mutex>

#include "report/status/searches.hpp"
#include "serve/catalog.hpp"
#include "serve/exchange.hpp"

namespace ds {

// Threads may share it.
class Monitor {
public:
    // `log` may be empty. Throws if it cannot be written.
    explicit Monitor(Path log);

    void note_search(const LoggedSearch& search);
    void note_failure(HttpStatus status);

    // Visitors are not told the cause, so it is logged, once each time that it changes.
    void note_model_trouble(const std::string& trouble);

    std::string metrics(Catalog& catalog);

private:
    // The upper ends of the histogram's buckets, in seconds.
    static constexpr std::array bounds{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                       0.1,   0.25,   0.5,   1.0,  2.5,   10.0};

    std::string search_metrics();

    Path log_;

    std::mutex mutex_;
    std::array<double, bounds.size()> quicker_{};
    double searches_ = 0;
    double seconds_ = 0;
    double fruitless_ = 0;
    double loosened_ = 0;
    double failures_ = 0;
    bool is_log_failing_ = false;
    std::string model_trouble_;

    std::mutex status_mutex_;
    std::string status_;
    Clock::time_point status_expiry_;
};

// Throws unless each served domain's indexes answer a search.
void require_readable(Catalog& catalog);

}  // namespace ds
