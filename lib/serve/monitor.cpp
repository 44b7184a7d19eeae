#include "serve/monitor.hpp"

#include <fcntl.h>

#include "base/log.hpp"
#include "report/status/metrics.hpp"
#include "report/status/status.hpp"

namespace ds {
namespace {

// The file is opened for each line, so logrotate may move it at any time and need not send a
// signal.
bool append_to_log(const Path& file, std::string_view line) {
    constexpr mode_t for_group = 0640;
    const Fd log(open(file.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, for_group));
    return log && write_all(log.get(), line);
}

}  // namespace

Monitor::Monitor(Path log) : log_(std::move(log)) {
    if (!log_.empty() && !append_to_log(log_, {})) {
        fail_errno("cannot write to the log {}", log_.string());
    }
}

void Monitor::note_search(const LoggedSearch& search) {
    const bool is_lost = !log_.empty() && !append_to_log(log_, log_line(search));
    const int cause = errno;
    const double seconds = std::chrono::duration<double>(search.took).count();

    const std::lock_guard lock(mutex_);
    if (!std::exchange(is_log_failing_, is_lost) && is_lost) {
        log_error(
            fmt::format("cannot write to the log {}: {}", log_.string(), describe_errno(cause)));
    }
    ++searches_;
    seconds_ += seconds;
    fruitless_ += search.hits == 0 ? 1 : 0;
    loosened_ += search.is_loosened ? 1 : 0;
    for (size_t i = 0; i < bounds.size(); ++i) {
        quicker_.at(i) += seconds <= bounds.at(i) ? 1 : 0;
    }
}

void Monitor::note_model_trouble(const std::string& trouble) {
    const std::lock_guard lock(mutex_);
    if (!trouble.empty() && std::exchange(model_trouble_, trouble) != trouble) {
        log_error(trouble);
    }
}

void Monitor::note_failure(HttpStatus status) {
    const std::lock_guard lock(mutex_);
    failures_ += status >= HttpStatus::unavailable ? 1 : 0;
}

std::string Monitor::search_metrics() {
    const std::lock_guard lock(mutex_);
    MetricsWriter out;
    out.add({"ds_searches_total", "The searches that were answered.", "counter"}, "", searches_);
    out.add({"ds_searches_without_hits_total", "The searches that found nothing.", "counter"}, "",
            fruitless_);
    out.add({"ds_searches_loosened_total", "The searches that had to be loosened.", "counter"}, "",
            loosened_);
    out.add({"ds_requests_failed_total", "The requests that got the status 503 or 504.", "counter"},
            "", failures_);

    const Metric duration{"ds_search_duration_seconds", "How long searches took.", "histogram"};
    for (size_t i = 0; i < bounds.size(); ++i) {
        out.add(duration, metric_label("le", fmt::format("{}", bounds.at(i))), quicker_.at(i),
                "_bucket");
    }
    out.add(duration, metric_label("le", "+Inf"), searches_, "_bucket");
    out.add(duration, "", seconds_, "_sum");
    out.add(duration, "", searches_, "_count");
    return out.text();
}

// Reading a large ledger is slow, so it takes at most a twentieth of the time.
std::string Monitor::metrics(Catalog& catalog) {
    constexpr int status_share = 20;
    const std::lock_guard lock(status_mutex_);
    if (const auto start = Clock::now(); start >= status_expiry_) {
        std::vector<DomainStatus> domains;
        for (ServedDomain& domain : catalog.domains()) {
            for (const SearchedStore& searched : domain.stores()) {
                const Store& store = searched.store;
                if (std::ranges::count(domains, store.domain, &DomainStatus::name) == 0 &&
                    std::ranges::count(domains_with_status(store.root), store.domain) > 0) {
                    domains.push_back(status_of(store, nullptr));
                }
            }
        }
        status_ = status_metrics(domains);
        status_expiry_ = start + status_share * (Clock::now() - start);
    }
    return status_ + search_metrics();
}

void require_readable(Catalog& catalog) {
    const SearchOptions options;
    for (ServedDomain& domain : catalog.domains()) {
        if (domain.name() != all_domains && (domain.has_index() || !domain.has_sites())) {
            domain.service().consult(nullptr, [&](const auto& collection) {
                return collection->engine().search(all_of({}), options)->count(1);
            });
        }
    }
}

}  // namespace ds
