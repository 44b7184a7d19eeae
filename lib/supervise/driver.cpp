#include "supervise/driver.hpp"

#include <numeric>

#include "base/json_writer.hpp"
#include "base/log.hpp"
#include "base/stream.hpp"
#include "base/utf8.hpp"
#include "config/sources.hpp"
#include "crawl/remembered.hpp"
#include "crawl/settle.hpp"
#include "crawl/tickets.hpp"
#include "guard/feed_settle.hpp"
#include "ingest/index_feed.hpp"
#include "ingest/purge.hpp"
#include "ingest/tune.hpp"
#include "ledger/feed_log.hpp"
#include "process/guard.hpp"
#include "response/mirror.hpp"
#include "supervise/folder_check.hpp"
#include "supervise/indexer_host.hpp"
#include "supervise/pipeline.hpp"
#include "url/identity.hpp"

namespace ds {

void publish_run(Ledger& ledger, const Store& store, const Config& config, Summary& summary) {
    try {
        IndexFeed feed(ledger, store, config, IndexFeed::Start::as_it_is);
        purge_erased(ledger, feed, store, config);
        feed.publish().require_current();
    } catch (const Error& error) {
        if (error.exit() != Exit::incomplete) {
            throw;
        }
        if (std::ranges::count(summary.problems, error.what()) == 0) {
            summary.problems.emplace_back(error.what());
        }
    }
}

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

namespace {

OwnPipe pipe_of(const Config& config, const RunOptions& options) {
    return options.start.pipeline.empty() ? config.pipe : OwnPipe{options.start.pipeline};
}

// Returns the ds-run flags that correspond to the start options.
std::vector<std::string> start_flags(const StartOptions& start) {
    std::vector<std::string> flags;
    if (start.all_due) {
        flags.emplace_back("-a");
    }
    if (start.refetch) {
        flags.emplace_back("-m");
    }
    if (start.budget) {
        flags.insert(flags.end(), {"-n", std::to_string(*start.budget)});
    }
    if (!start.pipeline.empty()) {
        flags.insert(flags.end(), {"--pipe", start.pipeline});
    }
    return flags;
}

// Applies the deferred changes to the mirror, and removes the cookies if the run is finished.
void tidy_up(RunLog& log, const Store& store) {
    settle_mirror(store.deferred_mirror(), [&](const std::string& url, std::string_view digest) {
        const Page page = log.ledger().find(url);
        const bool is_stored = digest.empty()
                                   ? !page.has_document()
                                   : page.digest == digest || page.digest.empty() || page.truncated;
        return is_stored && !page.failure && !log.held(page.id);
    });
    if (log.state().phase == Phase::finished) {
        std::filesystem::remove(store.cookies());
    }
}

void require_work(const Store& store, const Config& config, const RunOptions& options) {
    if (!std::filesystem::exists(store.ledger())) {
        require_no_lost_ledger(store);
        require_something_to_crawl(config, options.start.arguments);
    }
}

Stages feed_stages(const Source& bridge, const Config& config, const RunOptions& options) {
    return choose_stages(bridge_stage(bridge, options.full ? std::vector<std::string>{"--full"}
                                                           : std::vector<std::string>()),
                         config, pipe_of(config, options));
}

Stages confirm_stages(const Source& bridge, const RunOptions& options) {
    std::vector<std::string> flags{"--confirm"};
    if (options.force) {
        flags.emplace_back("--force");
    }
    if (options.skip_lost) {
        flags.emplace_back("--lost=skip");
    }
    return {bridge_stage(bridge, std::move(flags))};
}

std::string crawl_status(RunLog& log) {
    const auto outcomes = log.tally();
    const auto count = [&](Outcome outcome) { return outcomes.at(static_cast<size_t>(outcome)); };
    const size_t all = std::accumulate(outcomes.begin(), outcomes.end(), size_t{0});
    return fmt::format("{} of {} URLs done, {} new, {} failed", all - count(Outcome::queued), all,
                       count(Outcome::added), count(Outcome::failed) + count(Outcome::broken));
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

class Driver {
public:
    Driver(const Store& store, const Config& config, const RunOptions& options,
           Ledger::Access access)
        : store_(store),
          config_(config),
          options_(options),
          ledger_(store.ledger(), access),
          lock_(lock_store(store, Role::run)),
          log_(ledger_),
          environment_(environment_for(store, config, options)) {}

    void start(const std::string& pipeline) {
        StartOptions options = options_.start;
        options.pipeline = pipeline;
        start_run(log_, config_, options);
    }

    // Feeds come first, because a page that a feed lists belongs to its bridge and not to the
    // crawl.
    Summary run(SignalWatch& signals) {
        lock_store(store_, Role::writer);
        if (const RunState last = log_.state();
            is_confined() && last.phase != Phase::finished && Confinement(log_).empty()) {
            throw RunIsOpen(store_, last.paused);
        }
        const Fd watcher = options_.watches ? lock_store(store_, Role::watcher) : Fd();

        for (const Source& source : config_.sources) {
            if (source.kind == SourceKind::bridge && !is_confined() && !exchange(source, signals)) {
                return {.domain = store_.domain,
                        .problems = {"interrupted; run again to resume"},
                        .interrupted = true};
            }
        }
        start(pipe_of(config_, options_).command);
        return conclude(crawl(signals));
    }

    Summary conclude(const std::optional<Stop>& stop) {
        const Fd lock = lock_store(store_, Role::writer);
        Output output;
        FinishOptions finish{.force = options_.force, .skip_lost = options_.skip_lost && !stop};
        if (stop && stop->resumable) {
            finish.interruption = stop->message;
        }
        if (options_.dry_run) {
            finish.on_change = [&](const std::string& url, Outcome outcome) {
                print_change(output, url, outcome);
            };
        }

        Summary summary = finish_run(log_, config_, finish);
        if (stop && !stop->resumable) {
            summary.problems.insert(summary.problems.begin(), stop->message);
        }
        summary.add(feeds_);
        if (!options_.dry_run) {
            publish_run(ledger_, store_, config_, summary);
        }
        tidy_up(log_, store_);
        if (!options_.dry_run) {
            // A fetcher may have written a copy after the document was erased.
            purge_mirror(ledger_, Erasures::of(store_), store_, config_);
            std::ranges::move(tuning_warnings(ledger_, config_.tuning),
                              std::back_inserter(summary.warnings));
        }
        if (!is_within_indexer()) {
            remember_warnings(log_, config_, !options_.start.arguments.empty() || is_confined(),
                              summary);
        }
        output.flush();
        summary.domain = store_.domain;
        summary.fatal = summary.fatal || (stop && stop->exit == Exit::fatal);
        summary.interrupted = stop && stop->interrupted;
        return summary;
    }

    size_t clear() {
        const Fd lock = lock_store(store_, Role::writer);
        const size_t documents = clear_sources(log_, options_.start.arguments);
        IndexFeed feed(ledger_, store_, config_, IndexFeed::Start::as_it_is);
        compact_store(ledger_, feed);
        return documents;
    }

private:
    bool is_confined() const { return !options_.start.confinement.empty(); }

    // Returns false if the exchange was interrupted.
    bool exchange(const Source& bridge, SignalWatch& signals) {
        if (options_.dry_run) {
            feeds_.warnings.push_back(
                bridge.name.text +
                " is left out of the dry run, because asking a bridge changes its state");
            return true;
        }
        const auto status = [&] { return "reading " + bridge.name.text; };
        std::optional<Stop> stop =
            run_stages(feed_stages(bridge, config_, options_), environment_, signals, status);
        stop = stop ? stop
                    : run_stages(confirm_stages(bridge, options_), environment_, signals, status);
        feeds_.sources.push_back({log_.id_of(bridge.name), bridge.name.text});
        SourceNews& news = feeds_.sources.back();
        if (stop) {
            feeds_.add_problem(news.id, fmt::format("the exchange with {} is incomplete: {}",
                                                    bridge.name.text, stop->message));
            feeds_.fatal = feeds_.fatal || stop->exit == Exit::fatal;
        }
        if (FeedLog feed(ledger_);
            news.id != 0 && feed.exchange(news.id).step != ExchangeStep::asked) {
            feed.each_entry(news.id, [&](const FeedEntry& entry) {
                const Outcome outcome =
                    entry.outcome == Outcome::queued ? Outcome::lost : entry.outcome;
                ++feeds_[outcome];
                ++news.outcomes.at(static_cast<size_t>(outcome));
            });
            if (const auto unindexed = unindexed_entries(log_, news.id)) {
                feeds_.warnings.push_back(bridge.name.text + ": " + unindexed->text);
            }
        }
        return !stop || !stop->interrupted;
    }

    std::optional<Stop> crawl(SignalWatch& signals) {
        const OwnPipe own = pipe_of(config_, options_);
        const RunScope scope(log_, config_);
        const Stages stages = choose_stages(list_stage(own.command), scope.config(), own);
        // Long work on an index is left to ds-index, which a signal can stop.
        if (own.command.empty() && has_only_plain_trees(scope.config()) && has_due(log_) &&
            are_indexes_current(ledger_, store_, config_)) {
            check_folders(log_, store_, config_);
            if (signals.wait(std::chrono::milliseconds(0))) {
                return Stop::by_signal();
            }
        }
        while (has_due(log_)) {
            const int64_t issued = log_.state().issued;
            if (auto stop =
                    run_stages(stages, environment_, signals, [&] { return crawl_status(log_); })) {
                return stop;
            }
            if (log_.state().issued == issued) {
                return Stop{"the --pipe command does not read its input", Exit::fatal};
            }
            if (options_.skip_lost) {
                ledger_.begin();
                Settler(log_, config_).skip_lost();
                ledger_.commit();
            }
        }
        return std::nullopt;
    }

    const Store& store_;
    const Config& config_;
    const RunOptions& options_;
    Ledger ledger_;
    Fd lock_;
    RunLog log_;
    Environment environment_;
    Summary feeds_;
};

}  // namespace

Summary run_whole(const Store& store, const Config& config, const RunOptions& options) {
    require_work(store, config, options);
    SignalWatch signals;
    if (!options.dry_run) {
        return Driver(store, config, options, Ledger::Access::create).run(signals);
    }
    const Guard guard;
    const ScratchFolder scratch;
    guard.take_folder(scratch.path());
    const Store copy{scratch.path(), store.domain};
    if (std::filesystem::exists(store.ledger())) {
        Ledger(store.ledger(), Ledger::Access::read).copy_to(copy.ledger());
        Erasures::edit(copy, [&](std::vector<Erasure>& all) { all = Erasures::of(store).all(); });
    }
    return Driver(copy, config, options, Ledger::Access::create).run(signals);
}

void run_start(const Store& store, const Config& config, const RunOptions& options) {
    require_work(store, config, options);
    Driver(store, config, options, Ledger::Access::create).start(options.start.pipeline);
}

Summary run_finish(const Store& store, const Config& config, const RunOptions& options) {
    return Driver(store, config, options, Ledger::Access::write).conclude(std::nullopt);
}

void run_clear(const Store& store, const Config& config, const RunOptions& options) {
    const bool exists = std::filesystem::exists(store.ledger());
    const size_t documents =
        exists ? Driver(store, config, options, Ledger::Access::write).clear() : 0;
    if (wants_summary()) {
        warn("{} removed", counted(documents, "document"));
    }
}

std::string describe_indexer(const Store& store, const Config& config) {
    const Environment all = environment_for(store, config, {});
    std::string line;
    for (const char* name : {"DS_STORE", "DS_DOMAIN", "DS_CONFIG"}) {
        line += fmt::format("{}={} ", name, shell_word(all.at(name)));
    }
    line += "DS_LANGUAGE_COOKIE=" + shell_word(config.language_cookie);
    for (const std::string& word : config.indexer->words) {
        line += " " + shell_word(word);
    }
    return line;
}

std::vector<std::string> describe_run(const Store& store, Config config, const RunOptions& options,
                                      const std::vector<std::string>& flags) {
    // The user's own commands cannot be given flags, so with a pipe all stages get their settings
    // from the environment.
    const OwnPipe own = pipe_of(config, options);
    const Environment environment = environment_for(store, config, options);
    std::string exports;
    for (const char* name : {"DS_STORE", "DS_DOMAIN", "DS_CONFIG", "DS_OPTIONS"}) {
        exports += fmt::format(" {}={}", name, shell_word(environment.at(name)));
    }
    const auto described = [&](Stages stages) {
        return describe_stages(std::move(stages),
                               own.command.empty() ? flags : std::vector<std::string>());
    };
    const auto as_line = [&](const std::string& commands) {
        return own.command.empty() ? commands : fmt::format("(export{}; {})", exports, commands);
    };

    std::vector<std::string> lines;
    for (const Source& source : config.sources) {
        if (source.kind == SourceKind::bridge) {
            lines.push_back(as_line(described(feed_stages(source, config, options)) + " && " +
                                    described(confirm_stages(source, options))));
        }
    }

    StartOptions start = options.start;
    start.pipeline = own.command;
    StageSpec starter{"ds-run", start_flags(start)};
    const bool needs_starter = !starter.words.empty();
    starter.words.insert(starter.words.begin(), "--start");
    StageSpec list = list_stage(own.command);
    for (const std::string& argument : start.arguments) {
        add_argument(config, url_from_argument(argument));
        (needs_starter ? starter : list).words.push_back(argument);
    }
    if (!lines.empty() && config.starts.empty()) {
        return lines;
    }

    Stages stages = choose_stages(list, config, own);
    std::string crawl = described(stages);
    if (!own.command.empty()) {
        stages.erase(stages.begin());
        crawl =
            fmt::format("while due=$({}) && [ -n \"$due\" ]; do printf '%s\\n' \"$due\" | {}; done",
                        described({list}), described(stages));
    }
    lines.push_back(as_line(needs_starter ? described({starter}) + " && " + crawl : crawl));
    if (!config.tuning.embed.url.empty()) {
        lines.push_back(as_line(described(embedding_stages())));
    }
    return lines;
}

}  // namespace ds
