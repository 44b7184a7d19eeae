#include "guard/feed_settle.hpp"

#include "guard/held_updates.hpp"
#include "guard/withdrawals.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// Returns the value of Page::born for this exchange. It is negative, so that it never equals a
// run's number.
int64_t birth_mark(RunLog& log, SourceId source) {
    return -FeedLog(log.ledger()).exchange(source).number;
}

void remove_page(RunLog& log, const Page& page, std::string_view why) {
    log.save(Absence{page.url, {}, because(code::unlinked, why), 0, now()});
    log.ledger().erase(page);
}

// Returns the page under which the entry is stored if a stage renamed it or the fetcher followed a
// redirect. Otherwise returns an empty page.
Page renamed_to(Ledger& ledger, const Page& page) {
    const bool renamed = page.reason && page.reason->code == code::renamed;
    const std::vector<Link> links = renamed ? ledger.links(page.id) : std::vector<Link>();
    const Page part = links.empty() ? Page() : ledger.find(links.front().url);
    return part.kind == PageKind::part && part.via == page.url ? part : Page();
}

Outcome delete_entry(RunLog& log, const FeedEntry& entry) {
    const Page page = log.ledger().find(entry.url);
    Outcome outcome = Outcome::passed;
    for (const Page& gone : {renamed_to(log.ledger(), page), page}) {
        if (gone.id != 0) {
            remove_page(log, gone, "a bridge's feed deleted it");
            outcome = gone.has_document() ? Outcome::removed : outcome;
        }
    }
    return outcome;
}

Outcome put(RunLog& log, const FeedEntry& entry, const std::string& url, const Record& record,
            const AccessRule& rule = {}) {
    Page old = log.ledger().find(url);
    const Page stored = old;
    old.source = entry.source;
    old.depth.reset();
    old.via = url == entry.url ? "" : entry.url;
    old.kind = url == entry.url ? PageKind::ordinary : PageKind::part;
    if (old.id != 0 && old != stored) {
        log.ledger().save(old);
    }
    Update update = plan_update(old, record, now(), {}, rule);
    const Outcome outcome = stage(log, old, update, record, birth_mark(log, entry.source));
    if (!old.duplicate_of.empty() || old.role != CopyRole::alone) {
        log.ledger().fold(log.ledger().find(url), {}, CopyRole::alone);
    }
    return outcome;
}

const SourceSettings& settings_for(RunLog& log, SourceId source, const Config& config) {
    const std::vector<SourceEntry> entries = log.sources();
    const auto entry = std::ranges::find(entries, source, &SourceEntry::id);
    const auto found = entry == entries.end()
                           ? config.sources.end()
                           : std::ranges::find(config.sources, entry->name, &Source::name);
    return found == config.sources.end() ? config.settings : found->settings;
}

// Gives each held entry its final outcome. An entry that is not in `outcomes` counts as failed,
// because its held update was lost, for example when a run started.
void update_held_entries(RunLog& log, SourceId source, const StringMap<Outcome>& outcomes) {
    FeedLog feed(log.ledger());
    feed.each_entry(source, [&](FeedEntry& entry) {
        if (entry.outcome == Outcome::held) {
            const auto outcome = outcomes.find(entry.url);
            entry.outcome = outcome == outcomes.end() ? Outcome::failed : outcome->second;
            entry.failed = entry.failed || entry.outcome == Outcome::failed;
            feed.save(entry);
        }
    });
}

void hide_refused_entries(RunLog& log, SourceId source, Census& census,
                          const SourceSettings& settings) {
    std::vector<std::string> refused;
    bool any_read = false;
    FeedLog(log.ledger()).each_entry(source, [&](const FeedEntry& entry) {
        any_read = any_read || (entry.op == Op::put && (entry.outcome == Outcome::added ||
                                                        entry.outcome == Outcome::changed ||
                                                        entry.outcome == Outcome::unchanged));
        if (const Page page = entry.failed ? log.ledger().find(entry.url) : Page();
            page.has_document() && page.is_denied() && !page.is_hidden()) {
            refused.push_back(page.url);
        }
    });
    if (any_read && !refused.empty() &&
        !are_too_many_refusals(refused.size(), census.facts(source, settings))) {
        for (const std::string& url : refused) {
            hide(log.ledger(), log.ledger().find(url));
        }
    }
}

}  // namespace

void settle_entry(RunLog& log, FeedEntry entry, const Record& record, const AccessRules& rules) {
    const std::string url = identity_of(record.url);
    if (entry.op == Op::remove) {
        entry.outcome = record.op == Op::keep ? Outcome::passed : delete_entry(log, entry);
    } else if (record.reason && record.reason->code == code::redirect) {
        // A redirect counts as a failure, because a feed's links are not followed and an expired
        // login also redirects.
        entry.failed = true;
        entry.outcome = put(log, entry, entry.url,
                            {.op = Op::keep, .status = record.status, .reason = record.reason});
    } else {
        const Page earlier = renamed_to(log.ledger(), log.ledger().find(entry.url));
        if (earlier.id != 0 && earlier.url != url && record.op != Op::keep) {
            remove_page(log, earlier, "its entry in the bridge's feed now leads to another URL");
        }
        if (url != entry.url && record.op != Op::keep) {
            put(log, entry, entry.url,
                {.op = Op::remove,
                 .links = {{{url, LinkRel::part}}},
                 .reason = because(code::renamed, "it is stored as " + url)});
        }
        entry.outcome = put(log, entry, url, record, rules.rule_for(entry.source, url));
        entry.failed = entry.outcome == Outcome::failed || record.status >= status::client_error;
    }
    FeedLog(log.ledger()).save(entry);
}

std::optional<std::string> release_feed(RunLog& log, SourceId source, const Config& config,
                                        FeedRelease how) {
    Ledger& ledger = log.ledger();
    FeedLog feed(ledger);
    const std::vector<Pending> pending = pending_of(
        how.sweep ? feed.unlisted(source) : std::vector<PageId>(), log.held_pages()[source]);
    const std::vector<Proposal> proposals = propose(log, pending);
    const SourceSettings& settings = settings_for(log, source, config);
    Census census(log, birth_mark(log, source));
    const Ruling ruling =
        proposals.empty() ? Ruling() : judge_proposals(proposals, census.facts(source, settings));
    const bool objects = ruling.objection && !how.force;

    StringMap<Outcome> outcomes;
    for (size_t i = 0; i < pending.size(); ++i) {
        const Page page = ledger.find(pending[i].page);
        Outcome outcome = objects && ruling.harmful[i] ? Outcome::held : outcome_of(proposals[i]);
        // A short feed cannot show whether a form means that the login has expired.
        if (outcome != Outcome::held && !pending[i].swept && !how.force && proposals[i].signin &&
            page.has_document() && !page.signin) {
            refuse_form(log, page.id, false);
            outcome = Outcome::failed;
        } else if (outcome != Outcome::held && pending[i].swept) {
            remove_page(log, page, "the bridge's full feed no longer lists it");
            feed.add({.source = source, .url = page.url, .op = Op::remove, .outcome = outcome});
        } else if (outcome != Outcome::held) {
            release(log, page.id);
        }
        outcomes[page.kind == PageKind::part ? page.via : page.url] = outcome;
    }
    update_held_entries(log, source, outcomes);
    hide_refused_entries(log, source, census, settings);
    return objects ? ruling.objection : std::nullopt;
}

std::optional<UnindexedEntries> unindexed_entries(RunLog& log, SourceId source) {
    size_t puts = 0;
    size_t unindexed = 0;
    std::string example;
    FeedLog(log.ledger()).each_entry(source, [&](const FeedEntry& entry) {
        puts += entry.op == Op::put ? 1 : 0;
        if (entry.op != Op::put || entry.outcome == Outcome::added ||
            entry.outcome == Outcome::changed || entry.outcome == Outcome::unchanged ||
            entry.outcome == Outcome::held) {
            return;
        }
        const Page page = log.ledger().find(entry.url);
        const auto absence = page.id == 0 ? log.absence(entry.url) : std::nullopt;
        const auto reason = absence ? absence->reason : describe(page).reason;
        if (reason && reason->code != code::listing && ++unindexed == 1) {
            example = entry.url + (reason->code == code::scope ? " is " : ": ") + reason->text();
        }
    });
    if (unindexed == 0) {
        return std::nullopt;
    }
    return UnindexedEntries{unindexed == puts,
                            fmt::format("{} of the feed's {} could not be indexed, such as {}",
                                        unindexed, counted(puts, "page"), example)};
}

}  // namespace ds
