// ds-dump: write a whole store to standard output.
#include "cli/command_line.hpp"
#include "config/load.hpp"
#include "dump/dump.hpp"
#include "search/places.hpp"

namespace ds {
namespace {

struct DumpOptions {
    std::optional<size_t> share;
    bool zstd = false;
    std::string format = "json";
    std::string sql;
};

Share share_for(const Context& context, const Store& store, std::optional<size_t> number) {
    if (!number) {
        return {};
    }
    const size_t count = written_indexes(store, context.config_of(store)).size();
    if (*number == 0 || *number > count) {
        fail("-D counts DBAddr lines from 1, and {} has {}", store.folder().string(), count);
    }
    return {static_cast<uint32_t>(*number - 1), static_cast<uint32_t>(count)};
}

Exit dump_tool(const Context& context, const DumpOptions& options) {
    const auto flavour = sql_flavour_names.find(options.sql);
    if (!options.sql.empty() && !flavour) {
        fail("--sql must be sqlite, pgsql or mysql, not \"{}\"", options.sql);
    }
    if (!is_one_of(options.format, {"json", "soif"})) {
        fail("--format must be json or soif, not \"{}\"", options.format);
    }
    require_exclusive({flavour.has_value(), options.format == "soif"}, "--sql and --format soif");

    std::vector<DumpedDomain> domains;
    for (const Store& store : context.stores()) {
        // Opening each ledger here reports a missing one before anything is written.
        const Ledger ledger(store.ledger(), Ledger::Access::read);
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

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-dump", "", "Write a whole store to standard output.");
    ds::DumpOptions options;
    line.number("-D", options.share, "Dump only the documents of the Nth DBAddr index");
    line.flag("--zstd", options.zstd, "Compress the output");
    line.option("--format", "json|soif", options.format, "The output format (default: json)");
    line.option("--sql", "sqlite|pgsql|mysql", options.sql,
                "Write an SQL script with tables of URLs and words");
    line.allow_several_domains();
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::dump_tool(context, options); });
}
