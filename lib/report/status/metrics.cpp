#include "report/status/metrics.hpp"

#include "base/utf8.hpp"
#include "report/status/status.hpp"

namespace ds {
namespace {

template <class Number>
void add_gauge(MetricsWriter& out, const Metric& metric, std::string_view labels, Number value) {
    out.add(metric, labels, static_cast<double>(value));
}

void add_source_metrics(MetricsWriter& out, const std::string& labels, const SourceStatus& source) {
    add_gauge(out, {"ds_source_documents", "The documents of the source."}, labels,
              source.documents);
    add_gauge(out, {"ds_source_failed", "1 if the last attempt to read the source failed."}, labels,
              source.health == Health::failed);
    add_gauge(out,
              {"ds_source_stale",
               "1 if the last complete run is older than MaxAge, although no attempt has failed."},
              labels, source.health == Health::stale);
    if (source.last_complete) {
        add_gauge(
            out, {"ds_source_last_complete_timestamp_seconds", "When the last complete run ended."},
            labels, to_unix(*source.last_complete));
    }
    if (!source.last) {
        return;
    }
    add_gauge(out, {"ds_source_last_attempt_timestamp_seconds", "When the last attempt ended."},
              labels, to_unix(source.last->ended));
    for (const Outcome outcome : noted_outcomes) {
        add_gauge(out, {"ds_source_last_attempt_documents", "What the last attempt did."},
                  labels + ',' + metric_label("outcome", outcome_name(outcome)),
                  source.last->outcomes.at(static_cast<size_t>(outcome)));
    }
}

}  // namespace

std::string metric_label(std::string_view name, std::string_view value) {
    return fmt::format("{}=\"{}\"", name,
                       replaced(replaced(printable(value), "\\", "\\\\"), "\"", "\\\""));
}

void MetricsWriter::add(const Metric& metric, std::string_view labels, double value,
                        std::string_view suffix) {
    std::string& family = families_[metric.name];
    if (family.empty()) {
        family =
            fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", metric.name, metric.help, metric.type);
    }
    family += fmt::format("{}{}{} {}\n", metric.name, suffix,
                          labels.empty() ? "" : fmt::format("{{{}}}", labels), value);
}

std::string MetricsWriter::text() const {
    std::string all;
    for (const auto& [name, family] : families_) {
        all += family;
    }
    return all;
}

std::string status_metrics(std::span<const DomainStatus> domains) {
    MetricsWriter out;
    for (const DomainStatus& domain : domains) {
        const std::string own = metric_label("domain", domain.name);
        add_gauge(out, {"ds_healthy", "1 unless something in the domain has failed or is stale."},
                  own, domain.health() == Health::ok);
        add_gauge(out, {"ds_documents", "The documents that a search can find."}, own,
                  domain.documents);
        add_gauge(out, {"ds_running", "1 while a run or ds-index is at work."}, own,
                  domain.is_running);
        add_gauge(out, {"ds_warnings", "The warnings of the last run."}, own,
                  domain.warnings.size());
        if (domain.vectors) {
            add_gauge(out, {"ds_embedded_ratio", "The share of the documents that have vectors."},
                      own, domain.vectors->share);
        }
        for (const IndexStatus& index : domain.indexes) {
            const std::string labels = own + ',' + metric_label("index", index.name);
            add_gauge(out, {"ds_index_up", "1 if the index can be read."}, labels,
                      index.trouble.empty());
            add_gauge(
                out, {"ds_index_changes_behind", "The changes in the ledger that the index lacks."},
                labels, index.behind);
        }

        // Two lines may have the same URL, and their full names then tell them apart.
        StringMap<size_t> uses;
        std::ranges::for_each(domain.sources,
                              [&](const SourceStatus& one) { ++uses[one.name.subject]; });
        for (const SourceStatus& source : domain.sources) {
            const SourceName& name = source.name;
            add_source_metrics(
                out,
                own + ',' +
                    metric_label("source", uses[name.subject] > 1 ? name.text : name.subject),
                source);
        }
    }
    return out.text();
}

}  // namespace ds
