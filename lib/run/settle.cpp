#include "run/settle.hpp"

#include "base/hash.hpp"
#include "run/guard.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

Outcome outcome_of(const Page& old, const Page& page) {
    if (old.hash != page.hash) {
        if (!old.has_document()) {
            return Outcome::added;
        }
        return page.has_document() ? Outcome::changed : Outcome::removed;
    }
    if (page.rel == rel::robots) {
        return Outcome::passed;
    }
    if (page.failure) {
        return Outcome::failed;
    }
    if (page.has_document()) {
        return Outcome::unchanged;
    }
    return page.status >= status::client_error ? Outcome::broken : Outcome::passed;
}

void store(Ledger& ledger, const Page& old, Update& update) {
    if (update.page != old) {
        ledger.apply(update);
    }
}

std::string redirect_of(const Record& record) {
    if (record.links && record.reason && record.reason->code == code::redirect) {
        const auto found = std::ranges::find(*record.links, rel::redirect, &Link::rel);
        return found == record.links->end() ? "" : found->url;
    }
    return {};
}

// New pages go in at once, unless they may be part of a wall that is put before the real ones.
bool must_wait(const Page& old, const Page& page, bool redirects) {
    if (old.has_document()) {
        return page.hash != old.hash ||
               (!page.canonical.empty() && page.canonical != old.canonical);
    }
    if (redirects) {
        return page.links_hash != old.links_hash && !rel::is_guide(page.rel);
    }
    return page.has_document() && (page.signin || page.rel == rel::redirect);
}

void remark_on(RunLog& log, const Page& page, const Visit& visit) {
    const bool start =
        visit.trail && visit.trail->depth == 0 && (page.via.empty() || !rel::is_guide(page.rel));
    const bool folder = page.rel == rel::entry && page.url.ends_with('/');
    if (page.failure && (start || folder)) {
        const RemarkKind below =
            page.links_hash != 0 ? RemarkKind::unread_folder : RemarkKind::closed_folder;
        log.add({.kind = start ? RemarkKind::unread : below,
                 .subject = page.url,
                 .source = page.source,
                 .text = page.failure->text()});
    } else if (start && !page.has_document() && page.reason &&
               !is_one_of(page.reason->code, {code::listing, code::redirect, code::href_only,
                                              code::check_only, code::renamed})) {
        log.add({.kind = RemarkKind::bad_start,
                 .subject = page.url,
                 .source = page.source,
                 .text = page.reason->text()});
    }
}

void settle_page(Frontier& frontier, const Page& old, Visit visit, const Record& record) {
    RunLog& log = frontier.log();
    const RunScope& scope = frontier.scope();
    HeldUpdate next{plan_update(old, record, now(), scope.settings(old.source).hold_bad), 0,
                    redirect_of(record)};
    Page& page = next.update.page;
    if (record.op != Op::keep) {
        const bool renamed = record.reason && record.reason->code == code::renamed;
        page.recipe = renamed ? 0 : scope.recipe(page.url, scope.scope().judge(page.url, page.rel));
    }
    if (page.has_document() && !old.has_document()) {
        page.born = frontier.run().number;
    }

    if (must_wait(old, page, !next.redirect.empty())) {
        const bool folds = !page.canonical.empty() && page.canonical != old.canonical;
        next.likeness =
            folds && !record.signin ? hash64(page.canonical) | 1 : likeness_of(record, page.hash);
        visit.outcome = Outcome::held;
        log.hold(next);
    } else {
        visit.outcome = outcome_of(old, page);
        log.drop_held(page.id);
        store(log.ledger(), old, next.update);
    }
    log.save(visit);
    log.dequeue(page.id);
    remark_on(log, page, visit);
    frontier.follow(page, visit, record.op != Op::keep && record.links ? &*record.links : nullptr);
}

// A user's stage gave the record another URL, or made several records of one.
void settle_part(Frontier& frontier, const Page& whole, const Visit& visit, Page part,
                 const Record& record) {
    if (visit.outcome == Outcome::queued) {
        Record rest{
            .url = whole.url, .op = record.op, .status = record.status, .reason = record.reason};
        if (record.op != Op::keep) {
            rest.give_up(Op::remove, because(code::renamed, "a stage renamed it to " + part.url));
        }
        settle_page(frontier, whole, visit, rest);
    }
    if (!visit.trail) {
        return;
    }
    part.source = whole.source;
    part.depth = whole.depth;
    part.via = whole.url;
    part.rel = rel::part;
    frontier.log().ledger().save(part);
    settle_page(frontier, part,
                {.page = part.id, .attempt = frontier.run().attempt, .trail = visit.trail}, record);
}

}  // namespace

Outcome write_plainly(Ledger& ledger, const Record& record) {
    const Page old = ledger.find(identity_of(record.url));
    // Without a status or a reason there is nothing to remember about a URL that has no document.
    if (record.op != Op::put && !record.status && !record.reason) {
        if (record.op == Op::remove && old.id != 0) {
            ledger.erase(old);
        }
        if (!old.has_document()) {
            return Outcome::passed;
        }
        return record.op == Op::remove ? Outcome::removed : Outcome::unchanged;
    }

    Update update = plan_update(old, record, now());
    if (old.source == 0) {
        update.page.depth = record.depth;
        update.page.via = record.via;
    }
    // The next run cannot rely on validators that came with somebody else's text.
    update.page.recipe = record.op == Op::keep ? old.recipe : 0;
    store(ledger, old, update);
    return outcome_of(old, update.page);
}

std::optional<Visit> visit_for(RunLog& log, const RunState& run, std::string_view ticket) {
    const auto [number, page] = cut(ticket, '.');
    const bool current = run.phase != Phase::finished && to_number<int64_t>(number) == run.number;
    return current ? log.visit(to_number<PageId>(page).value_or(0)) : std::nullopt;
}

void settle(Frontier& frontier, Visit visit, const Record& record) {
    Ledger& ledger = frontier.log().ledger();
    const Page page = ledger.find(visit.page);
    visit.attempt = frontier.run().attempt;
    if (record.url == page.url || identity_of(record.url) == page.url) {
        settle_page(frontier, page, visit, record);
    } else {
        settle_part(frontier, page, visit, ledger.find(identity_of(record.url)), record);
    }
}

void give_up_on(RunLog& log, Visit visit) {
    if (visit.outcome == Outcome::queued) {
        visit.outcome = Outcome::lost;
        log.save(visit);
        log.dequeue(visit.page);
    }
}

size_t skip_lost(Frontier& frontier) {
    RunLog& log = frontier.log();
    const int64_t issued = log.state().issued;
    std::vector<PageId> lost = log.pages_with(Outcome::lost);
    for (const auto& [place, page] : log.queued(0, std::numeric_limits<int64_t>::max())) {
        if (place <= issued) {
            lost.push_back(page);
        }
    }
    for (const PageId id : lost) {
        const Page page = log.ledger().find(id);
        if (const auto visit = log.visit(id)) {
            settle(frontier, *visit,
                   {.url = page.url,
                    .op = Op::keep,
                    .reason = because(code::dropped, "the pipeline dropped its record")});
        }
    }
    frontier.advance();
    return lost.size();
}

}  // namespace ds
