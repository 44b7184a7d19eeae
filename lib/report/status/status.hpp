// Finds out how each source of a domain is doing. It only reads, and takes no lock.
#pragma once

#include "crawl/history.hpp"

namespace ds {

// A later value is worse.
enum class Health { ok, stale, failed };
inline constexpr auto health_names = names_for<Health>("ok", "stale", "failed");

// Why some URLs of a source give no document, or an old one.
struct CommonReason {
    std::string code;
    size_t count = 0;
    std::string message;  // that of the example
    std::string example;
};

struct SourceStatus {
    SourceName name;  // empty for the documents that were stored outside a run
    size_t documents = 0;
    std::optional<Attempt> last;
    std::optional<Time> last_complete;
    Seconds max_age{0};
    std::vector<CommonReason> reasons;  // the commonest first
    Health health = Health::ok;
};

struct IndexStatus {
    std::string name;
    uint64_t behind = 0;  // the changes of the ledger that it lacks
    std::string trouble;  // why it cannot be read
};

struct VectorStatus {
    std::string model;
    size_t lacking = 0;  // documents
    double share = 1;    // that is done
};

struct DomainStatus {
    std::string name;
    size_t documents = 0;
    bool is_running = false;
    std::vector<PastRun> history;
    std::vector<std::string> problems;  // those that are not of one source
    std::vector<std::string> warnings;
    std::vector<SourceStatus> sources;  // the worst first
    std::vector<IndexStatus> indexes;
    std::optional<VectorStatus> vectors;  // set if there is an Embed line

    Health health() const;
};

// `config` overrides the MaxAge that the runs have recorded. It may be null.
DomainStatus status_of(const Store& store, const Config* config);

// Returns the domains that have a ledger, or whose first run has failed.
std::vector<std::string> domains_with_status(const Path& root);

// The results end with a newline.
std::string status_text(std::span<const DomainStatus> domains, bool is_whole);
std::string history_text(std::span<const DomainStatus> domains);
std::string status_json(const DomainStatus& domain, bool with_history);
std::string status_metrics(std::span<const DomainStatus> domains);

}  // namespace ds
