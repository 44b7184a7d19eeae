#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-why", "URL [WORD]", "Tell what happened to a URL.");
    bool json = false;
    line.flag("--json", json, "Print one JSON object");
    line.allow_several_domains();
    return line.run(argc, argv, [&](ds::Context& context) { return ds::why_tool(context, json); });
}
