#include "crawl/witnesses.hpp"

#include "crawl/trap_watch.hpp"
#include "guard/held_updates.hpp"
#include "guard/login_forms.hpp"

namespace ds {
namespace {

SiteKey site_of(const Page& page) {
    return {page.source, std::string(origin_of(page.url))};
}

struct Suspect {
    std::string url;
    bool refused = false;  // by a status, a form or a redirect to one
};

// Returns one page for each site on which the run would change something or was refused. A refused
// page is preferred.
std::map<SiteKey, Suspect> find_suspects(RunLog& log) {
    std::map<SiteKey, Suspect> suspects;
    const auto add = [&](const Page& page, bool refused) {
        if (traits_of(page.url).is_web_site) {
            Suspect& first = suspects[site_of(page)];
            first =
                first.url.empty() || refused > first.refused ? Suspect{page.url, refused} : first;
        }
    };
    for (const PageId id : log.pages_with(Outcome::held)) {
        const Page page = latest(log, log.ledger().find(id));
        add(page, page.signin || looks_like_signin(log.held(id).value_or(HeldUpdate()).redirect));
    }
    for (const Outcome outcome : {Outcome::failed, Outcome::broken}) {
        for (const PageId id : log.pages_with(outcome)) {
            const Page page = log.ledger().find(id);
            if (page.is_denied() || (page.reason && page.reason->code == code::not_found)) {
                add(page, page.is_denied());
            }
        }
    }
    return suspects;
}

// Returns the nearest readable page before or after the URL in sorted order, because a login wall
// may cover only a part of a site. A page that has a password field or has changed is chosen only
// if there is no other.
std::optional<Page> witness_beside(RunLog& log, SourceId source, const std::string& url,
                                   Ledger::Direction side) {
    std::optional<Page> best;
    log.ledger().each_page_from(url, side, [&](const Page& stored) {
        if (origin_of(stored.url) != origin_of(url)) {
            return false;
        }
        const auto visit =
            stored.failure || stored.kind == PageKind::part ? std::nullopt : log.visit(stored.id);
        if (!visit || !visit->trail || !stored.has_document() || stored.source != source) {
            return true;
        }
        const Page page = latest(log, stored);
        const bool ideal = visit->outcome != Outcome::held && !page.signin;
        if (ideal || (!best && page.has_document() && page.signin == stored.signin)) {
            best = page;
        }
        return !ideal;
    });
    return best;
}

// Returns true if the page was found through folder listings, and the top folder could be read.
bool is_in_readable_tree(Ledger& ledger, Page page) {
    const bool is_listed = page.kind == PageKind::entry;
    for (int64_t steps = 2 * page.depth.value_or(0) + 1; steps > 0 && !page.via.empty(); --steps) {
        page = ledger.find(page.via);
    }
    return is_listed && !page.failure && page.reason && page.reason->code == code::listing;
}

}  // namespace

void call_witnesses(RunLog& log) {
    for (const auto& [site, suspect] : find_suspects(log)) {
        for (const auto side : {Ledger::Direction::down, Ledger::Direction::up}) {
            const auto witness = witness_beside(log, site.first, suspect.url, side);
            if (!witness) {
                continue;
            }
            // After a refusal the request has no validators, because a login form that is a static
            // file could seem unchanged by its date.
            Controls(log).ask(suspect.refused ? Page{.url = witness->url} : *witness);
            log.notes().mark(Mark::witness, witness->url);
            if (!suspect.refused) {
                break;
            }
        }
    }
}

Testimony::Testimony(RunLog& log, bool complete) : log_(log), complete_(complete) {
    const Time started = log.state().started;
    for (const MarkedUrl& marked : log.notes().marked(Mark::witness)) {
        const Page witness = latest(log, log.ledger().find(marked.url));
        Site heard = hear(witness, witness.checked >= started);
        Site& site = sites_[site_of(witness)];
        site = heard.state >= site.state ? std::move(heard) : std::move(site);
    }
}

Testimony::Site Testimony::hear(const Page& witness, bool was_fetched) {
    const ControlAnswer answer = Controls(log_).answer(witness.url).value_or(ControlAnswer());
    const auto account = [&](std::string_view change, std::string_view guess) {
        return fmt::format("{} could be read {}, but now {}; {}", witness.url,
                           was_fetched ? "earlier in this run" : "before", change, guess);
    };
    constexpr std::string_view login = "that is likely a login page, so the login may have expired";
    if (answer.status == status::unauthorized || answer.status == status::forbidden) {
        return {State::refused, account(fmt::format("it has status {}", answer.status),
                                        "the login may have expired")};
    }
    if (answer.signin && !witness.signin) {
        return {State::refused, account("it asks for a password", login)};
    }
    // A page that was not due may have moved or gone at any time since it was read.
    if (answer.status == 0 ||
        (!was_fetched && answer.status != status::ok && answer.status != status::not_modified)) {
        return {State::silent};
    }
    if (answer.redirects) {
        return {State::refused, account(answer.trouble, login)};
    }
    if (answer.status != status::not_modified && answer.status / 100 != 2) {
        return {State::down, account(answer.trouble, "the site may be down")};
    }

    const std::array said{answer.with_numbers, answer.without_numbers};
    const bool changed = answer.with_numbers != 0 &&
                         std::ranges::count(said, stored_fingerprint(log_, witness)) == 0;
    if (changed &&
        std::ranges::any_of(said, [&](Fingerprint one) { return !log_.pages_with(one).empty(); })) {
        return {
            State::replaced,
            account("it has the same text as other pages", "that is likely a login or error page"),
            said};
    }
    return {State::readable};
}

bool Testimony::is_rest_readable(const Page& page) {
    if (const auto site = sites_.find(site_of(page)); site != sites_.end()) {
        return site->second.state == State::readable;
    }
    if (!readable_sources_) {
        readable_sources_ = log_.readable_sources();
    }
    return complete_ &&
           (readable_sources_->contains(page.source) || is_in_readable_tree(log_.ledger(), page));
}

std::optional<std::string> Testimony::wall_before(SourceId source, const Proposal& proposal,
                                                  Fingerprint fingerprint) const {
    const auto found = sites_.find({source, std::string(origin_of(proposal.url))});
    if (found == sites_.end() || found->second.account.empty()) {
        return std::nullopt;
    }
    const Site& site = found->second;
    const bool harms = (proposal.before != 0 && proposal.after == 0) || proposal.signin ||
                       (site.state != State::down && proposal.has_password_field) ||
                       (fingerprint != 0 && std::ranges::count(site.wall, fingerprint) > 0) ||
                       (site.state != State::down && !proposal.redirect.empty());
    return harms ? std::optional(site.account) : std::nullopt;
}

std::vector<std::string> Testimony::expired_logins() const {
    std::vector<std::string> lines;
    for (const auto& [key, site] : sites_) {
        if (site.state >= State::replaced) {
            lines.push_back(site.account);
        }
    }
    return lines;
}

}  // namespace ds
