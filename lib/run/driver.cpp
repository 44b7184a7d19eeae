#include "run/driver.hpp"

#include "base/json_writer.hpp"
#include "base/log.hpp"
#include "base/stream.hpp"
#include "base/utf8.hpp"
#include "config/sources.hpp"
#include "run/index_feed.hpp"
#include "run/settle.hpp"
#include "run/stages.hpp"
#include "run/tickets.hpp"

namespace ds {
namespace {

// A copy of the ledger for a dry run, which is removed afterwards.
class ScratchStore {
public:
    explicit ScratchStore(const Store& real) {
        std::string name = std::filesystem::temp_directory_path() / "ds-dry-run.XXXXXX";
        if (mkdtemp(name.data()) == nullptr) {
            fail_errno("cannot create {}", name);
        }
        store_ = {name, real.domain};
        if (std::filesystem::exists(real.ledger())) {
            Ledger(real.ledger(), Ledger::IfMissing::fail).copy_to(store_.ledger());
        }
    }
    ScratchStore(const ScratchStore&) = delete;
    ScratchStore& operator=(const ScratchStore&) = delete;
    ~ScratchStore() {
        std::error_code ignored;
        std::filesystem::remove_all(store_.root, ignored);
    }

    const Store& store() const { return store_; }

private:
    Store store_;
};

// Options go through the environment, since they may hold secrets.
Environment environment_for(const Store& store, const Config& config, const RunOptions& options) {
    const char* path = std::getenv("PATH");
    return {{"DS_STORE", std::filesystem::absolute(store.root)},
            {"DS_DOMAIN", store.domain},
            {"DS_CONFIG", config.file},
            {"DS_OPTIONS", join(options.overrides, "\n") +
                               (options.dry_run ? "\nMirrorRoot\nMirrorHeadersRoot" : "")},
            {"DS_RUN", options.dry_run ? "dry" : "yes"},
            {"PATH", own_folder().string() + ":" + (path != nullptr ? path : "/usr/bin:/bin")}};
}

std::optional<Stop> run_rounds(const Store& store, const Config& config, const RunOptions& options,
                               SignalWatch& signals, RunLog& log) {
    const std::vector<StageSpec> stages = choose_stages(config, options.start.pipeline);
    const Environment environment = environment_for(store, config, options);
    while (has_due(log)) {
        const int64_t issued = log.state().issued;
        if (auto stop = run_stages(stages, environment, signals, log)) {
            return stop;
        }
        if (log.state().issued == issued) {
            return Stop{"the --pipe command does not read its input", Exit::fatal};
        }
        if (options.skip_lost) {
            log.ledger().begin();
            Frontier frontier(log, config);
            skip_lost(frontier);
            log.ledger().commit();
        }
    }
    return std::nullopt;
}

void print_change(Output& output, const std::string& url, Outcome outcome) {
    if (Output::is_terminal()) {
        output.buffer() += fmt::format("{:8} {}", outcome_name(outcome), printable(url));
    } else {
        JsonWriter(output.buffer())
            .begin_object()
            .member("url", url)
            .member("change", outcome_name(outcome))
            .end_object();
    }
    output.end_line();
}

void publish(Ledger& ledger, const Store& store, const Config& config) {
    IndexFeed(ledger, store, config, IndexFeed::Start::as_it_is).publish();
}

Exit conclude(const Store& store, const Config& config, const RunOptions& options, RunLog& log,
              const std::optional<Stop>& stop) {
    const Fd lock = lock_store(store, Role::writer);
    Output output;
    FinishOptions finish{.force = options.force, .skip_lost = options.skip_lost && !stop};
    if (stop && stop->resumable) {
        finish.interruption = stop->message;
    }
    if (options.dry_run) {
        finish.on_change = [&](const std::string& url, Outcome outcome) {
            print_change(output, url, outcome);
        };
    }

    Summary summary = finish_run(log, config, finish);
    if (stop && !stop->resumable) {
        summary.problems.insert(summary.problems.begin(), stop->message);
    }
    if (!options.dry_run) {
        publish(log.ledger(), store, config);
    }
    output.flush();
    log_summary(summary);
    if (options.json) {
        encode(summary, output.buffer());
        output.end_line();
        output.flush();
    }
    return stop ? stop->exit : summary.exit();
}

Exit run_in(const Store& store, const Config& config, const RunOptions& options,
            SignalWatch& signals) {
    const Fd lock = lock_store(store, Role::run);
    lock_store(store, Role::writer);
    Ledger ledger(store.ledger(), Ledger::IfMissing::create);
    RunLog log(ledger);
    start_run(log, config, options.start);
    const std::optional<Stop> stop = run_rounds(store, config, options, signals, log);
    return conclude(store, config, options, log, stop);
}

}  // namespace

Exit run_whole(const Store& store, const Config& config, const RunOptions& options) {
    SignalWatch signals;
    return options.dry_run ? run_in(ScratchStore(store).store(), config, options, signals)
                           : run_in(store, config, options, signals);
}

Exit run_start(const Store& store, const Config& config, const RunOptions& options) {
    const Fd lock = lock_store(store, Role::run);
    Ledger ledger(store.ledger(), Ledger::IfMissing::create);
    RunLog log(ledger);
    start_run(log, config, options.start);
    return Exit::done;
}

Exit run_finish(const Store& store, const Config& config, const RunOptions& options) {
    Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
    const Fd lock = lock_store(store, Role::run);
    RunLog log(ledger);
    return conclude(store, config, options, log, std::nullopt);
}

Exit run_clear(const Store& store, const Config& config, const RunOptions& options) {
    if (!std::filesystem::exists(store.ledger())) {
        return Exit::done;
    }
    const Fd run_lock = lock_store(store, Role::run);
    const Fd writer_lock = lock_store(store, Role::writer);
    Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
    RunLog log(ledger);
    const size_t documents = clear_sources(log, options.start.arguments);
    publish(ledger, store, config);
    if (wants_summary()) {
        warn("{} removed", counted(documents, "document"));
    }
    return Exit::done;
}

std::vector<Path> remembered_configs(const Store& store,
                                     const std::vector<std::string>& arguments) {
    if (!std::filesystem::exists(store.ledger())) {
        return {Path()};
    }
    Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
    RunLog log(ledger);
    const std::vector<SourceEntry> sources = log.sources();
    std::vector<Path> files;
    const auto add = [&](const Path& file) {
        if (std::ranges::count(files, file) == 0) {
            files.push_back(file);
        }
    };
    for (const std::string& argument : arguments) {
        const auto known = std::ranges::find(
            sources, source_for_argument(argument_url(log, argument), {}).name, &SourceEntry::name);
        add(known == sources.end() ? "" : known->config);
    }
    if (files.size() > 1) {
        fail(
            "these arguments were not all crawled with the same configuration; run them apart, or "
            "name one with -c");
    }
    for (const SourceEntry& source : arguments.empty() ? sources : std::vector<SourceEntry>()) {
        if (!source.config.empty() || !log.arguments(source.id).empty()) {
            add(source.config);
        }
    }
    // A run that is still open can be resumed only if it comes first.
    std::ranges::stable_partition(
        files, [last = log.state().config](const Path& file) { return file == last; });
    return files.empty() ? std::vector{Path()} : files;
}

bool is_run_open(const Store& store) {
    Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
    return RunLog(ledger).state().phase != Phase::finished;
}

Path last_config(const Store& store) {
    if (!std::filesystem::exists(store.ledger())) {
        return {};
    }
    Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
    return RunLog(ledger).state().config;
}

}  // namespace ds
