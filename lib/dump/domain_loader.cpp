#include "dump/domain_loader.hpp"

#include "base/log.hpp"
#include "config/shard.hpp"
#include "ingest/purge.hpp"
#include "ingest/record_vectors.hpp"
#include "ledger/feed_log.hpp"
#include "ledger/format_1.hpp"
#include "ledger/rights_log.hpp"

namespace ds {
namespace {

Manifest read_model(const JsonValue& json) {
    Manifest model;
    model.settings.stemming = json["stemming"].boolean();
    for (const JsonValue& rule : json["sections"].members()) {
        model.settings.sections[std::string(rule.key())] = {
            static_cast<uint32_t>(rule["number"].integer()),
            static_cast<uint32_t>(rule["stored"].integer())};
    }
    for (const JsonValue& list : json["synonyms"].items()) {
        model.synonyms.push_back({read_bytes(list, "name"), read_bytes(list, "text")});
    }
    model.tuning = unpack_tuning(read_bytes(json, "tuning"));
    const Synonyms checked(model.synonyms);
    return model;
}

// The rule's context is left at 0, so the next run applies the rule to the pages again.
void restore_rule(Ledger& ledger, const std::string& name, const JsonValue& json) {
    if (const JsonValue rule = json["access_rule"]) {
        RightsLog(ledger).save(name, {AccessRule::stored(rule.view())});
    }
}

void read_state(const JsonValue& state, Page& page) {
    page.recipe = to_number<uint64_t>(state["recipe"].view()).value_or(0);
    page.indexed = read_date(state["indexed"]);
    page.born = state["first_run"].integer();
    page.canonical = state["canonical"].string();
    page.duplicate_of = state["duplicate_of"].string();
    page.role = read_name(state["copy_role"], copy_role_names);
    if (const JsonValue rights = state["rights"]) {
        page.given_rights = Rights::stored(rights["given"].view());
        page.fixed_rights = Rights::stored(rights["fixed"].view());
        page.file_rights =
            rights["file"] ? std::optional(Rights::stored(rights["file"].view())) : std::nullopt;
    }
    page.failure = read_reason(state["failure"]);
    page.failure_status =
        state["failure_status"] ? std::optional(state["failure_status"].integer()) : std::nullopt;
    page.failing_since = read_date(state["failing_since"]);
}

}  // namespace

DomainLoader::DomainLoader(const Store& store, const RestoreOptions& options)
    : store_(store),
      start_(options.start),
      shard_(options.shard.value_or(Shard())),
      config_(options.config_for(store)),
      locks_{lock_store(store, Role::run), lock_store(store, Role::bridge),
             lock_store(store, Role::sites), lock_store(store, Role::writer)},
      ledger_(store.ledger(), start_ == IndexFeed::Start::afresh ? Ledger::Access::replace
                                                                 : Ledger::Access::create),
      log_(ledger_) {
    if (start_ == IndexFeed::Start::as_it_is) {
        require_own_indexes(ledger_, store, config_);
    }
    ledger_.begin();
}

void DomainLoader::take(DumpLine kind, const JsonValue& json, std::string_view text) {
    if (kind != DumpLine::names) {
        finish_site();
    }
    const bool has_address = kind == DumpLine::entry || kind == DumpLine::absence;
    const bool of_sites = kind == DumpLine::site || kind == DumpLine::names;
    if ((has_address && !is_own(json["address"].view())) || (of_sites && shard_.number != 1)) {
        return;
    }
    switch (kind) {
    case DumpLine::domain:
        return take_domain(json);
    case DumpLine::source:
        return take_source(json);
    case DumpLine::entry:
        return FeedLog(ledger_).add({.source = id_of(json["source"].view()),
                                     .url = json["address"].string(),
                                     .op = read_name(json["op"], op_names),
                                     .time = read_date(json["time"])});
    case DumpLine::absence:
        return log_.save(Absence{json["address"].string(), json["via"].string(),
                                 read_reason(json["reason"]).value_or(Reason()),
                                 json["run"].integer(), read_date(json["time"]).value_or(now())});
    case DumpLine::erased:
        return take_erasure(json);
    case DumpLine::site:
        return take_site(json);
    case DumpLine::names:
        return take_names(json);
    default:
        return take_page(decoder_.decode_padded(text));
    }
}

bool DomainLoader::is_own(std::string_view url) const {
    return shard_.count == 1 ||
           (is_indivisible(config_) ? shard_.number == 1 : belongs_to(shard_, url));
}

// An open run in this ledger knows nothing of the restored pages, so it is discarded.
void DomainLoader::take_domain(const JsonValue& json) {
    const RunState run = log_.state();
    const std::string config = read_bytes(json, "config");
    if (!config.empty() && config != config_.file && !config_.indexes.empty()) {
        warn(
            "later runs will use the configuration {}, and any DBAddr lines in that file will "
            "replace the ones given now",
            config);
    }
    log_.clear();
    log_.save(RunState{.number = std::max(run.number, json["runs"].integer()),
                       .config = config.empty() ? run.config : config});
    if (json["index"] && ledger_.last_change() == 0) {
        model_ = read_model(json["index"]);
    }
}

void DomainLoader::take_source(const JsonValue& json) {
    const std::string name = json["name"].string();
    SourceEntry source{
        .name = {name, json["subject"] ? json["subject"].string() : subject_in_format_1(name)},
        .config = read_bytes(json, "config"),
        .standing = read_name(json["standing"], standing_names),
        .pipe = read_bytes(json, "pipe")};
    source.id = log_.id_of(source.name);
    log_.save(source);
    sources_[name] = source.id;
    restore_rule(ledger_, name, json);
    for (const JsonValue& url : json["arguments"].items()) {
        if (is_own(url.view())) {
            log_.add_argument(url.string(), source.id);
        }
    }
    // A feed that was not confirmed is asked for again.
    if (const JsonValue exchange = json["exchange"]) {
        FeedLog(ledger_).save(Exchange{
            source.id, exchange["number"].integer(),
            exchange["confirmed"].boolean() ? ExchangeStep::confirmed : ExchangeStep::asked,
            exchange["full_pending"].boolean(), "",
            static_cast<uint32_t>(exchange["parser"].integer())});
    }
}

SourceId DomainLoader::id_of(std::string_view source) const {
    const auto found = sources_.find(source);
    if (found == sources_.end() && !source.empty()) {
        fail("no earlier line defines the source \"{}\"", source);
    }
    return source.empty() ? 0 : found->second;
}

// Only a ledger that had documents before the restore can hold erased text.
void DomainLoader::take_erasure(const JsonValue& json) {
    const Erasure erasure{read_bytes(json, "address"), json["pattern"].boolean(),
                          read_date(json["time"]).value_or(now()), ledger_.last_change() == 0};
    new_erasures_.push_back(erasure);
    erasures_.add({&erasure, 1});
}

void DomainLoader::take_page(Record record) {
    if (record.op == Op::put && !record.fields) {
        fail("{} has no \"fields\"", record.url);
    }
    if (!is_own(record.url)) {
        return;
    }
    record.op = record.op == Op::put ? Op::put : Op::remove;
    const std::vector<Unknown> unknown = std::move(record.unknown);
    const bool is_erased = erasures_.covers(record.url);
    if (is_erased) {
        record = erased_record(record);
    }
    const Page old = ledger_.find(record.url);
    Update update = plan_update(
        {.id = old.id, .url = record.url, .links_hash = old.links_hash, .change = old.change},
        record, now());

    Page& page = update.page;
    page.depth = record.depth;
    page.via = record.via;
    page.kind = record.kind;
    page.checked = record.fetched;
    page.etag = record.etag;
    page.warnings = record.warnings;
    page.modified = record.modified;
    if (const auto found = std::ranges::find(unknown, "state", &Unknown::key);
        found != unknown.end()) {
        const JsonValue state = state_reader_.read(found->json);
        page.source = id_of(state["source"].view());
        if (!is_erased) {
            read_state(state, page);
        }
    }
    ledger_.apply(update);
    if (auto vectors = vectors_in(unknown)) {
        store_vectors(ledger_, page.url, std::move(*vectors));
    }
}

void DomainLoader::take_site(const JsonValue& json) {
    site_ = {json["host"].string(),         json["root"].string(),
             json["primary_name"].string(), json["address"].string(),
             json["method"].string(),       read_bytes(json, "file"),
             json["guarded"].boolean(),     read_date(json["updated"]).value_or(now())};
    restore_rule(ledger_, site_.root, json);
    listing_.emplace(ledger_);
}

void DomainLoader::take_names(const JsonValue& json) {
    if (!listing_) {
        fail("this list of file names does not follow a \"site\" line");
    }
    std::string folder = "/";
    for (const JsonValue& entry : json["entries"].items()) {
        if (entry["folder"] || entry["folder64"]) {
            folder = read_bytes(entry, "folder");
        }
        const std::string name = read_bytes(entry, "name");
        if (!folder.starts_with('/') || contains(name, "\n")) {
            fail("a folder must start with a slash, and a name must not contain a line break");
        }
        listing_->add(
            {std::string_view(folder).substr(1),
             {read_name(entry["type"], listed_kind_names), name, read_bytes(entry, "mode"),
              static_cast<size_t>(entry["size"].number()), read_date(entry["time"])}});
    }
}

void DomainLoader::finish_site() {
    if (listing_) {
        listing_->finish(site_);
        listing_.reset();
        SiteLog(ledger_).save(site_);
    }
}

void DomainLoader::commit() {
    finish_site();
    SiteLog(ledger_).drop_unused_listings();
    if (!new_erasures_.empty()) {
        Erasures::edit(store_, [&](std::vector<Erasure>& all) {
            all.insert(all.begin(), new_erasures_.begin(), new_erasures_.end());
        });
    }
    ledger_.commit();
    ledger_.sync();
}

void DomainLoader::publish() {
    IndexFeed feed(ledger_, store_, config_, start_, model_);
    purge_erased(ledger_, feed, store_, config_);
    feed.publish().require_current();
    if (wants_summary()) {
        warn("{} has {}", store_.folder().string(), counted(ledger_.shown_documents(), "document"));
    }
}

}  // namespace ds
