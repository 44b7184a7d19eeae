#include "crawl/tickets.hpp"

#include <thread>

#include "crawl/controls.hpp"
#include "record/json.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr size_t chunk = 1000;
constexpr std::chrono::microseconds shortest_nap = 200us;
constexpr std::chrono::microseconds longest_nap = 50ms;

// Folders, robots.txt and sitemaps are not documents, so the budget does not count them.
bool costs_budget(const Page& page) {
    return !is_guide(page.kind) && page.kind != PageKind::control &&
           !(page.url.ends_with('/') &&
             (page.kind == PageKind::entry || traits_of(page.url).is_local));
}

// The records are written after the read transaction ends, because a full pipe would otherwise keep
// the transaction open.
bool issue_chunk(RunLog& log, RunState& run, int64_t last_place, Output& output) {
    std::vector<Record> records;
    const int64_t before = run.issued;
    log.ledger().begin_reading();
    for (const auto& [place, id] : log.queued(run.issued, chunk)) {
        if (run.budget == 0 || place > last_place) {
            break;
        }
        run.issued = place;
        Page page = log.ledger().find(id);
        if (run.budget && costs_budget(page)) {
            --*run.budget;
        }
        records.push_back(ticket_record(run, std::move(page), log.visit(id).value_or(Visit())));
    }
    log.ledger().commit();

    for (const Record& record : records) {
        encode(record, output.buffer());
        output.end_line();
    }
    return run.issued != before;
}

void save_progress(RunLog& log, const RunState& run) {
    log.ledger().begin();
    if (RunState current = log.state(); current.number == run.number) {
        current.issued = run.issued;
        current.budget = run.budget;
        log.save(current);
    }
    log.ledger().commit();
}

Seconds longest_fetch(const Config& config) {
    const auto of = [](const SourceSettings& settings) {
        const auto tries = static_cast<int64_t>(settings.retries + 1);
        return (settings.doc_timeout + settings.max_wait +
                std::chrono::ceil<Seconds>(settings.crawl_delay)) *
               2 * tries;
    };
    Seconds longest = of(config.settings);
    for (const Source& source : config.sources) {
        longest = std::max(longest, of(source.settings));
    }
    return longest + config.parser_timeout;
}

// Returns false if nothing was committed within `patience`.
bool await_commit(Ledger& ledger, int64_t mark, Seconds patience) {
    const auto start = Clock::now();
    while (ledger.commit_mark() == mark) {
        const auto waited = Clock::now() - start;
        if (waited > patience) {
            return false;
        }
        Output::watch(-1, 0ms);
        std::this_thread::sleep_for(
            std::clamp<Clock::duration>(waited / 8, shortest_nap, longest_nap));
    }
    return true;
}

}  // namespace

Record ticket_record(const RunState& run, Page page, const Visit& visit) {
    const bool is_file = traits_of(page.url).is_file_tree || page.file_rights;
    return {.url = Controls::url_of(page),
            .ticket = fmt::format("{}.{}", run.number, page.id),
            .depth = visit.trail ? std::optional(visit.trail->depth) : std::nullopt,
            .via = std::move(page.via),
            .kind = is_guide(page.kind) || page.kind == PageKind::control ? page.kind
                                                                          : PageKind::ordinary,
            .etag = visit.refetch ? "" : std::move(page.etag),
            .modified = visit.refetch ? std::nullopt : page.modified,
            .digest = visit.refetch || !is_file ? "" : std::move(page.digest)};
}

void issue_tickets(RunLog& log, Output& output) {
    RunState run = log.state();
    const int64_t last_place = log.last_place();
    while (issue_chunk(log, run, last_place, output)) {
    }
    save_progress(log, run);
    output.flush();
}

void follow_tickets(RunLog& log, const Config& config, Output& output) {
    RunState run = log.state();
    const Seconds patience = longest_fetch(config);
    bool stalled = false;
    while (!stalled) {
        const int64_t mark = log.ledger().commit_mark();
        while (issue_chunk(log, run, std::numeric_limits<int64_t>::max(), output)) {
        }
        output.flush();
        if (run.budget == 0 || !log.has_queued()) {
            break;
        }
        stalled = !await_commit(log.ledger(), mark, patience);
    }
    save_progress(log, run);
    if (stalled) {
        throw Error(
            "records with tickets are not reaching ds-index; if a stage buffers or drops records, "
            "run the pipeline repeatedly without --follow",
            Exit::incomplete);
    }
}

bool has_due(RunLog& log) {
    const RunState run = log.state();
    return run.phase != Phase::finished && run.budget != 0 && log.has_queued(run.issued);
}

}  // namespace ds
