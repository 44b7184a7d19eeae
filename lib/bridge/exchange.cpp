#include "bridge/exchange.hpp"

#include "base/log.hpp"
#include "bridge/endpoint.hpp"
#include "bridge/feed.hpp"
#include "guard/feed_settle.hpp"
#include "ingest/index_feed.hpp"
#include "media/formats.hpp"

namespace ds {
namespace {

constexpr size_t most_reported = 10;

const Source& find_bridge(const Config& config, std::string_view name) {
    const auto found = std::ranges::find(
        config.sources, SourceName::of("Bridge", std::string(name)), &Source::name);
    if (found == config.sources.end()) {
        fail("the configuration has no line \"Bridge {} TARGET\"{}", name,
             config.file.empty() ? "; name its file with -c or DS_CONFIG" : "");
    }
    return *found;
}

SourceId id_of(RunLog& log, const Source& bridge, const Config& config) {
    if (const SourceId known = log.id_of(bridge.name); known != 0) {
        return known;
    }
    SourceEntry entry{.name = bridge.name, .config = config.file};
    log.save(entry);
    return entry.id;
}

[[noreturn]] void refuse_confirm(const Source& bridge, std::string_view why) {
    throw Error(fmt::format("{} is not confirmed: {}", bridge.name.text, why), Exit::incomplete);
}

// Returns a description of the first bad line, or an empty string. The good lines are stored even
// if there are bad ones.
std::string store_entries(FeedLog& feed, const Source& bridge, SourceId source,
                          std::string_view text) {
    std::string first_flaw;
    size_t flaws = 0;
    for (size_t number = 1; !text.empty(); ++number) {
        const auto [line, rest] = cut(text, '\n');
        text = rest;
        std::optional<FeedEntry> entry;
        try {
            entry = parse_feed_line(line);
        } catch (const Error& error) {
            const std::string flaw = fmt::format("line {}: {}", number, error.what());
            if (++flaws == 1) {
                first_flaw = flaw;
            } else if (flaws <= most_reported) {
                warn("{}: {}", bridge.name.text, flaw);
            }
        }
        if (entry) {
            entry->source = source;
            feed.add(*entry);
        }
    }
    return first_flaw;
}

// The scope applies to a feed as it does to links, and only a program may list local URLs. A
// refused entry is marked as failed, so that it is tried again once the configuration covers it.
void refuse_out_of_scope(RunLog& log, const Source& bridge, const Scope& scope,
                         Exchange& exchange) {
    FeedLog feed(log.ledger());
    const bool local = is_program(bridge);
    size_t entries = 0;
    size_t refused = 0;
    feed.each_entry(exchange.source, [&](FeedEntry& entry) {
        ++entries;
        if (scope.source_of(entry.url) != nullptr && (local || traits_of(entry.url).is_network)) {
            return;
        }
        const Reason reason =
            because(code::scope,
                    fmt::format("out of scope: {} lists it, but no Server or Realm line covers it",
                                bridge.name.text));
        log.save(Absence{entry.url, {}, reason, 0, now()});
        if (++refused <= most_reported && !is_within_run()) {
            warn("{}: {} is out of scope", bridge.name.text, entry.url);
        }
        entry.outcome = Outcome::failed;
        entry.failed = true;
        feed.save(entry);
    });
    if (refused > 0 && refused == entries && exchange.flaw.empty() &&
        (exchange.full_pending || log.count_documents(exchange.source) == 0)) {
        exchange.flaw =
            "none of its URLs is in scope; add a Realm line, which covers URLs without crawling "
            "them";
    }
}

void account_for_lost(RunLog& log, const Source& bridge, SourceId source, bool skip) {
    FeedLog feed(log.ledger());
    size_t lost = 0;
    feed.each_entry(source, [&](FeedEntry& entry) {
        if (entry.outcome == Outcome::queued && skip) {
            entry.outcome = Outcome::passed;
            feed.save(entry);
        } else if (entry.outcome == Outcome::queued && ++lost <= most_reported) {
            log_error("lost in the pipeline: " + entry.url);
        }
    });
    if (lost > 0) {
        refuse_confirm(
            bridge,
            counted(lost, "record") +
                " did not reach ds-index; if a stage drops records on purpose, use --lost=skip");
    }
}

// If nothing could be indexed and the bridge has no documents at all, the feed stays unconfirmed,
// so that the bridge sends it again.
void account_for_unindexed(RunLog& log, const Source& bridge, SourceId source) {
    const auto account = unindexed_entries(log, source);
    if (account && account->are_all && log.count_documents(source) == 0) {
        refuse_confirm(bridge, account->text);
    }
    if (account && account->are_all && !is_within_run()) {
        warn("{}: {}", bridge.name.text, account->text);
    }
}

// Failed entries also stay due in the ledger, so nothing is lost if the bridge does not understand
// "err".
void send_errors(FeedLog& feed, const Source& bridge, SourceId source) {
    size_t failures = 0;
    bool understood = true;
    feed.each_entry(source, [&](const FeedEntry& entry) {
        failures += entry.failed ? 1 : 0;
        try {
            if (entry.failed && understood) {
                send_error(bridge, entry.url);
            }
        } catch (const Error& error) {
            warn("{}", error.what());
            understood = false;
        }
    });
    if (failures > 0 && wants_summary()) {
        warn("{}: {} failed and will be tried again with the next feed", bridge.name.text,
             counted(failures, "URL"));
    }
}

}  // namespace

std::optional<std::string> list_feed(const Store& store, const Config& config,
                                     std::string_view name, bool full,
                                     const std::function<void(const Record&)>& emit) {
    const Source& bridge = find_bridge(config, name);
    const Fd lock = lock_store(store, Role::bridge);
    Ledger ledger(store.ledger(), Ledger::Access::create);
    RunLog log(ledger);
    FeedLog feed(ledger);

    ledger.begin();
    Exchange exchange = feed.exchange(id_of(log, bridge, config));
    AccessRules(log, config).enforce(bridge);
    ++exchange.number;
    exchange.step = ExchangeStep::asked;
    // A new parser may extract more from unchanged pages, and only a full feed lists those pages.
    const bool has_new_parser = std::exchange(exchange.parser, parser_version) != parser_version;
    exchange.full_pending = exchange.full_pending || full || has_new_parser;
    feed.save(exchange);
    feed.carry_over(exchange.source, exchange.full_pending);
    ledger.commit();
    ledger.sync();

    const std::string text =
        ask_bridge(bridge, exchange.full_pending ? BridgeCommand::full : BridgeCommand::increment);
    ledger.begin();
    exchange.flaw = store_entries(feed, bridge, exchange.source, text);
    refuse_out_of_scope(log, bridge, Scope(config), exchange);
    exchange.step = ExchangeStep::stored;
    feed.save(exchange);
    ledger.commit();
    ledger.sync();

    feed.each_entry(exchange.source, [&](const FeedEntry& entry) {
        if (entry.outcome == Outcome::queued) {
            emit(record_for(entry));
        }
    });
    return exchange.flaw.empty() ? std::nullopt
                                 : std::optional(bridge.name.text + ": " + exchange.flaw);
}

void confirm_feed(const Store& store, const Config& config, std::string_view name,
                  ConfirmOptions options) {
    const Source& bridge = find_bridge(config, name);
    Ledger ledger(store.ledger(), Ledger::Access::write);
    const Fd bridge_lock = lock_store(store, Role::bridge);
    const Fd writer_lock = lock_store(store, Role::writer);
    RunLog log(ledger);
    FeedLog feed(ledger);

    ledger.begin();
    Exchange exchange = feed.exchange(id_of(log, bridge, config));
    if (exchange.step == ExchangeStep::confirmed) {
        return note("{} is confirmed already", bridge.name.text);
    }
    if (exchange.step != ExchangeStep::stored) {
        refuse_confirm(bridge, "no feed has been stored; run ds-bridge without --confirm first");
    }
    if (!exchange.flaw.empty()) {
        refuse_confirm(bridge, "its feed has a flaw (" + exchange.flaw + ")");
    }
    account_for_lost(log, bridge, exchange.source, options.skip_lost);
    const auto objection =
        release_feed(log, exchange.source, config, {exchange.full_pending, options.force});
    if (!objection) {
        account_for_unindexed(log, bridge, exchange.source);
    }
    exchange.full_pending = exchange.full_pending && objection;
    feed.save(exchange);
    ledger.commit();

    IndexFeed(ledger, store, config, IndexFeed::Start::as_it_is).publish().require_current();
    ledger.sync();
    if (objection) {
        refuse_confirm(
            bridge, fmt::format("changes are held back: {}; if the changes are right, use --force",
                                *objection));
    }
    send_errors(feed, bridge, exchange.source);
    ask_bridge(bridge, BridgeCommand::confirm);

    ledger.begin();
    exchange.step = ExchangeStep::confirmed;
    feed.save(exchange);
    ledger.commit();
}

}  // namespace ds
