#include "report/status/status.hpp"

#include <ranges>

#include "base/utf8.hpp"
#include "erasure/erasures.hpp"
#include "index/format/snapshot.hpp"
#include "ingest/index_feed.hpp"
#include "ledger/vector_log.hpp"
#include "search/opensearch/sink.hpp"

namespace ds {
namespace {

constexpr size_t most_reasons = 5;
constexpr Seconds status_patience{2};

bool is_worth_reporting(const Reason& reason) {
    return !is_one_of(reason.code, {code::listing, code::redirect, code::renamed, code::href_only,
                                    code::check_only, code::erased});
}

// URLs count together if they have the same code and the same status.
std::map<SourceId, std::vector<CommonReason>> commonest_reasons(Ledger& ledger) {
    std::map<std::tuple<SourceId, std::string, int64_t>, CommonReason> groups;
    ledger.each_troubled_page([&](const Page& page) {
        const std::optional<Reason>& reason = page.failure ? page.failure : page.reason;
        if (reason && is_worth_reporting(*reason) && !is_guide(page.kind)) {
            const int64_t status = (page.failure ? page.failure_status : page.status).value_or(0);
            CommonReason& group = groups[{page.source, reason->code, status}];
            group =
                group.count == 0 ? CommonReason{reason->code, 0, reason->text(), page.url} : group;
            ++group.count;
        }
    });

    std::map<SourceId, std::vector<CommonReason>> reasons;
    for (auto& [key, group] : groups) {
        reasons[std::get<0>(key)].push_back(std::move(group));
    }
    for (auto& [source, list] : reasons) {
        std::ranges::stable_sort(list, std::greater(), &CommonReason::count);
        list.resize(std::min(list.size(), most_reasons));
    }
    return reasons;
}

IndexStatus index_status(const IndexAddress& address, const Store& store, Ledger& ledger) {
    IndexStatus status{address.name()};
    try {
        std::optional<Manifest> manifest;
        if (address.is_cluster()) {
            manifest =
                cluster_sink(address, std::string(store.worker()), status_patience)->manifest();
        } else if (std::filesystem::exists(manifest_path(address.folder()))) {
            manifest = Snapshot(address.folder()).manifest();
        }
        if (manifest && manifest->ledger_id != ledger.id()) {
            fail("it was built from another ledger");
        }
        status.behind = ledger.count_changes_after(manifest ? manifest->watermark : 0);
        if (!manifest && status.behind > 0 && !is_locked(lock_path(store, Role::writer))) {
            fail("it does not exist; \"ds-index --rebuild\" makes it");
        }
    } catch (const Error& error) {
        status.trouble = error.what();
    }
    return status;
}

// Whether a run that did not get as far as its sources was meant for a source of this file.
bool was_meant_for(const PastRun& run, std::string_view config) {
    return run.sources.empty() && run.attempt.has_failed() && !run.has_arguments &&
           (run.config.empty() || run.config == config);
}

class StatusReader {
public:
    StatusReader(const Store& store, const Config* config)
        : store_(store), config_(config), status_{store.domain} {}

    DomainStatus read() {
        try {
            status_.history = read_history(store_);
            if (status_.history.empty() || std::filesystem::exists(store_.ledger())) {
                read_ledger();
            }
            if (!Erasures::of(store_).unpurged().empty()) {
                status_.warnings.emplace_back(
                    "an erasure is not finished; \"ds-erase --list\" shows which");
            }
        } catch (const Error& error) {
            status_.problems.emplace_back(error.what());
        }
        add_last_runs();
        std::ranges::stable_sort(status_.sources, std::greater(), &SourceStatus::health);
        return std::move(status_);
    }

private:
    // The locks are looked at before and after, because a run may start or end meanwhile.
    void read_ledger() {
        const bool was_running = is_running();
        Ledger ledger(store_.ledger(), Ledger::Access::read);
        ledger.begin_reading();
        RunLog log(ledger);
        run_ = log.state();
        status_.is_running = was_running || is_running();
        if (run_.phase != Phase::finished && !run_.paused && !status_.is_running) {
            status_.problems.push_back(fmt::format(
                "the run that started at {} was not finished; the next ds-run resumes it",
                format_rfc3339(run_.started)));
        }

        index_history();
        std::map<SourceId, size_t> documents = log.documents_by_source();
        std::map<SourceId, std::vector<CommonReason>> reasons = commonest_reasons(ledger);
        for (const SourceEntry& source : log.sources()) {
            status_.sources.push_back({.name = source.name,
                                       .documents = documents[source.id],
                                       .reasons = std::move(reasons[source.id])});
            judge(status_.sources.back(), source);
        }
        if (documents[0] > 0) {
            status_.sources.push_back(
                {.documents = documents[0], .reasons = std::move(reasons[0])});
        }
        status_.documents = ledger.shown_documents();
        for (const IndexAddress& address : written_indexes(store_, {})) {
            status_.indexes.push_back(index_status(address, store_, ledger));
        }
        read_vectors(ledger);
    }

    void read_vectors(Ledger& ledger) {
        if (std::ranges::any_of(status_.indexes,
                                [](const IndexStatus& one) { return !one.trouble.empty(); })) {
            return;
        }
        if (const EmbedServer server =
                embed_server_for(store_, config_ == nullptr ? Config() : *config_);
            !server.url.empty()) {
            VectorLog vectors(ledger);
            const size_t lacking = vectors.lacking(server.model_name()).size();
            const size_t all = lacking == 0 ? 1 : vectors.lacking({}).size();
            status_.vectors = {
                server.model, lacking,
                1 - static_cast<double>(lacking) / static_cast<double>(std::max(all, lacking))};
        }
    }

    bool is_running() const {
        return std::ranges::any_of(std::array{Role::run, Role::writer, Role::host},
                                   [&](Role role) { return is_locked(lock_path(store_, role)); });
    }

    void index_history() {
        for (size_t i = 0; i < status_.history.size(); ++i) {
            for (const PastSource& source : status_.history[i].sources) {
                attempts_[source.name].emplace_back(i, &source);
            }
        }
    }

    void judge(SourceStatus& status, const SourceEntry& source) {
        status.max_age = SourceSettings().max_age;
        size_t later = 0;
        // A source that was never complete is as old as its first attempt. A store from before the
        // history knows only its last run.
        Time since = run_.number == 0 ? now() : run_.started;
        for (const auto& [place, past] : attempts_[valid_utf8(source.name.text)]) {
            since = later == 0 || past->attempt.is_complete ? past->attempt.ended : since;
            status.last_complete =
                past->attempt.is_complete ? past->attempt.ended : status.last_complete;
            status.last = past->attempt;
            status.max_age = past->max_age;
            later = place + 1;
        }
        for (const PastRun& run : std::span(status_.history).subspan(later)) {
            status.last = was_meant_for(run, valid_utf8(source.config)) ? run.attempt : status.last;
        }

        if (config_ != nullptr) {
            const auto place = config_->source_places.find(source.name.text);
            status.max_age = config_
                                 ->settings_of(place == config_->source_places.end()
                                                   ? nullptr
                                                   : &config_->sources[place->second])
                                 .max_age;
        }
        const bool is_stale = status.max_age > Seconds(0) && now() - since > status.max_age;
        status.health = status.last && status.last->has_failed() ? Health::failed
                        : is_stale                               ? Health::stale
                                                                 : Health::ok;
    }

    // Each configuration has its own runs, so the warnings are those of each one's last run.
    void add_last_runs() {
        StringSet configs;
        for (const PastRun& run : std::views::reverse(status_.history)) {
            if (!run.sources.empty() && configs.insert(run.config).second) {
                status_.warnings.insert(status_.warnings.end(), run.warnings.begin(),
                                        run.warnings.end());
            }
        }
        if (status_.history.empty()) {
            return;
        }
        const PastRun& last = status_.history.back();
        for (const std::string& problem : last.attempt.problems) {
            if (std::ranges::none_of(last.sources, [&](const PastSource& one) {
                    return std::ranges::count(one.attempt.problems, problem) > 0;
                })) {
                status_.problems.push_back(problem);
            }
        }
    }

    const Store& store_;
    const Config* config_;
    DomainStatus status_;
    RunState run_;
    // By the source's name, each with its place in the history.
    StringMap<std::vector<std::pair<size_t, const PastSource*>>> attempts_;
};

}  // namespace

Health DomainStatus::health() const {
    const bool has_trouble =
        std::ranges::any_of(indexes, [](const IndexStatus& one) { return !one.trouble.empty(); });
    return has_trouble || !problems.empty() ? Health::failed
           : sources.empty()                ? Health::ok
                                            : sources.front().health;
}

DomainStatus status_of(const Store& store, const Config* config) {
    return StatusReader(store, config).read();
}

// A failure to start is noted under "default" if the store has no domain yet. That note is outdated
// once other domains have been crawled.
std::vector<std::string> domains_with_status(const Path& root) {
    std::vector<std::string> names = stored_domains(root);
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(root, ignored)) {
        const Store store{root, entry.path().filename()};
        if (std::ranges::count(names, store.domain) == 0 &&
            std::filesystem::exists(store.history(), ignored) &&
            (store.domain != Store().domain || stored_domains(root).empty())) {
            names.push_back(store.domain);
        }
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace ds
