#include "crawl/settle.hpp"

#include "base/log.hpp"
#include "crawl/controls.hpp"
#include "crawl/missing_pages.hpp"
#include "guard/held_updates.hpp"
#include "guard/login_forms.hpp"
#include "ledger/page_rights.hpp"
#include "media/formats.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

void remark_on(RunLog& log, const Page& page, const Visit& visit) {
    const bool start = visit.trail && visit.trail->depth == 0 && page.kind != PageKind::part &&
                       (page.via.empty() || !is_guide(page.kind));
    const auto remark = [&](RemarkKind kind, const std::string& subject, const Reason& reason) {
        log.add({.kind = kind, .subject = subject, .source = page.source, .text = reason.text()});
    };
    if (page.failure && start) {
        remark(RemarkKind::unread, page.url, *page.failure);
    } else if (page.failure && page.kind == PageKind::entry &&
               (page.url.ends_with('/') || (traits_of(page.url).lists_without_slash &&
                                            page.links_hash != 0 && !page.has_document()))) {
        remark(page.links_hash != 0 ? RemarkKind::unread_folder : RemarkKind::unread_leaf, page.url,
               *page.failure);
    } else if (page.truncated && format_of(page.type).holds_bodies &&
               format_of(page.type).kind != DocumentKind::archive && page.kind != PageKind::part) {
        remark(RemarkKind::unread_leaf, "all of " + page.url,
               {.message = "it is larger than MaxDocSize"});
    } else if (page.failure && page.failure->code == code::crash) {
        remark(RemarkKind::unread_leaf, page.url, *page.failure);
    } else if (page.failure && page.failure->code == code::database) {
        remark(RemarkKind::unread_leaf, "rows from the database", *page.failure);
    } else if (start && !page.has_document() && page.reason &&
               !is_one_of(page.reason->code, {code::listing, code::redirect, code::href_only,
                                              code::check_only, code::renamed})) {
        remark(RemarkKind::bad_start, page.url, *page.reason);
    } else if (start && !page.has_document() && !page.warnings.empty()) {
        remark(RemarkKind::bad_start, page.url, {.message = join(page.warnings, "; ")});
    }
}

// A record's url may be any key. A deletion is therefore read as a file's path only if no page has
// that exact key.
Page page_named(Ledger& ledger, const Record& record) {
    Page page = ledger.find(identity_of(record.url));
    if (page.id == 0 && record.op == Op::remove && scheme_of(record.url) == Scheme::other &&
        !contains(record.url, "://")) {
        if (Page file = ledger.find(url_from_argument(record.url)); file.id != 0) {
            return file;
        }
    }
    return page;
}

}  // namespace

Outcome write_plainly(Ledger& ledger, const Record& record, const AccessRules& rules) {
    // This control request belongs to a run that is over, and its URL may be made up.
    if (record.kind == PageKind::control) {
        return Outcome::passed;
    }
    const Page old = page_named(ledger, record);
    if (is_replaced_by_form(ledger, old, record)) {
        return write_plainly(ledger,
                             {.url = old.url,
                              .op = Op::keep,
                              .status = status::unauthorized,
                              .reason = because(code::http, "it is now a login page")},
                             rules);
    }

    // Without a status or a reason there is nothing to remember about a URL that has no document.
    const bool changes_rights = record.op == Op::keep && old.id != 0 &&
                                (!record.access.empty() || record.malformed_access() != nullptr);
    if (record.op != Op::put && !record.status && !record.reason && !changes_rights) {
        if (record.op == Op::remove && old.id != 0) {
            ledger.erase(old);
        }
        if (!old.has_document()) {
            return Outcome::passed;
        }
        return record.op == Op::remove ? Outcome::removed : Outcome::unchanged;
    }

    Update update = plan_update(old, record, now(), {}, rules.rule_for(old.source, old.url));
    if (old.source == 0) {
        update.page.depth = record.depth;
        update.page.via = record.via;
    }
    // The text did not come from a run, so the next run must not rely on its validators.
    update.page.recipe = record.op == Op::keep ? update.page.recipe : 0;
    if (const std::string_view warning = rights_warning(update.page); !warning.empty()) {
        warn("{}: {}", old.url, warning);
    }
    RightsLog(ledger).pass_down(old, update.page);
    if (update.page != old) {
        ledger.apply(update);
    }
    return outcome_of(old, update.page);
}

std::optional<Visit> visit_for(RunLog& log, const RunState& run, std::string_view ticket) {
    const auto [number, page] = cut(ticket, '.');
    const bool current = run.phase != Phase::finished && to_number<int64_t>(number) == run.number;
    return current ? log.visit(to_number<PageId>(page).value_or(0)) : std::nullopt;
}

void give_up_on(RunLog& log, Visit visit) {
    if (visit.outcome == Outcome::queued) {
        visit.outcome = Outcome::lost;
        log.save(visit);
        log.dequeue(visit.page);
    }
}

Outcome Settler::settle_page(const Page& old, Visit visit, const Record& record) {
    const RunScope& scope = frontier_.scope();
    Update update = plan_update(old, record, now(), scope.settings(old.source).hold_bad,
                                rules_.rule_for(old.source, old.url));
    Page& page = update.page;
    if (record.op != Op::keep) {
        const bool renamed = record.reason && record.reason->code == code::renamed;
        page.recipe = renamed || page.kind == PageKind::part
                          ? 0
                          : scope.recipe(page, scope.scope().judge(page.url, page.kind));
    }
    visit.outcome = stage(log_, old, update, record, frontier_.run().number);
    const bool from_web =
        traits_of(page.url).is_web_site && !is_guide(page.kind) && page.kind != PageKind::part;
    if (from_web && record.op != Op::keep) {
        visit.fingerprint = fingerprint_of(page.url, record, numbers_for(page.url)).value_or(0);
    }
    if (record.status == status::not_modified && visit.outcome == Outcome::passed) {
        visit.outcome = Outcome::not_due;
    }
    visit.page = page.id;
    log_.save(visit);
    if (old.id != 0) {
        log_.dequeue(page.id);
    }
    remark_on(log_, page, visit);
    if (from_web && record.op == Op::put && (was_missing(old) || has_not_found_title(record))) {
        frontier_.suspect_missing(page);
    }
    frontier_.follow(page, visit, record.op != Op::keep && record.links ? &*record.links : nullptr);
    return visit.outcome;
}

// Settles a record that a stage has split off from the ticket's page, or has given another URL.
Outcome Settler::settle_part(const Page& whole, const Visit& visit, const Record& record) {
    if (!visit.trail) {
        return Outcome::passed;
    }
    Page part = log_.ledger().find(identity_of(record.url));
    if (part.source != whole.source || part.depth != whole.depth || part.via != whole.url ||
        part.kind != PageKind::part) {
        part.source = whole.source;
        part.depth = whole.depth;
        part.via = whole.url;
        part.kind = PageKind::part;
        if (part.id != 0) {
            log_.ledger().save(part);
        }
    }
    return settle_page(part, {.attempt = visit.attempt, .trail = visit.trail}, record);
}

Outcome Settler::settle_control(const Page& request, const Visit& visit, const Record& record) {
    Controls(log_).settle(request, visit, record);
    return Outcome::passed;
}

Outcome Settler::settle(Visit visit, const Record& record) {
    visit.attempt = frontier_.run().attempt;
    if (record.part) {
        if (whole_.id != visit.page) {
            whole_ = log_.ledger().find(visit.page);
        }
        ++parts_[visit.page];
        return whole_.kind == PageKind::control ? settle_control(whole_, visit, record)
                                                : settle_part(whole_, visit, record);
    }
    if (record.parts) {
        parts_[visit.page] -= *record.parts;
    }

    const Page page = log_.ledger().find(visit.page);
    if (page.kind == PageKind::control) {
        return settle_control(page, visit, record);
    }
    if (record.url == page.url || identity_of(record.url) == page.url) {
        return settle_page(page, visit, record);
    }
    if (visit.outcome == Outcome::queued) {
        Record rest{
            .url = page.url, .op = record.op, .status = record.status, .reason = record.reason};
        if (record.op != Op::keep) {
            rest.give_up(Op::remove, because(code::renamed, "a stage renamed it to " + record.url));
        }
        settle_page(page, visit, rest);
    }
    return settle_part(page, visit, record);
}

size_t Settler::skip_lost() {
    const int64_t issued = log_.state().issued;
    std::vector<PageId> lost = log_.pages_with(Outcome::lost);
    for (const auto& [place, page] : log_.queued(0, std::numeric_limits<int64_t>::max())) {
        if (place <= issued) {
            lost.push_back(page);
        }
    }
    for (const PageId id : lost) {
        if (const auto visit = log_.visit(id)) {
            settle(*visit, {.url = log_.ledger().find(id).url,
                            .op = Op::keep,
                            .reason = because(code::dropped, "the pipeline dropped its record")});
        }
    }
    wrap_up();
    log_.forget_parts();
    return lost.size();
}

void Settler::wrap_up() {
    for (const auto& [page, count] : std::exchange(parts_, {})) {
        log_.count_parts(page, count);
    }
    whole_ = {};
    frontier_.advance();
    frontier_.forget_news();
}

}  // namespace ds
