#include "sweep/finish.hpp"

#include <set>

#include "config/sources.hpp"
#include "crawl/settle.hpp"
#include "crawl/start.hpp"
#include "sweep/duplicates.hpp"
#include "sweep/omissions.hpp"
#include "sweep/sweep.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr auto absence_lifetime = 30 * 24h;
constexpr size_t most_named_lost = 10;

// Reports as lost the tickets that were given out and never came back. The rest of the queue counts
// as due.
void account_for_queue(RunLog& log, const RunState& run, bool interrupted, Summary& summary) {
    std::vector<PageId> lost =
        summary[Outcome::lost] > 0 ? log.pages_with(Outcome::lost) : std::vector<PageId>();
    for (const auto& [place, page] : log.queued(0, std::numeric_limits<int64_t>::max())) {
        if (place <= run.issued && !interrupted) {
            lost.push_back(page);
        } else {
            ++summary.due;
        }
    }
    for (const PageId page : interrupted ? std::vector<PageId>() : log.short_of_parts()) {
        summary.problems.push_back(
            fmt::format("rows of {} were lost in the pipeline, so ds skipped the sweep; if a stage "
                        "drops rows on purpose, use --lost=skip",
                        log.ledger().find(page).url));
    }
    summary[Outcome::lost] = lost.size();
    for (size_t i = 0; i < std::min(lost.size(), most_named_lost); ++i) {
        summary.problems.push_back("lost in the pipeline: " +
                                   Controls::url_of(log.ledger().find(lost[i])));
    }
    if (!lost.empty()) {
        summary.problems.push_back(
            fmt::format("{} did not reach ds-index, so ds skipped the sweep; if a stage drops "
                        "records on purpose, use --lost=skip",
                        counted(lost.size(), "record")));
    }
    if (summary.due > 0 && run.budget != 0 && !interrupted) {
        summary.problems.push_back(
            fmt::format("the run was finished with {} still due, so ds skipped the sweep",
                        counted(summary.due, "URL")));
    }
}

// The pages under an unread folder count as reached, so a forced sweep is safe.
bool blocks_sweep(const Remark& remark, bool forced) {
    return remark.kind == RemarkKind::unread ||
           (remark.kind == RemarkKind::unread_folder && !forced);
}

// Returns the sources whose sweep is blocked. The id 0 stands for all sources.
std::set<SourceId> unread_sources(const std::vector<Remark>& remarks, bool forced) {
    std::set<SourceId> sources;
    for (const Remark& remark : remarks) {
        if (blocks_sweep(remark, forced)) {
            sources.insert(remark.source);
        }
    }
    return sources;
}

// A few failed pages are normal. If their number exceeds MaxDelete, the source is in trouble.
void account_for_failures(Frontier& frontier, const std::set<SourceId>& unread, Census& census,
                          Summary& summary) {
    std::map<SourceId, std::pair<size_t, Page>> failures;
    for (const PageId id : frontier.log().pages_with(Outcome::failed)) {
        Page page = frontier.log().ledger().find(id);
        if (page.has_document() && page.failure && page.failure->code != code::dropped &&
            !page.is_hidden()) {
            auto& [count, example] = failures[page.source];
            if (++count == 1) {
                example = std::move(page);
            }
        }
    }
    for (const auto& [source, failure] : failures) {
        const auto& [count, example] = failure;
        const DeleteLimit limit = frontier.scope().settings(source).max_delete;
        if (!unread.contains(source) && is_too_many(count, census.documents(source), limit)) {
            summary.add_problem(source,
                                fmt::format("cannot read {}, which are kept, such as {}: {}",
                                            counted(count, "document"), example.url,
                                            example.failure.value_or(Reason()).text()));
        }
    }
}

// If no entry of a listing leads to a document, the configuration is probably wrong.
void account_for_broken(RunLog& log, Census& census, Summary& summary) {
    std::set<SourceId> seen;
    for (const PageId id : log.pages_with(Outcome::broken)) {
        const Page page = log.ledger().find(id);
        if (page.kind == PageKind::entry && page.reason && seen.insert(page.source).second &&
            census.documents(page.source) == 0) {
            summary.add_problem(page.source,
                                fmt::format("nothing is indexed from what {} lists, such as {}: {}",
                                            page.via, page.url, page.reason->text()));
        }
    }
}
// A start URL that yields no document is a problem only if its source has no documents at all.
// Otherwise it is a warning.
void account_for_remarks(RunLog& log, const std::vector<Remark>& remarks,
                         const std::map<SourceId, SweepResult>& results, bool forced,
                         Census& census, Summary& summary) {
    for (const Remark& remark : remarks) {
        if (remark.kind == RemarkKind::trap) {
            summary.traps.push_back(remark);
        } else if (remark.kind == RemarkKind::sitemap) {
            summary.sitemaps.push_back(remark);
        } else if (remark.kind == RemarkKind::warning) {
            summary.warnings.push_back(remark.subject);
        } else if (remark.kind != RemarkKind::bad_start) {
            summary.add_problem(
                remark.source,
                fmt::format(
                    "cannot read {}: {}{}", remark.subject, remark.text,
                    blocks_sweep(remark, forced) ? "; ds skipped the sweep of its source" : ""));
        } else {
            const auto result = results.find(remark.source);
            const bool known = result != results.end();
            const bool empty =
                !known || (census.documents(remark.source) == 0 && result->second.moved == 0 &&
                           !(forced && result->second.removed > 0));
            if (empty) {
                summary.add_problem(remark.source, fmt::format("nothing is indexed from {}: {}",
                                                               remark.subject, remark.text));
            } else {
                summary.warnings.push_back(
                    fmt::format("start URL {}: {}", remark.subject, remark.text));
            }
            if (known && !result->second.held_back &&
                log.ledger().find(remark.subject).status >= status::client_error) {
                log.forget_argument(remark.subject);
            }
        }
    }
}

void report_changes(RunLog& log, const FinishOptions& options) {
    for (const Outcome outcome : {Outcome::added, Outcome::changed}) {
        for (const PageId page :
             options.on_change ? log.pages_with(outcome) : std::vector<PageId>()) {
            options.on_change(log.ledger().find(page).url, outcome);
        }
    }
}

void skip_all_lost(RunLog& log, Settler& settler) {
    while (settler.skip_lost() > 0 && log.state().budget != 0) {
        RunState run = log.state();
        run.issued = log.last_place();
        log.save(run);
    }
}

// Also notes in the summary what the run did in each source.
std::map<SourceId, SweepResult> sweep_sources(
    Frontier& frontier, Sweep& sweep, Summary& summary,
    const std::function<bool(SourceId)>& was_read_to_end) {
    std::map<SourceId, OutcomeCounts> news = frontier.log().tally_of_news();
    std::map<SourceId, SweepResult> results;
    for (const SourceEntry& source : frontier.log().sources()) {
        const bool takes_part = source.standing == Standing::active ||
                                (source.standing == Standing::retired && !frontier.is_confined());
        if (!takes_part || frontier.scope().is_bridge(source.id)) {
            continue;
        }
        const OutcomeCounts before = summary.outcomes;
        results[source.id] = sweep.sweep(source, was_read_to_end(source.id));

        OutcomeCounts& own = news[source.id];
        own.at(static_cast<size_t>(Outcome::held)) = 0;
        for (size_t i = 0; i < outcome_count; ++i) {
            own.at(i) += summary.outcomes.at(i) - before.at(i);
        }
        const Source* known = frontier.scope().source(source.id);
        if (!frontier.is_confined() || (known != nullptr && is_file_tree(*known))) {
            summary.sources.push_back({source.id, source.name.text, own});
        }
    }
    return results;
}

}  // namespace

Summary finish_run(RunLog& log, const Config& config, const FinishOptions& options) {
    log.ledger().begin();
    if (log.state().phase == Phase::finished) {
        fail("no run is open; \"ds-run --start\" or \"ds-list --due\" starts one");
    }
    Settler settler(log, config);
    Frontier& frontier = settler.frontier();
    if (options.skip_lost && !options.interruption) {
        skip_all_lost(log, settler);
    }
    RunState run = log.state();
    Summary summary{.run = run.number, .outcomes = log.tally()};
    summary[Outcome::held] = 0;
    if (options.interruption) {
        summary.problems.push_back(*options.interruption);
    }
    account_for_queue(log, run, options.interruption.has_value(), summary);
    const bool whole = run.phase == Phase::probing && summary.problems.empty() && summary.due == 0;
    report_changes(log, options);

    const std::vector<Remark> remarks = log.remarks();
    const std::set<SourceId> unread = unread_sources(remarks, options.force);
    Sweep sweep(frontier, options, whole, summary);
    const auto results = sweep_sources(frontier, sweep, summary, [&](SourceId source) {
        return whole && !unread.contains(source) && !unread.contains(0);
    });

    Census census(log, run.number);
    account_for_remarks(log, remarks, results, options.force, census, summary);
    if (summary[Outcome::failed] > 0) {
        sweep.hide_refused();
        account_for_failures(frontier, unread_sources(remarks, false), census, summary);
    }
    if (summary[Outcome::broken] > 0) {
        account_for_broken(log, census, summary);
    }
    add_omissions(log, frontier.scope(), whole && !frontier.is_confined(), summary);

    const DocumentCount count = fold_duplicates(log.ledger(), frontier.scope());
    summary.documents = count.shown;
    summary.duplicates = count.folded;
    summary.took = now() - run.started;
    log.forget_absences_before(now() - absence_lifetime);

    run.paused =
        run.budget == 0 && summary.due > 0 && summary[Outcome::lost] == 0 && !options.interruption;
    run.phase = run.paused || options.interruption ? run.phase : Phase::finished;
    if (run.phase == Phase::finished) {
        Controls(log).clear();
    }
    log.save(run);
    log.ledger().commit();
    return summary;
}

size_t clear_sources(RunLog& log, const std::vector<std::string>& arguments) {
    Ledger& ledger = log.ledger();
    ledger.begin();
    Controls(log).clear();
    const std::vector<SourceEntry> known = log.sources();
    std::vector<SourceEntry> chosen = arguments.empty() ? known : std::vector<SourceEntry>();
    if (arguments.empty()) {
        chosen.emplace_back();  // source 0, for the documents that were stored outside a run
        log.forget_absences_before(Time::max());
    }
    for (const std::string& argument : arguments) {
        const SourceName name = source_for_argument(argument_url(log, argument), {}).name;
        const auto source = std::ranges::find(known, name, &SourceEntry::name);
        if (source == known.end()) {
            fail("{} is not a source of this store", argument);
        }
        chosen.push_back(*source);
    }

    size_t documents = 0;
    for (const SourceEntry& source : chosen) {
        for (const PageId id : log.pages_of(source.id)) {
            const Page page = ledger.find(id);
            documents += page.has_document() ? 1 : 0;
            ledger.erase(page);
        }
        log.erase(source);
    }
    RunState run = log.state();
    run.phase = Phase::finished;
    log.save(run);
    ledger.commit();
    return documents;
}

}  // namespace ds
