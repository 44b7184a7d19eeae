// ds-index: store records and update the index.
#include <unistd.h>

#include "base/pages.hpp"
#include "cli/command_line.hpp"
#include "cli/embed/vector_stage.hpp"
#include "cli/stage.hpp"
#include "crawl/intake.hpp"
#include "dump/restore.hpp"
#include "ingest/check.hpp"
#include "ingest/purge.hpp"
#include "scope/rules.hpp"

namespace ds {
namespace {

struct IndexOptions {
    bool check = false;
    bool rebuild = false;
    bool compact = false;
    bool vectors = false;
    bool force = false;
    bool receipts = false;
    bool restore = false;
    std::string shard;
};

class IndexStage : public Stage {
public:
    IndexStage(const Context& context, const Config& config, bool receipts)
        : intake_(context.store, config,
                  context.dry_run ? std::nullopt : std::optional(IndexFeed::Start::as_it_is)),
          within_run_(context.within_run) {
        prepare_with(
            [](Record& record, std::string& /*line*/) {
                record.packed = std::make_shared<PackedRecord>(record, true);
            },
            config.workers);
        if (!within_run_ && needs_filtering(config)) {
            scope_.emplace(config);
        }
        // Write errors are ignored, so that indexing goes on when nobody reads the receipts any
        // more.
        if (receipts) {
            intake_.give_receipts([](std::string_view lines) { write_all(STDOUT_FILENO, lines); });
        }
    }

private:
    void take(Record& record, std::string_view /*line*/) override {
        // The page was fetched only for its links, and no later ds-filter has removed its text.
        if (auto denial = record.metadata ? carried_denial(*record.metadata, carried::not_indexed)
                                          : std::nullopt;
            denial && record.op == Op::put) {
            record.give_up(Op::remove, std::move(*denial));
        }
        // A script that carries out a run may have no ds-filter.
        if (scope_ && !record.ticket.empty() && record.op == Op::put && record.fields) {
            filter_record(record, *scope_);
        }
        intake_.take(record);
    }

    void idle(const LineReader& input) override {
        intake_.idle([&](std::chrono::milliseconds wait) { return input.readable(wait); });
        // The intake must soon notice an erasure, even if no record comes.
        input.readable(std::chrono::milliseconds(500));
    }

    // Within a run, an index that has fallen behind is reported by ds-run at the end.
    void finish() override {
        intake_.finish();
        if (!within_run_) {
            intake_.require_current();
        }
    }

    Intake intake_;
    bool within_run_;
    std::optional<Scope> scope_;
};

Exit index_tool(const Context& context, const IndexOptions& options) {
    require_exclusive({options.check, options.rebuild, options.compact},
                      "--check, --compact and --rebuild");
    require_exclusive(
        {options.restore, options.check || options.compact, options.receipts && options.restore},
        "--restore, --check, --compact and --receipts");
    require_exclusive({options.vectors, options.check || options.compact || options.rebuild ||
                                            options.restore || options.receipts},
                      "--vectors and the other options");
    if (options.vectors) {
        return index_vectors(context);
    }
    if (options.force && !options.rebuild) {
        fail("--force needs --rebuild");
    }
    if (!options.shard.empty()) {
        fail("--shard needs --restore; to choose a worker's share of a store, use --domain");
    }
    const Config config = context.load_config();
    give_back_large_blocks();
    if (!options.check && !options.rebuild && !options.compact) {
        return IndexStage(context, config, options.receipts).run();
    }

    Ledger ledger(context.store.ledger(),
                  options.check ? Ledger::Access::read : Ledger::Access::write);
    // A check also works without write permission, and takes no lock in that case.
    const Fd lock = options.check && !is_writable(context.store.folder())
                        ? Fd()
                        : lock_store(context.store, Role::writer);
    if (options.check) {
        check_store(ledger, context.store, config);
    } else if (options.compact) {
        IndexFeed feed(ledger, context.store, config, IndexFeed::Start::as_it_is);
        purge_erased(ledger, feed, context.store, config);
        compact_store(ledger, feed);
    } else {
        rebuild_store(ledger, context.store, config, options.force);
    }
    return Exit::done;
}

Exit restore_tool(const Context& context, const IndexOptions& options) {
    if (isatty(STDIN_FILENO) == 1) {
        fail("--restore reads a dump from standard input");
    }
    give_back_large_blocks();
    restore(STDIN_FILENO,
            {context.store.root, context.domains.empty() ? "" : context.store.domain,
             options.shard.empty() ? std::nullopt : std::optional(shard_from(options.shard)),
             options.rebuild ? IndexFeed::Start::afresh : IndexFeed::Start::as_it_is,
             [&](const Store& store) { return context.config_of(store); }});
    return Exit::done;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-index", "", "Store records and update the index.");
    ds::IndexOptions options;
    line.flag("--check", options.check, "Verify the whole store; read no input");
    line.flag("--rebuild", options.rebuild, "Rebuild the index from the ledger; read no input");
    line.flag("--compact", options.compact, "Remove all traces of deleted text; read no input");
    line.flag("--vectors", options.vectors, "Store only the vectors that ds-embed has added");
    line.flag("--force", options.force, "Let --rebuild empty an index made by another ledger");
    line.flag("--restore", options.restore, "Read a dump, plain or compressed, instead of records");
    line.option("--shard", "K/N", options.shard, "Restore only the share of worker K of N");
    line.flag("--receipts", options.receipts,
              "Print what happened to each page, once it is stored");
    return line.run(argc, argv, [&](ds::Context& context) {
        return options.restore && !options.check && !options.compact && !options.vectors &&
                       !options.receipts
                   ? ds::restore_tool(context, options)
                   : ds::index_tool(context, options);
    });
}
