#include "dump/dump.hpp"

#include "archie/entries.hpp"
#include "base/log.hpp"
#include "dump/format.hpp"
#include "erasure/erasures.hpp"
#include "ingest/index_feed.hpp"
#include "ingest/record_vectors.hpp"
#include "ledger/feed_log.hpp"
#include "ledger/rights_log.hpp"
#include "record/json.hpp"
#include "report/stored.hpp"

namespace ds {
namespace {

JsonWriter begin_line(DumpOutput& output, DumpLine kind) {
    JsonWriter json(output.buffer());
    json.begin_object().member("kind", dump_line_names[kind]);
    return json;
}

void write_model(JsonWriter& json, const Manifest& model) {
    json.begin_object().member("stemming", model.settings.stemming).key("sections").begin_object();
    for (const auto& [name, rule] : model.settings.sections) {
        json.key(name).begin_object().member("number", rule.number);
        json.member("stored", rule.stored_bytes).end_object();
    }
    json.end_object().key("synonyms").begin_array();
    for (const SynonymList& list : model.synonyms) {
        write_bytes(json.begin_object(), "name", list.name);
        write_bytes(json, "text", list.text);
        json.end_object();
    }
    write_bytes(json.end_array(), "tuning", pack_tuning(model.tuning));
    json.end_object();
}

class DomainDumper {
public:
    DomainDumper(const DumpedDomain& domain, DumpOutput& output)
        : domain_(domain),
          output_(output),
          ledger_(domain.store.ledger(), Ledger::Access::read),
          log_(ledger_) {
        ledger_.begin_reading();
        rules_ = RightsLog(ledger_).rules();
    }

    void write() {
        write_domain();
        std::ranges::for_each(erasures_.all(), [&](const Erasure& one) { write_erasure(one); });
        for (const SourceEntry& source : log_.sources()) {
            write_source(source);
        }
        log_.each_absence([&](const Absence& absence) { write_absence(absence); });
        ledger_.each_page([&](const Page& page) { write_page(page); });
        if (domain_.share.number == 0) {
            for (const FtpSite& site : SiteLog(ledger_).sites()) {
                write_site(site);
            }
        }
    }

private:
    void end_line(JsonWriter& json) {
        json.end_object();
        output_.end_checked_line();
    }

    void write_domain() {
        const RunState run = log_.state();
        JsonWriter json = begin_line(output_, DumpLine::domain);
        json.member("name", domain_.store.domain).member("runs", run.number);
        write_bytes(json, "config", run.config);
        try {
            if (const auto model = index_model(domain_.store)) {
                write_model(json.key("index"), *model);
            }
        } catch (const Damaged& error) {
            warn("{}; the dump has everything except the settings of the index", error.what());
        }
        end_line(json);
    }

    void write_erasure(const Erasure& erasure) {
        JsonWriter json = begin_line(output_, DumpLine::erased);
        write_bytes(json, "address", erasure.url);
        write_date(json.member("pattern", erasure.is_wildcard), "time", erasure.time);
        end_line(json);
    }

    void write_source(const SourceEntry& source) {
        sources_[source.id] = source.name.text;
        FeedLog feed(ledger_);
        JsonWriter json = begin_line(output_, DumpLine::source);
        json.member("name", source.name.text).member("standing", standing_names[source.standing]);
        json.member("subject", source.name.subject);
        write_bytes(json, "config", source.config);
        write_bytes(json, "pipe", source.pipe);
        json.optional("access_rule", rules_[source.name.text].rule.text());
        json.key("arguments").begin_array();
        for (const std::string& url : log_.arguments(source.id)) {
            json.value(url);
        }
        json.end_array();
        if (const Exchange exchange = feed.exchange(source.id);
            exchange.step != ExchangeStep::none) {
            json.key("exchange").begin_object().member("number", exchange.number);
            json.member("confirmed", exchange.step == ExchangeStep::confirmed);
            json.member("full_pending", exchange.full_pending);
            json.member("parser", exchange.parser).end_object();
        }
        end_line(json);

        feed.each_entry(source.id, [&](const FeedEntry& entry) {
            if (entry.is_due() && domain_.share.has(entry.url)) {
                JsonWriter line = begin_line(output_, DumpLine::entry);
                line.member("source", source.name.text).member("address", entry.url);
                write_date(line.member("op", op_names[entry.op]), "time", entry.time);
                end_line(line);
            }
        });
    }

    void write_absence(const Absence& absence) {
        if (domain_.share.has(absence.url)) {
            JsonWriter json = begin_line(output_, DumpLine::absence);
            json.member("address", absence.url).optional("via", absence.via);
            write_reason(json, "reason", absence.reason);
            write_date(json.member("run", absence.run), "time", absence.time);
            end_line(json);
        }
    }

    // Returns, as JSON, the parts of the page's state that a record has no key for.
    std::string state_of(const Page& page) {
        std::string text;
        JsonWriter json(text);
        json.begin_object().optional("source", sources_[page.source]);
        json.optional("recipe", page.recipe == 0 ? "" : std::to_string(page.recipe));
        write_date(json, "indexed", page.indexed);
        json.optional("first_run", page.born == 0 ? std::nullopt : std::optional(page.born));
        json.optional("canonical", page.canonical).optional("duplicate_of", page.duplicate_of);
        json.optional("copy_role", copy_role_names[page.role]);
        if (page.has_rights()) {
            json.key("rights").begin_object().member("given", page.given_rights.text());
            json.member("fixed", page.fixed_rights.text());
            json.optional("file",
                          page.file_rights ? std::optional(page.file_rights->text()) : std::nullopt)
                .end_object();
        }
        write_reason(json, "failure", page.failure);
        json.optional("failure_status", page.failure_status);
        write_date(json, "failing_since", page.failing_since);
        json.end_object();
        return text;
    }

    void write_page(const Page& page) {
        if (!domain_.share.has(page.url) || (page.has_document() && erasures_.covers(page.url))) {
            return;
        }
        Record record = stored_record(ledger_, page, true);
        record.kind = page.kind;
        record.signin = page.signin;
        record.status = page.status;
        record.reason = page.reason;
        record.unknown = {{"kind", "\"page\""},
                          {"seed", std::to_string(seed_of(page.url))},
                          {"state", state_of(page)}};
        if (const Vectors vectors = Vectors::unpack(VectorLog(ledger_).current(page.url));
            vectors.model.dimensions > 0) {
            set_vectors(record, vectors);
        }
        encode(record, output_.buffer());
        output_.end_checked_line();
        if (progress_.due()) {
            progress_.show(counted(output_.lines(), "line"));
        }
    }

    void write_site(const FtpSite& site) {
        JsonWriter json = begin_line(output_, DumpLine::site);
        json.member("host", site.host).member("root", site.root);
        json.member("primary_name", site.primary_name).member("address", site.address);
        json.member("method", site.method).member("guarded", site.guarded);
        write_bytes(json, "file", site.file);
        json.optional("access_rule", rules_[site.root].rule.text());
        write_date(json, "updated", site.updated);
        end_line(json);

        SiteLog sites(ledger_);
        sites.each_block(site.listing, [&](int64_t block, std::string_view keys) {
            write_names(keys, sites.details(block));
            return true;
        });
    }

    // An entry names its folder only if the previous entry had a different one.
    void write_names(std::string_view keys, std::string_view details) {
        JsonWriter json = begin_line(output_, DumpLine::names);
        json.key("entries").begin_array();
        std::string folder;
        EntryReader reader(details);
        keys = cut(keys, '\n').second;
        for (size_t number = 0; !keys.empty(); ++number, keys = cut(keys, '\n').second) {
            const SiteEntry& entry = reader.read(number, cut(keys, '\n').first);
            json.begin_object().member("type", listed_kind_names[entry.file.kind]);
            if (entry.folder != folder) {
                write_bytes(json, "folder", "/" + (folder = entry.folder));
            }
            write_bytes(json, "name", entry.file.name);
            write_bytes(json, "mode", entry.file.mode);
            write_date(json.optional("size", entry.file.size), "time", entry.file.time);
            json.end_object();
        }
        end_line(json.end_array());
    }

    const DumpedDomain& domain_;
    DumpOutput& output_;
    Erasures erasures_ = Erasures::of(domain_.store);
    Ledger ledger_;
    RunLog log_;
    std::map<SourceId, std::string> sources_;
    StringMap<StoredRule> rules_;
    Progress progress_{!Output::is_terminal()};
};

}  // namespace

void dump_json(std::span<const DumpedDomain> domains, DumpOutput& output) {
    JsonWriter start = begin_line(output, DumpLine::dump);
    start.member("format", dump_format).member("ds", DS_VERSION).end_object();
    output.end_checked_line();
    for (const DumpedDomain& domain : domains) {
        DomainDumper(domain, output).write();
    }
    JsonWriter end = begin_line(output, DumpLine::end);
    end.member("lines", output.lines() + 1).member("sequence", output.sequence()).end_object();
    output.end_checked_line();
}

}  // namespace ds
