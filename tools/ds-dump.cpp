#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-dump", "", "Write out a store, whole.");
    ds::DumpOptions options;
    line.number("-D", options.share, "Only the share of this index, counting DBAddr lines from 1");
    line.flag("--zstd", options.zstd, "Compress the output");
    line.option("--format", "FORMAT", options.format, "json (the default) or soif");
    line.option("--sql", "DATABASE", options.sql, "Tables of words, for sqlite, pgsql or mysql");
    line.allow_several_domains();
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::dump_tool(context, options); });
}
