#include "guard/held_updates.hpp"

#include "base/compress.hpp"
#include "base/hash.hpp"
#include "guard/login_forms.hpp"
#include "ledger/page_columns.hpp"
#include "ledger/page_rights.hpp"
#include "ledger/rights_log.hpp"

namespace ds {
namespace {

std::string redirect_of(const Record& record) {
    if (record.op == Op::remove && record.links && record.reason &&
        record.reason->code == code::redirect) {
        const auto found = std::ranges::find(*record.links, LinkRel::redirect, &Link::rel);
        return found == record.links->end() ? "" : found->url;
    }
    return {};
}

bool gains_canonical(const Page& old, const Page& page) {
    return !page.canonical.empty() && page.canonical != old.canonical;
}

// New pages are stored at once, unless they may be part of a login wall in front of the real pages.
bool must_wait(const Page& old, const Page& page, bool redirects) {
    if (old.has_document()) {
        return page.hash != old.hash || gains_canonical(old, page);
    }
    if (redirects) {
        return page.links_hash != old.links_hash && !is_guide(page.kind);
    }
    if (!page.has_document()) {
        // The form's links would replace those of a page that is read only for its links.
        return page.signin && !old.signin && !is_guide(page.kind);
    }
    return page.signin || page.kind == PageKind::redirected || was_missing(old);
}

// Returns a hash that is equal for pages with the same content.
uint64_t likeness_of(Ledger& ledger, const Page& old, const Page& page, const Record& record) {
    if (is_replaced_by_form(ledger, old, record)) {
        return any_login_form;
    }
    if (gains_canonical(old, page) && !record.signin) {
        return hash64(page.canonical) | 1;
    }
    if (!page.has_document()) {
        return 0;
    }
    // Files that are known only by their names are alike if their bytes are.
    if (record.reason && !record.digest.empty()) {
        return hash64(record.digest) | 1;
    }
    const std::string_view body = first_value(*record.fields, "body");
    if (!old.has_document() && record.signin && is_bare_form(body)) {
        return title_likeness(record);
    }
    return body.empty() || !traits_of(page.url).is_web_site
               ? page.hash
               : fingerprint_of_text(page.url, first_value(*record.fields, "title"), body,
                                     Numbers::count);
}

bool is_form(const Page& stored, const HeldUpdate& held) {
    if (stored.has_document() || !held.update.page.signin || stored.signin) {
        return held.likeness == any_login_form;
    }
    return held.update.document.empty() || is_bare_form(body_in(held.update.document));
}

// A password field or a URL such as /login is not enough by itself. Retired pages often redirect to
// a home page with a login box, or to a guide about logging in.
bool leads_to_login(RunLog& log, const std::string& url) {
    const Page stored = log.ledger().find(url);
    const Page target = latest(log, stored);
    if (target.signin) {
        return looks_like_signin(url) || !stored.has_document() || !stored.signin;
    }
    return looks_like_signin(url) && !target.has_document();
}

// Marks the pages whose text has become the same as the start page's, which is the sign of a login
// wall or a maintenance page.
void mark_likes_of_start(RunLog& log, std::span<const Pending> pending,
                         std::span<Proposal> proposals) {
    const auto new_text = [&](size_t i) {
        const auto held = proposals[i].before == 0 ? std::nullopt : log.held(pending[i].page);
        return held && !held->update.document.empty() ? body_in(held->update.document) : "";
    };
    const auto old_text = [&](size_t i) {
        return body_in(log.ledger().document(log.ledger().find(pending[i].page)));
    };
    const auto start = static_cast<size_t>(std::ranges::find(proposals, true, &Proposal::is_start) -
                                           proposals.begin());
    const std::string of_start =
        start < proposals.size() && traits_of(proposals[start].url).is_web_site ? new_text(start)
                                                                                : "";
    for (size_t i = 0; i < proposals.size() && !of_start.empty(); ++i) {
        const std::string urls = proposals[start].url + " " + proposals[i].url;
        const std::string text = i == start ? "" : new_text(i);
        proposals[i].is_like_start = !text.empty() && say_the_same(of_start, text, urls) &&
                                     !say_the_same(old_text(start), old_text(i), urls);
    }
}

Proposal propose_one(RunLog& log, const Pending& pending) {
    const Page page = log.ledger().find(pending.page);
    Proposal proposal{.url = page.url, .before = page.hash, .is_start = page.depth == 0};
    if (auto held = log.held(pending.page)) {
        proposal.after = pending.swept ? 0 : held->update.page.hash;
        proposal.likeness = held->likeness;
        proposal.has_password_field = held->update.page.signin;
        proposal.follows_login_box =
            proposal.has_password_field && latest(log, log.ledger().find(page.via)).signin;
        proposal.redirect = std::move(held->redirect);
        proposal.signin = proposal.redirect.empty() ? is_form(page, *held)
                                                    : leads_to_login(log, proposal.redirect);
        if (proposal.signin && page.has_document() && !proposal.redirect.empty()) {
            proposal.likeness = any_login_form;
        }
    }
    return proposal;
}

}  // namespace

Outcome outcome_of(const Page& old, const Page& page) {
    if (old.hash != page.hash) {
        return outcome_of(Proposal{.before = old.hash, .after = page.hash});
    }
    if (page.kind == PageKind::robots) {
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

Outcome outcome_of(const Proposal& proposal) {
    if (proposal.before == 0) {
        return proposal.after == 0 ? Outcome::passed : Outcome::added;
    }
    return proposal.after == 0 ? Outcome::removed : Outcome::changed;
}

Page latest(RunLog& log, Page stored) {
    auto held = log.held(stored.id);
    if (!held) {
        return stored;
    }
    Page page = std::move(held->update.page);
    page.source = stored.source;
    page.depth = stored.depth;
    page.via = std::move(stored.via);
    page.kind = stored.kind;
    page.change = stored.change;
    page.labels = stored.labels;
    return page;
}

std::vector<Link> latest_links(RunLog& log, PageId page) {
    if (const auto held = log.held(page); held && held->update.links) {
        std::string buffer;
        return unpack_links(from_blob(*held->update.links, buffer));
    }
    return log.ledger().links(page);
}

bool was_missing(const Page& page) {
    return page.reason && page.reason->code == code::not_found;
}

Outcome stage(RunLog& log, const Page& old, Update& update, const Record& record, int64_t born) {
    Page& page = update.page;
    if (page.has_document() && !old.has_document()) {
        page.born = born;
    }
    RightsLog(log.ledger()).pass_down(old, page);

    std::string redirect = redirect_of(record);
    if (must_wait(old, page, !redirect.empty())) {
        if (page.id == 0) {
            Page placeholder = old;
            log.ledger().save(placeholder);
            page.id = placeholder.id;
        }
        // The old text stays for now, but only for those who may also read the new one.
        if (Page narrowed = old; old.has_document() && !old.rights().includes(page.rights())) {
            narrow_rights(narrowed, page);
            log.ledger().save(narrowed);
        }
        log.hold({update, likeness_of(log.ledger(), old, page, record), std::move(redirect)});
        return Outcome::held;
    }
    if (page.id != 0) {
        log.drop_held(page.id);
    }
    if (page.id == 0 || page != old) {
        log.ledger().apply(update);
    }
    return outcome_of(old, page);
}

std::vector<Pending> pending_of(std::span<const PageId> swept, std::span<const PageId> held) {
    std::vector<Pending> pending;
    pending.reserve(swept.size());
    for (const PageId id : swept) {
        pending.push_back({id, true});
    }
    const std::unordered_set<PageId> taken(swept.begin(), swept.end());
    for (const PageId id : held) {
        if (!taken.contains(id)) {
            pending.push_back({id, false});
        }
    }
    return pending;
}

std::vector<Proposal> propose(RunLog& log, std::span<const Pending> pending) {
    std::vector<Proposal> proposals(pending.size());
    std::ranges::transform(pending, proposals.begin(),
                           [&](const Pending& one) { return propose_one(log, one); });
    mark_likes_of_start(log, pending, proposals);
    return proposals;
}

void release(RunLog& log, PageId page) {
    if (auto held = log.held(page)) {
        held->update.page = latest(log, log.ledger().find(page));
        log.ledger().apply(held->update);
        log.drop_held(page);
    }
}

}  // namespace ds
