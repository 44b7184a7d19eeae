#include "run/sweep.hpp"

#include "run/guard.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

// How long a server's trouble keeps a document that nothing links to any more.
constexpr auto outage_grace = 7 * 24h;

struct Candidate {
    PageId page;
    bool unreached;
};

bool has_credentials(const Credentials& credentials) {
    return credentials.login || !credentials.headers.empty() || !credentials.cookie_file.empty() ||
           !credentials.netrc.empty() || !credentials.client_certificate.empty();
}

SourceFacts facts_of(Frontier& frontier, SourceId source) {
    const SourceSettings& settings = frontier.scope().settings(source);
    SourceFacts facts{.has_credentials = has_credentials(settings.credentials),
                      .limit = settings.max_delete};
    Statement row = frontier.log().ledger().database().query(
        "SELECT hash, born FROM page WHERE source = ? AND hash", source);
    while (row.step()) {
        ++facts.documents;
        const auto hash = row.take<uint64_t>();
        if (row.take<int64_t>() == frontier.run().number) {
            facts.added.push_back(hash);
        }
    }
    return facts;
}

bool is_spared(RunLog& log, const Page& page) {
    if (page.rel == rel::part) {
        const auto whole = log.visit(log.ledger().find(page.via).id);
        return whole && whole->trail &&
               (whole->outcome == Outcome::unchanged || whole->outcome == Outcome::failed);
    }
    const bool outage = page.failure_status >= status::server_error ||
                        page.failure_status == status::too_many_requests;
    return page.has_document() && outage && log.visit(page.id) &&
           page.failing_since > now() - outage_grace;
}

std::vector<Candidate> find_candidates(RunLog& log, SourceId source, bool read_to_end) {
    std::vector<Candidate> candidates;
    std::unordered_set<PageId> unreached;
    for (const PageId id : read_to_end ? log.unreached(source) : std::vector<PageId>()) {
        if (!is_spared(log, latest(log, log.ledger().find(id)))) {
            candidates.push_back({id, true});
            unreached.insert(id);
        }
    }
    for (const PageId id : log.held_pages(source)) {
        if (!unreached.contains(id)) {
            candidates.push_back({id, false});
        }
    }
    return candidates;
}

Proposal propose(RunLog& log, const Candidate& candidate) {
    const Page page = log.ledger().find(candidate.page);
    Proposal proposal{.url = page.url, .before = page.hash};
    if (auto held = log.held(candidate.page)) {
        proposal.after = candidate.unreached ? 0 : held->update.page.hash;
        proposal.likeness = held->likeness;
        proposal.redirect = std::move(held->redirect);
        proposal.signin = proposal.redirect.empty()
                              ? held->update.page.signin && !page.signin
                              : looks_like_signin(proposal.redirect) ||
                                    latest(log, log.ledger().find(proposal.redirect)).signin;
    }
    return proposal;
}

Reason why_unreached(const Page& page, const SourceEntry& source) {
    if (source.standing == Standing::retired) {
        return because(code::scope,
                       fmt::format("out of scope: \"{}\" has left the configuration", source.name));
    }
    if (page.status >= status::client_error && page.reason) {
        return because(code::unlinked, page.reason->text() + ", and nothing links to it any more");
    }
    return because(code::unlinked, page.rel == rel::entry ? "its folder no longer lists it"
                                                          : "nothing links to it any more");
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

void release(RunLog& log, PageId id, Outcome outcome) {
    if (auto held = log.held(id)) {
        held->update.page = latest(log, log.ledger().find(id));
        log.ledger().apply(held->update);
        log.drop_held(id);
    }
    if (auto visit = log.visit(id)) {
        visit->outcome = outcome == Outcome::removed ? outcome : Outcome::passed;
        log.save(*visit);
    }
}

Outcome outcome_of(const Proposal& proposal) {
    if (proposal.before == 0) {
        return proposal.after == 0 ? Outcome::passed : Outcome::added;
    }
    return proposal.after == 0 ? Outcome::removed : Outcome::changed;
}

// A probe was counted by its answer, but what counts is the sweep.
void uncount_probe(RunLog& log, const Candidate& candidate, Summary& summary) {
    if (const auto visit = log.visit(candidate.page);
        candidate.unreached && visit && visit->outcome != Outcome::held) {
        --summary[visit->outcome];
    }
}

}  // namespace

SweepResult sweep_source(Frontier& frontier, const SourceEntry& source, bool read_to_end,
                         const FinishOptions& options, Summary& summary) {
    RunLog& log = frontier.log();
    const std::vector<Candidate> candidates = find_candidates(log, source.id, read_to_end);
    if (candidates.empty() && source.standing == Standing::active) {
        return {};
    }
    std::vector<Proposal> proposals(candidates.size());
    std::ranges::transform(candidates, proposals.begin(),
                           [&](const Candidate& candidate) { return propose(log, candidate); });
    const SourceFacts facts = facts_of(frontier, source.id);
    const Ruling ruling = judge_proposals(proposals, facts);

    SweepResult result{.held_back = ruling.objection && !options.force};
    for (size_t i = 0; i < candidates.size(); ++i) {
        const Candidate& candidate = candidates[i];
        Outcome outcome = outcome_of(proposals[i]);
        uncount_probe(log, candidate, summary);
        if (result.held_back &&
            (ruling.harmful[i] || (candidate.unreached && outcome == Outcome::passed))) {
            outcome = ruling.harmful[i] ? Outcome::held : outcome;
        } else if (candidate.unreached) {
            sweep_page(frontier, candidate.page, source);
        } else {
            release(log, candidate.page, outcome);
        }
        ++summary[outcome];

        result.removed += outcome == Outcome::removed ? 1 : 0;
        if (options.on_change && outcome != Outcome::passed) {
            options.on_change(proposals[i].url, outcome);
        }
    }

    const bool retired = source.standing == Standing::retired;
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
