#include "run/sweep.hpp"

#include "run/staging.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

// How long a server's trouble keeps a document that nothing links to any more.
constexpr auto outage_grace = 7 * 24h;

// Tells which unreached pages are not really gone.
class Sparer {
public:
    explicit Sparer(RunLog& log) : log_(log) {}

    bool spares(const Page& page) {
        if (page.rel == rel::part) {
            const Outcome whole = outcome_above(page.via);
            return whole != Outcome::removed &&
                   (log_.visit(page.id) || whole == Outcome::unchanged ||
                    whole == Outcome::rested || whole == Outcome::failed);
        }
        // The pages of a listing that broke off are partly new and partly old, with gaps between.
        if (page.rel == rel::entry && outcome_above(page.via) == Outcome::failed) {
            return true;
        }
        const bool outage = page.failure_status >= status::server_error ||
                            page.failure_status == status::too_many_requests;
        return page.has_document() && outage && log_.visit(page.id) &&
               page.failing_since > now() - outage_grace;
    }

private:
    // Of the page, or of the whole that it is a part of; `removed` if that was not reached.
    Outcome outcome_above(const std::string& url) {
        const auto [known, is_new] = outcomes_.try_emplace(url, Outcome::removed);
        if (is_new) {
            const Page page = log_.ledger().find(url);
            const auto visit =
                log_.visit(page.rel == rel::part ? log_.ledger().find(page.via).id : page.id);
            // A cut or damaged mbox says nothing of the messages that could not be read.
            const Page next = latest(log_, page);
            const bool flawed =
                next.truncated ||
                (next.reason && is_one_of(next.reason->code, {code::malformed, code::size}));
            const bool listing = next.reason && next.reason->code == code::listing;
            if (visit && visit->trail) {
                known->second = flawed                                          ? Outcome::failed
                                : listing && visit->outcome == Outcome::removed ? Outcome::passed
                                                                                : visit->outcome;
            }
        }
        return known->second;
    }

    RunLog& log_;
    StringMap<Outcome> outcomes_;
};

std::vector<PageId> pages_to_sweep(RunLog& log, SourceId source) {
    std::vector<PageId> pages = log.unreached(source);
    Sparer sparer(log);
    std::erase_if(pages,
                  [&](PageId id) { return sparer.spares(latest(log, log.ledger().find(id))); });
    return pages;
}

Reason why_unreached(const Page& page, const SourceEntry& source) {
    if (source.standing == Standing::retired) {
        return because(code::scope,
                       fmt::format("out of scope: \"{}\" has left the configuration", source.name));
    }
    if (page.status >= status::client_error && page.reason) {
        return because(code::unlinked, page.reason->text() + ", and nothing links to it any more");
    }
    const bool listed = page.rel == rel::entry || page.rel == rel::part;
    return because(code::unlinked,
                   listed ? page.via + " no longer lists it" : "nothing links to it any more");
}

void sweep_page(Frontier& frontier, PageId id, const SourceEntry& source) {
    RunLog& log = frontier.log();
    const Page page = latest(log, log.ledger().find(id));
    const auto absence = log.absence(page.url);
    if (!absence || absence->run != frontier.run().number) {
        log.save(
            Absence{page.url, page.via, why_unreached(page, source), frontier.run().number, now()});
    }
    log.ledger().erase(page);
}

void release_in_run(RunLog& log, PageId id, Outcome outcome) {
    release(log, id);
    if (auto visit = log.visit(id)) {
        visit->outcome = outcome;
        log.save(*visit);
    }
}

// A probe was counted by its answer, but what counts is the sweep.
void uncount_probe(RunLog& log, const Pending& pending, Summary& summary) {
    if (const auto visit = log.visit(pending.page);
        pending.swept && visit && visit->outcome != Outcome::held) {
        --summary[visit->outcome];
    }
}

}  // namespace

SweepResult sweep_source(Frontier& frontier, const SourceEntry& source, bool read_to_end,
                         const FinishOptions& options, Summary& summary) {
    RunLog& log = frontier.log();
    const std::vector<Pending> pending = with_held(
        log, source.id, read_to_end ? pages_to_sweep(log, source.id) : std::vector<PageId>());
    const bool retired = source.standing == Standing::retired;
    if (pending.empty() && !retired) {
        return {};
    }
    const std::vector<Proposal> proposals = propose(log, pending);
    const Ruling ruling = judge_proposals(
        proposals, facts_of(log.ledger(), source.id, frontier.scope().settings(source.id),
                            frontier.run().number));

    SweepResult result{.held_back = ruling.objection && !options.force};
    for (size_t i = 0; i < pending.size(); ++i) {
        const Outcome outcome =
            result.held_back && ruling.harmful[i] ? Outcome::held : outcome_of(proposals[i]);
        const bool stays = outcome == Outcome::held ||
                           (result.held_back && pending[i].swept && outcome == Outcome::passed);
        uncount_probe(log, pending[i], summary);
        if (!stays && pending[i].swept) {
            sweep_page(frontier, pending[i].page, source);
        } else if (!stays) {
            release_in_run(log, pending[i].page, outcome);
        }
        ++summary[outcome];
        result.removed += outcome == Outcome::removed ? 1 : 0;
        if (options.on_change && outcome != Outcome::passed) {
            options.on_change(proposals[i].url, outcome);
        }
    }

    if (result.held_back) {
        summary.problems.push_back(fmt::format(
            "changes to \"{}\"{} are held back: {}; --force lets them through", source.name,
            retired ? ", which has left the configuration," : "", ruling.objection.value_or("")));
    } else if (retired && read_to_end) {
        log.erase(source);
    }
    return result;
}

}  // namespace ds
