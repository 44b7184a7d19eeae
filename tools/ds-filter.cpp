#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-filter", "", "Allow and deny records by the configuration's rules.");
    bool mark = false;
    line.flag("--mark", mark, "Pass denied records on, bodiless and with the reason");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::filter_tool(context, mark); });
}
