#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-dump", "", "Write out a store, whole.");
    ds::DumpOptions options;
    line.number("-D", options.share, "Only the share of this index, counting DBAddr lines from 1");
    line.flag("--zstd", options.zstd, "Compress the output");
    line.option("--format", "json|soif", options.format, "How to write it (default: json)");
    line.option("--sql", "sqlite|pgsql|mysql", options.sql,
                "Write tables of words for this database");
    line.allow_several_domains();
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::dump_tool(context, options); });
}
