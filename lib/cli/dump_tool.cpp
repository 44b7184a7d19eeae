#include <unistd.h>

#include "base/pages.hpp"
#include "cli/run_plan.hpp"
#include "cli/tools.hpp"
#include "config/load.hpp"
#include "dump/dump.hpp"
#include "dump/restore.hpp"

namespace ds {
namespace {

Config config_of(Context context, const Store& store) {
    context.store = store;
    return context.load_config();
}

Share share_for(const Context& context, const Store& store, std::optional<size_t> number) {
    if (!number) {
        return {};
    }
    const size_t count = written_indexes(store, config_of(context, store)).size();
    if (*number == 0 || *number > count) {
        fail("-D counts DBAddr lines from 1, and {} has {}", store.folder().string(), count);
    }
    return {static_cast<uint32_t>(*number - 1), static_cast<uint32_t>(count)};
}

}  // namespace

Exit dump_tool(const Context& context, const DumpOptions& options) {
    const auto flavour = sql_flavour_names.find(options.sql);
    if (!options.sql.empty() && !flavour) {
        fail("--sql is sqlite, pgsql or mysql, not \"{}\"", options.sql);
    }
    if (!is_one_of(options.format, {"json", "soif"})) {
        fail("--format is json or soif, not \"{}\"", options.format);
    }
    require_exclusive({flavour.has_value(), options.format == "soif"}, "--sql and --format soif");

    std::vector<DumpedDomain> domains;
    for (const Store& store : context.stores()) {
        // What is missing is told before anything is written.
        const Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
        domains.push_back({store, share_for(context, store, options.share)});
    }
    DumpOutput output(options.zstd);
    if (flavour) {
        dump_sql(domains, *flavour, output);
    } else {
        (options.format == "soif" ? dump_soif : dump_json)(domains, output);
    }
    output.finish();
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
             [&](const Store& store) { return config_of(context, store); }});
    return Exit::done;
}

}  // namespace ds
