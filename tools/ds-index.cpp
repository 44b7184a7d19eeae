#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-index", "",
                         "Settle records in the ledger and bring the index up to date.");
    ds::IndexOptions options;
    line.flag("--check", options.check, "Verify the whole store; read no input");
    line.flag("--rebuild", options.rebuild, "Make the index anew from the ledger; read no input");
    line.flag("--force", options.force, "Rebuild even if an empty ledger replaces another's index");
    line.flag("--restore", options.restore,
              "Read a dump, plain or compressed, in place of records");
    line.option("--shard", "K/N", options.shard, "Restore only the share of worker K of N");
    line.flag("--receipts", options.receipts, "Print each page's events, once they are committed");
    return line.run(argc, argv, [&](ds::Context& context) {
        return options.restore && !options.check && !options.receipts
                   ? ds::restore_tool(context, options)
                   : ds::index_tool(context, options);
    });
}
