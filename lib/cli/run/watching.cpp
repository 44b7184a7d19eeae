#include "cli/run/watching.hpp"

#include <fcntl.h>
#include <poll.h>

#include <numeric>

#include "base/log.hpp"
#include "base/stream.hpp"
#include "cli/run/rounds.hpp"
#include "crawl/history.hpp"
#include "crawl/remembered.hpp"
#include "ingest/index_feed.hpp"
#include "process/signals.hpp"
#include "supervise/embedding.hpp"
#include "supervise/folder_watch.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;
using Moment = Clock::time_point;

// Saving a file takes several steps, so ds waits for a lull. It never waits longer than this for
// one.
constexpr auto lull = 100ms;
constexpr auto longest_gathering = 600ms;

constexpr auto pause_while_locked = 500ms;
constexpr auto pause_after_error = 10s;

// An open run that nobody works on for this long was interrupted, and is resumed.
constexpr auto abandoned_after = 60s;

// Scanning without events takes at most a tenth of the time.
constexpr Clock::duration shortest_rescan_pause = 2s;
constexpr int rescan_share = 10;

// Everything that decides what is watched.
std::string outline_of(std::span<const PlannedRun> plan) {
    std::string text;
    for (const PlannedRun& planned : plan) {
        text += fmt::format("{} {}\n", planned.store.domain, planned.config.file.string());
        for (const Source& source : planned.config.sources) {
            text += fmt::format("{} {}\n", source.name.text, source.settings.hidden_files);
        }
        for (const UrlFilter& filter : planned.config.filters) {
            text += fmt::format("{} {}\n", method_names[filter.method], filter.pattern.describe());
        }
    }
    return text;
}

class Watcher {
public:
    Watcher(const Context& context, const CrawlOptions& options, const RunOptions& run)
        : context_(context), options_(options), run_(run) {}

    Exit watch() {
        plan_ = plan_or_report(context_, options_);
        set_watches();
        if (std::ranges::none_of(watches_, &FolderWatch::has_sources)) {
            fail(
                "--watch needs a local folder among the sources; use \"onCompletion loop\" to "
                "crawl other sources again and again");
        }
        run_everything();
        note("watching {}", counted(std::accumulate(watches_.begin(), watches_.end(), size_t{0},
                                                    [](size_t sum, const FolderWatch& one) {
                                                        return sum + one.folders();
                                                    }),
                                    "folder"));

        std::ranges::for_each(
            plan_, [&](const PlannedRun& planned) { unembedded_.insert(planned.store.domain); });
        while (!stopped_) {
            start_embedders();
            await_changes();
            if (!stopped_ && due() <= Clock::now()) {
                catch_up();
            }
        }
        return Exit::done;
    }

private:
    void set_watches() {
        watches_.clear();
        for (const PlannedRun& planned : plan_) {
            const bool is_crawled = !planned.is_missing && !has_indexer(planned.config);
            watches_.emplace_back(
                is_crawled ? with_all_sources(planned.store, planned.config, context_.arguments)
                           : Config(),
                planned.store.root);
        }
    }

    void run_everything() {
        try {
            run_rounds(plan_, options_, run_);
        } catch (const Locked& error) {
            note("{}", error.what());
        }
        stopped_ = signals_.wait(0ms);
    }

    // The model may be slow, so a child does that work. Its end wakes the watcher.
    void start_embedders() {
        for (auto child = embedders_.begin(); child != embedders_.end();) {
            child = child->second.ending() ? embedders_.erase(child) : std::next(child);
        }
        for (const PlannedRun& planned : plan_) {
            const std::string& domain = planned.store.domain;
            if (!planned.is_missing && !embedders_.contains(domain) &&
                unembedded_.erase(domain) > 0 &&
                !embed_server_for(planned.store, planned.config).url.empty()) {
                embedders_.emplace(domain, start_embedding(planned.store, planned.config, run_));
            }
        }
    }

    bool has_changes() const {
        return std::ranges::any_of(watches_,
                                   [](const FolderWatch& one) { return !one.changes().empty(); });
    }

    Moment due() const {
        if (has_changes()) {
            return std::max(not_before_,
                            std::min(last_event_ + lull, first_event_ + longest_gathering));
        }
        return std::ranges::any_of(watches_, &FolderWatch::is_partly_blind) ? next_rescan_
                                                                            : Moment::max();
    }

    // A file system that is mounted over a watched folder brings no event, but changes the list of
    // mounts.
    void await_changes() {
        std::vector<pollfd> watched{{signal_descriptor_.get(), POLLIN, 0},
                                    {mounts_.get(), POLLPRI, 0}};
        for (const FolderWatch& one : watches_) {
            watched.push_back({one.descriptor(), POLLIN, 0});
        }
        const auto wait = std::chrono::ceil<std::chrono::milliseconds>(
            std::clamp<Clock::duration>(due() - Clock::now(), 0s, 24h));
        if (poll(watched.data(), watched.size(), static_cast<int>(wait.count())) <= 0) {
            return;
        }

        stopped_ = signals_.wait(0ms);
        last_event_ = Clock::now();
        first_event_ = has_changes() ? first_event_ : last_event_;
        std::ranges::for_each(watches_, watched[1].revents != 0 ? &FolderWatch::start_afresh
                                                                : &FolderWatch::read_events);
    }

    // The stages read the configuration anew each time, so the watcher must do so too.
    void catch_up() {
        const Moment start = Clock::now();
        try {
            std::vector<PlannedRun> plan = plan_runs(context_, options_);
            if (outline_of(std::exchange(plan_, plan)) != outline_of(plan)) {
                set_watches();
            }
            for (size_t i = 0; i < plan_.size() && !stopped_; ++i) {
                if (watches_[i].is_partly_blind() && start >= next_rescan_) {
                    watches_[i].suspect_all();
                }
                run_confined(plan_[i], watches_[i]);
            }
        } catch (const Error& error) {
            log_error(fmt::format("{}; the watcher tries again in {} s", error.what(),
                                  pause_after_error.count()));
            not_before_ = Clock::now() + pause_after_error;
        }
        if (start >= next_rescan_) {
            next_rescan_ = Clock::now() +
                           std::max(shortest_rescan_pause, rescan_share * (Clock::now() - start));
        }
    }

    void run_confined(const PlannedRun& planned, FolderWatch& watch) {
        RunOptions run{.start = {.arguments = run_.start.arguments,
                                 .pipeline = run_.start.pipeline,
                                 .confinement = watch.changes()},
                       .skip_lost = run_.skip_lost,
                       .watches = true,
                       .overrides = run_.overrides};
        if (watch.changes().empty()) {
            return;
        }
        try {
            report(planned, run_whole(planned.store, planned.config, run));
            watch.forget_changes();
            open_since_.erase(planned.store.domain);
        } catch (const RunIsOpen& open) {
            not_before_ = Clock::now() + pause_while_locked;
            const auto [since, is_new] =
                open_since_.try_emplace(planned.store.domain, Clock::now());
            if (is_new) {
                warn("{}, so changes wait until it is finished", open.what());
            } else if (!open.is_paused && Clock::now() - since->second > abandoned_after) {
                run.start.confinement = {};
                open_since_.erase(since);
                report(planned, run_whole(planned.store, planned.config, run));
            }
        } catch (const Locked&) {
            not_before_ = Clock::now() + pause_while_locked;
            open_since_.erase(planned.store.domain);
        }
    }

    // A run that found nothing to do is not worth a line.
    void report(const PlannedRun& planned, const Summary& summary) {
        if (last_problems_ != summary.problems && !summary.interrupted) {
            add_to_history(planned.store, past_run(summary, planned.config, true));
        }
        stopped_ = summary.interrupted;
        if (summary[Outcome::added] + summary[Outcome::changed] > 0) {
            unembedded_.insert(planned.store.domain);
        }
        const bool has_news =
            summary[Outcome::added] + summary[Outcome::changed] + summary[Outcome::removed] > 0 ||
            summary.repeated.size() < warning_lines(summary).size();
        if (std::exchange(last_problems_, summary.problems) != summary.problems || has_news) {
            print_summary(summary, plan_.size() > 1, options_.json);
        }
    }

    const Context& context_;
    const CrawlOptions& options_;
    const RunOptions& run_;
    SignalWatch signals_;
    Fd signal_descriptor_ = signals_.descriptor();
    Fd mounts_{open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC)};

    std::vector<PlannedRun> plan_;
    std::deque<FolderWatch> watches_;  // one for each planned run
    StringMap<Moment> open_since_;     // by domain
    StringMap<Process> embedders_;     // by domain
    StringSet unembedded_;             // the domains that may lack vectors
    std::vector<std::string> last_problems_;
    bool stopped_ = false;
    Moment first_event_;
    Moment last_event_;
    Moment not_before_;
    Moment next_rescan_;
};

}  // namespace

Exit run_and_watch(const Context& context, const CrawlOptions& options, const RunOptions& run) {
    return Watcher(context, options, run).watch();
}

}  // namespace ds
