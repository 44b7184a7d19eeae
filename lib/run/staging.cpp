#include "run/staging.hpp"

#include "base/hash.hpp"

namespace ds {
namespace {

std::string redirect_of(const Record& record) {
    if (record.op == Op::remove && record.links && record.reason &&
        record.reason->code == code::redirect) {
        const auto found = std::ranges::find(*record.links, rel::redirect, &Link::rel);
        return found == record.links->end() ? "" : found->url;
    }
    return {};
}

bool gains_canonical(const Page& old, const Page& page) {
    return !page.canonical.empty() && page.canonical != old.canonical;
}

// New pages go in at once, unless they may be part of a wall that is put before the real ones.
bool must_wait(const Page& old, const Page& page, bool redirects) {
    if (old.has_document()) {
        return page.hash != old.hash || gains_canonical(old, page);
    }
    if (redirects) {
        return page.links_hash != old.links_hash && !rel::is_guide(page.rel);
    }
    return page.has_document() && (page.signin || page.rel == rel::redirect);
}

bool has_credentials(const Credentials& credentials) {
    return credentials.login || !credentials.headers.empty() || !credentials.cookie_file.empty() ||
           !credentials.netrc.empty() || !credentials.client_certificate.empty();
}

Proposal propose_one(RunLog& log, const Pending& pending) {
    const Page page = log.ledger().find(pending.page);
    Proposal proposal{.url = page.url, .before = page.hash};
    if (auto held = log.held(pending.page)) {
        proposal.after = pending.swept ? 0 : held->update.page.hash;
        proposal.likeness = held->likeness;
        proposal.redirect = std::move(held->redirect);
        proposal.signin = proposal.redirect.empty()
                              ? held->update.page.signin && !page.signin
                              : looks_like_signin(proposal.redirect) ||
                                    latest(log, log.ledger().find(proposal.redirect)).signin;
    }
    return proposal;
}

}  // namespace

Outcome outcome_of(const Page& old, const Page& page) {
    if (old.hash != page.hash) {
        return outcome_of(Proposal{.before = old.hash, .after = page.hash});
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
    page.rel = std::move(stored.rel);
    page.change = stored.change;
    page.labels = stored.labels;
    return page;
}

Outcome stage(RunLog& log, const Page& old, Update& update, const Record& record, int64_t born) {
    Page& page = update.page;
    if (page.has_document() && !old.has_document()) {
        page.born = born;
    }
    std::string redirect = redirect_of(record);
    if (must_wait(old, page, !redirect.empty())) {
        if (page.id == 0) {
            Page placeholder = old;
            log.ledger().save(placeholder);
            page.id = placeholder.id;
        }
        const bool folds = gains_canonical(old, page) && !record.signin;
        log.hold({update, folds ? hash64(page.canonical) | 1 : likeness_of(record, page.hash),
                  std::move(redirect)});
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

std::vector<Pending> with_held(RunLog& log, SourceId source, const std::vector<PageId>& swept) {
    std::vector<Pending> pending;
    pending.reserve(swept.size());
    for (const PageId id : swept) {
        pending.push_back({id, true});
    }
    const std::unordered_set<PageId> taken(swept.begin(), swept.end());
    for (const PageId id : log.held_pages(source)) {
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
    return proposals;
}

SourceFacts facts_of(Ledger& ledger, SourceId source, const SourceSettings& settings,
                     int64_t born) {
    SourceFacts facts{.has_credentials = has_credentials(settings.credentials),
                      .limit = settings.max_delete};
    Statement row =
        ledger.database().query("SELECT hash, born FROM page WHERE source = ? AND hash", source);
    while (row.step()) {
        ++facts.documents;
        const auto hash = row.take<uint64_t>();
        if (row.take<int64_t>() == born) {
            facts.added.push_back(hash);
        }
    }
    return facts;
}

void release(RunLog& log, PageId page) {
    if (auto held = log.held(page)) {
        held->update.page = latest(log, log.ledger().find(page));
        log.ledger().apply(held->update);
        log.drop_held(page);
    }
}

}  // namespace ds
