// ds-list: write a record for each URL or file.
#include "base/json_writer.hpp"
#include "base/log.hpp"
#include "cli/command_line.hpp"
#include "crawl/start.hpp"
#include "crawl/tickets.hpp"
#include "ingest/index_feed.hpp"
#include "ledger/vector_log.hpp"
#include "report/stored.hpp"
#include "source/lister.hpp"

namespace ds {
namespace {

struct ListOptions {
    bool due = false;
    bool follow = false;
    bool stored = false;
    bool unembedded = false;
    bool fields = false;
    bool null_separated = false;
};

void list_due(const Context& context, const Config& config, bool follow, Output& output) {
    if (!std::filesystem::exists(context.store.ledger())) {
        require_something_to_crawl(config, context.arguments);
    }
    Ledger ledger(context.store.ledger(), Ledger::Access::create);
    RunLog log(ledger);
    if (log.state().phase == Phase::finished) {
        start_run(log, config, {.arguments = context.arguments});
    } else if (!has_due(log) && wants_summary()) {
        warn("nothing more is due in this run; \"ds-run --finish\" ends it");
    }
    if (follow) {
        follow_tickets(log, config, output);
    } else {
        issue_tickets(log, output);
    }
}

void list_stored(const Context& context, bool with_fields, Lister& lister) {
    const std::vector<Store> stores = context.stores();
    for (const Store& store : stores) {
        Ledger ledger(store.ledger(), Ledger::Access::read);
        each_stored_record(ledger, with_fields, [&](Record& record) {
            if (stores.size() > 1) {
                JsonWriter(record.unknown.emplace_back(Unknown{"domain"}).json).value(store.domain);
            }
            lister.emit(record);
        });
    }
}

// Each page is read by itself, so that a slow reader does not keep the ledger's log in use.
void list_unembedded(const Store& store, const Config& config, Lister& lister) {
    Ledger ledger(store.ledger(), Ledger::Access::read);
    const EmbedServer server = embed_server_for(store, config);
    VectorLog vectors(ledger);
    for (const PageId id :
         vectors.lacking(server.url.empty() ? vectors.model().value_or(VectorModel()).name
                                            : server.model_name())) {
        ledger.begin_reading();
        const Page page = ledger.find(id);
        std::optional<Record> record = page.is_indexed() && ledger.is_intact(page)
                                           ? std::optional(stored_record(ledger, page, true))
                                           : std::nullopt;
        ledger.commit();
        if (record) {
            record->op = Op::put;
            lister.emit(*record);
        }
    }
}

Exit list_tool(const Context& context, const ListOptions& options) {
    require_exclusive({options.due, options.stored, options.unembedded},
                      "--due, --stored and --unembedded");
    require_exclusive({options.stored, !context.arguments.empty()}, "--stored and arguments");
    if ((options.follow && !options.due) || (options.fields && !options.stored)) {
        fail("{}", options.follow ? "--follow needs --due" : "--fields needs --stored");
    }
    const Config config = context.load_config();
    Lister lister(context.store.root, config);

    if (options.due) {
        list_due(context, config, options.follow, lister.output());
    } else if (options.stored) {
        list_stored(context, options.fields, lister);
    } else if (options.unembedded) {
        list_unembedded(context.store, config, lister);
    } else if (context.arguments.empty()) {
        fail(
            "name URLs, files or folders, give - to read names from standard input, or use --due "
            "or --stored");
    } else {
        for (const std::string& argument : context.arguments) {
            if (argument == "-") {
                lister.list_lines(options.null_separated ? '\0' : '\n');
            } else {
                lister.list_argument(argument);
            }
        }
    }
    lister.output().flush();
    return lister.exit();
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-list", "[URL|FILE|FOLDER|-]...",
                         "Write a record for each URL or file.");
    ds::ListOptions options;
    line.flag("-0,--null", options.null_separated,
              "Read names that end with NUL, as from find -print0");
    line.flag("--due", options.due, "List the URLs that are due in the run, with tickets");
    line.flag("--follow", options.follow, "With --due, keep listing until the crawl is done");
    line.flag("--stored", options.stored, "List what the ledger knows about each URL");
    line.flag("--unembedded", options.unembedded, "List the stored documents that lack vectors");
    line.flag("--fields", options.fields, "With --stored, include the stored text");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::list_tool(context, options); });
}
