#include "sweep/sweep.hpp"

#include "guard/access_rules.hpp"
#include "guard/held_updates.hpp"
#include "guard/login_forms.hpp"
#include "guard/withdrawals.hpp"
#include "ledger/page_rights.hpp"
#include "media/media_types.hpp"
#include "scope/traps.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

// How long a document that nothing links to any more is kept while its server is failing.
constexpr auto outage_grace = 7 * 24h;

// A SOIF file that has become empty was more likely truncated than emptied on purpose.
bool is_emptied_soif(const Page& page) {
    return format_of(page.type).must_have_parts && page.reason && page.reason->code == code::empty;
}

// Tells which unreached pages are not really gone.
class SweepExceptions {
public:
    SweepExceptions(RunLog& log, bool force) : log_(log), force_(force) {}

    // The documents of these files are kept, unless the sweep is forced.
    const std::vector<std::string>& emptied_files() const { return emptied_files_; }

    bool keeps(const Page& page) {
        if (page.kind == PageKind::part) {
            const Outcome whole = outcome_above(page.via);
            return whole != Outcome::removed &&
                   (log_.visit(page.id) || whole == Outcome::unchanged ||
                    whole == Outcome::not_due || whole == Outcome::failed);
        }
        // After a listing has broken off, its stored pages are a mix of new and old and may miss
        // entries.
        if (page.kind == PageKind::entry && outcome_above(page.via) == Outcome::failed) {
            return true;
        }
        const bool outage = page.failure_status >= status::server_error ||
                            page.failure_status == status::too_many_requests;
        return page.has_document() && outage && log_.visit(page.id) &&
               page.failing_since > now() - outage_grace;
    }

private:
    // Returns the outcome of the page or, for a part, of its parent. Returns `removed` if the run
    // did not reach that page.
    Outcome outcome_above(const std::string& url) {
        const auto [known, is_new] = outcomes_.try_emplace(url, Outcome::removed);
        if (is_new) {
            const Page page = log_.ledger().find(url);
            const auto visit =
                log_.visit(page.kind == PageKind::part ? log_.ledger().find(page.via).id : page.id);
            // A file that is cut or damaged says nothing about the parts that could not be read.
            const Page next = latest(log_, page);
            const bool flawed =
                next.truncated ||
                (next.reason && is_one_of(next.reason->code, {code::malformed, code::size}));
            const bool listing = next.reason && next.reason->code == code::listing;
            if (visit && visit->trail && is_emptied_soif(next)) {
                known->second = force_ ? Outcome::removed : Outcome::failed;
                emptied_files_.push_back(url);
            } else if (visit && visit->trail) {
                known->second = flawed                                          ? Outcome::failed
                                : listing && visit->outcome == Outcome::removed ? Outcome::passed
                                                                                : visit->outcome;
            }
        }
        return known->second;
    }

    RunLog& log_;
    bool force_;
    StringMap<Outcome> outcomes_;
    std::vector<std::string> emptied_files_;
};

Reason why_unreached(const Page& page, const SourceEntry& source) {
    if (source.standing == Standing::retired) {
        return because(code::scope,
                       fmt::format("out of scope: \"{}\" is no longer in the configuration",
                                   source.name.text));
    }
    if (page.status >= status::client_error && page.reason) {
        return because(code::unlinked, page.reason->text() + ", and nothing links to it any more");
    }
    const bool listed = page.kind == PageKind::entry || page.kind == PageKind::part;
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

// A file that the run has not reached may still exist, with narrower rights.
void narrow_by_disk(Ledger& ledger, PageId id, FileRights& reader) {
    Page page = ledger.find(id);
    const auto rights = page.file_rights ? rights_on_disk(page, reader) : std::nullopt;
    if (rights && !page.rights().includes(*rights)) {
        narrow_rights(page, {.file_rights = rights});
        ledger.save(page);
    }
}

// Whether the source is a folder that does not exist any more.
bool has_lost_root(Ledger& ledger, const Source* source) {
    return source != nullptr && is_file_tree(*source) &&
           ledger.find(source->prefix).status == status::not_found;
}

}  // namespace

Sweep::Sweep(Frontier& frontier, const FinishOptions& options, bool complete, Summary& summary)
    : frontier_(frontier),
      log_(frontier.log()),
      options_(options),
      complete_(complete),
      summary_(summary),
      unreached_(complete ? frontier.unreached() : PagesBySource()),
      held_(log_.held_pages()),
      census_(log_, frontier.run().number),
      testimony_(log_, complete) {
    std::ranges::move(testimony_.expired_logins(), std::back_inserter(summary.problems));
}

std::vector<PageId> Sweep::pages_to_sweep(SourceId source) {
    std::vector<PageId> pages = std::move(unreached_[source]);
    SweepExceptions exceptions(log_, options_.force);
    std::erase_if(
        pages, [&](PageId id) { return exceptions.keeps(latest(log_, log_.ledger().find(id))); });
    for (const std::string& url :
         options_.force ? std::vector<std::string>() : exceptions.emptied_files()) {
        summary_.warnings.push_back(
            url +
            " is empty now, so the documents that it described are kept; --force removes them");
    }
    return pages;
}

// A hidden document stays hidden while its page is a login form. The guard need not judge it again.
std::vector<Pending> Sweep::without_hidden(std::vector<Pending> pending) {
    std::erase_if(pending, [&](const Pending& one) {
        if (one.swept || options_.force || !log_.ledger().find(one.page).is_hidden() ||
            !propose(log_, {&one, 1}).front().signin) {
            return false;
        }
        refuse_form(log_, one.page, true);
        set_outcome(one.page, Outcome::failed);
        ++summary_[Outcome::failed];
        return true;
    });
    return pending;
}

// Returns true if the run reached another page with the same fingerprint. Hashes are not enough,
// because a trap's pages have new tokens in every run and may also differ in a time or a counter.
bool Sweep::has_reached_copy(const Page& page) {
    if (!traits_of(page.url).is_web_site) {
        return false;
    }
    if (!fingerprints_) {
        fingerprints_ = log_.fingerprints();
    }
    const auto twin =
        fingerprints_->find(fingerprint_of_document(page.url, log_.ledger().document(page)));
    const auto visit = twin == fingerprints_->end() ? std::nullopt : log_.visit(twin->second);
    return visit && visit->trail && visit->outcome != Outcome::held &&
           (numbers_for(page.url) == Numbers::count ||
            place_of(log_.ledger().find(visit->page).url) == place_of(page.url));
}

// Marks the removals whose text is still indexed under another URL. An old copy in another source
// does not count, or a disk that is not mounted would be swept just because it has a backup.
void Sweep::find_survivors(const SourceEntry& source, std::span<const Pending> pending,
                           std::span<Proposal> proposals) {
    const bool retired = source.standing == Standing::retired;
    const bool lost_root = has_lost_root(log_.ledger(), frontier_.scope().source(source.id));
    // For each hash, the documents with that hash that this run has added or found unchanged.
    std::unordered_map<uint64_t, std::vector<StoredDocument>> present;
    for (size_t i = 0; i < pending.size(); ++i) {
        Proposal& proposal = proposals[i];
        if (proposal.before == 0 || proposal.after != 0) {
            continue;
        }
        const auto [twins, is_new] = present.try_emplace(proposal.before);
        for (const StoredDocument& twin :
             is_new ? census_.with_hash(proposal.before) : std::span<const StoredDocument>()) {
            const auto visit = log_.visit(twin.page);
            if (visit && visit->trail &&
                (visit->outcome == Outcome::unchanged || visit->outcome == Outcome::added)) {
                twins->second.push_back(twin);
            }
        }
        const Page page = log_.ledger().find(pending[i].page);
        proposal.survives = std::ranges::any_of(twins->second,
                                                [&](const StoredDocument& twin) {
                                                    return twin.source == source.id ||
                                                           twin.born == frontier_.run().number ||
                                                           retired ||
                                                           (lost_root && twin.born > page.born);
                                                }) ||
                            (pending[i].swept && has_reached_copy(page));
    }
}

// Decides on a proposal that the deletion guard does not object to.
Sweep::Decision Sweep::decide(const Pending& pending, const Proposal& proposal,
                              std::string& objection) {
    const Page page = log_.ledger().find(pending.page);
    const Fingerprint fingerprint = log_.visit(pending.page).value_or(Visit()).fingerprint;
    if (auto wall = testimony_.wall_before(page.source, proposal, fingerprint)) {
        objection = std::move(*wall);
        return Decision::hold;
    }
    if (options_.force || pending.swept || proposal.survives ||
        (!proposal.signin && proposal.redirect.empty())) {
        return Decision::apply;
    }

    // Until a witness has answered, any redirect may lead to a login page.
    if (!complete_ && (proposal.signin ||
                       frontier_.scope().settings(page.source).credentials.identify_to(page.url))) {
        return proposal.before != 0 || proposal.signin ? Decision::hold : Decision::apply;
    }
    if (!proposal.signin || proposal.before == 0 || page.signin) {
        return Decision::apply;
    }
    if (testimony_.is_rest_readable(page)) {
        return Decision::hide;
    }
    objection =
        proposal.url + " is now a login page, and no other page shows that the login still works";
    return Decision::hold;
}

void Sweep::set_outcome(PageId page, Outcome outcome) {
    if (auto visit = log_.visit(page)) {
        visit->outcome = outcome;
        log_.save(*visit);
    }
}

void Sweep::carry_out(const SourceEntry& source, const Pending& pending, const Proposal& proposal,
                      Decision decision) {
    // An unreached page that was probed is already counted by its answer. The outcome of the sweep
    // replaces that count.
    if (const auto visit = log_.visit(pending.page);
        pending.swept && visit && visit->outcome != Outcome::held) {
        --summary_[visit->outcome];
    }
    Outcome outcome = outcome_of(proposal);
    if (decision == Decision::hold) {
        narrow_by_disk(log_.ledger(), pending.page, file_rights_);
        outcome = pending.swept && outcome == Outcome::passed ? outcome : Outcome::held;
    } else if (decision == Decision::hide) {
        refuse_form(log_, pending.page, true);
        set_outcome(pending.page, outcome = Outcome::failed);
    } else if (pending.swept) {
        sweep_page(frontier_, pending.page, source);
    } else {
        release(log_, pending.page);
        set_outcome(pending.page, outcome);
    }
    ++summary_[outcome];
    if (options_.on_change && outcome != Outcome::passed && outcome != Outcome::failed) {
        options_.on_change(proposal.url, outcome);
    }
}

SweepResult Sweep::sweep(const SourceEntry& source, bool read_to_end) {
    const std::vector<Pending> pending = without_hidden(pending_of(
        read_to_end ? pages_to_sweep(source.id) : std::vector<PageId>(), held_[source.id]));
    const bool retired = source.standing == Standing::retired;
    if (pending.empty() && !retired) {
        return {};
    }

    std::vector<Proposal> proposals = propose(log_, pending);
    find_survivors(source, pending, proposals);
    const Ruling ruling =
        judge_proposals(proposals, census_.facts(source.id, frontier_.scope().settings(source.id)));
    const bool objects = ruling.objection && !options_.force;

    // All decisions are made first, because carrying out one proposal would affect the next
    // decision.
    std::string own_objection;
    std::vector<Decision> decisions;
    decisions.reserve(pending.size());
    for (size_t i = 0; i < pending.size(); ++i) {
        decisions.push_back(objects && ruling.harmful[i]
                                ? Decision::hold
                                : decide(pending[i], proposals[i], own_objection));
    }

    SweepResult result{.held_back = objects || !own_objection.empty()};
    for (size_t i = 0; i < pending.size(); ++i) {
        const Outcome outcome = outcome_of(proposals[i]);
        // A page without a document stays, because it may be the only path to the held documents.
        const bool stays = result.held_back && pending[i].swept && outcome == Outcome::passed;
        carry_out(source, pending[i], proposals[i], stays ? Decision::hold : decisions[i]);
        const bool removed = outcome == Outcome::removed && decisions[i] == Decision::apply;
        result.removed += static_cast<size_t>(removed);
        result.moved += static_cast<size_t>(removed && proposals[i].survives);
    }

    if (result.held_back) {
        summary_.add_problem(
            source.id,
            fmt::format("changes to \"{}\"{} are held back: {}", source.name.text,
                        retired ? ", which is no longer in the configuration," : "",
                        objects ? *ruling.objection + "; if the changes are right, use --force"
                                : own_objection));
    } else if (retired && read_to_end) {
        log_.erase(source);
    }
    return result;
}

// A refusal by a file's permissions is certain. A server's refusals may instead mean that a login
// has expired for a part of the site, so nothing is hidden if there are too many.
void Sweep::hide_refused() {
    std::map<SourceId, std::vector<PageId>> refused;
    for (const PageId id : log_.pages_with(Outcome::failed)) {
        const Page page = log_.ledger().find(id);
        if (page.has_document() && page.is_denied() && !page.is_hidden() &&
            testimony_.is_rest_readable(page)) {
            refused[page.source].push_back(id);
        }
    }
    for (const auto& [source, pages] : refused) {
        const Page example = log_.ledger().find(pages.front());
        const bool many = are_too_many_refusals(
            pages.size(), census_.facts(source, frontier_.scope().settings(source)));
        const bool hides = !many || options_.force || example.failure->code == code::file;
        if (many && !options_.force) {
            summary_.add_problem(
                source,
                fmt::format(
                    "ds is no longer allowed to read {}, such as {}: {}; {}",
                    counted(pages.size(), "document"), example.url, example.failure->text(),
                    hides
                        ? "they are kept, but hidden from searches until ds can read them again"
                        : "the login may have expired, so searches still show them; use --force to "
                          "hide them"));
        }
        for (const PageId id : hides ? pages : std::vector<PageId>()) {
            hide(log_.ledger(), log_.ledger().find(id));
        }
    }
}

}  // namespace ds
