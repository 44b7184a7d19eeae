#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-fetch", "", "Add the response to each record.");
    bool follow = false;
    line.flag("-L,--location", follow, "Follow redirects in place");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::fetch_tool(context, follow); });
}
