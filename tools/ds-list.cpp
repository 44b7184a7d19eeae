#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-list", "[URL|FILE|FOLDER|-]...",
                         "Write a record for each URL or file.");
    ds::ListOptions options;
    line.flag("-0,--null", options.null_separated, "The names on standard input end with NUL");
    line.flag("--due", options.due, "List what is due in the run, with tickets");
    line.flag("--follow", options.follow, "Go on until nothing is due or outstanding");
    line.flag("--stored", options.stored, "List what the ledger knows");
    line.flag("--fields", options.fields, "Include the stored text");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::list_tool(context, options); });
}
