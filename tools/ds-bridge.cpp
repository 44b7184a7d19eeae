#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-bridge", "[NAME]", "Turn a change feed into records, and confirm it.");
    ds::BridgeOptions options;
    line.flag("--full", options.full, "Ask for everything, not only for changes");
    line.flag("--confirm", options.confirm, "End the exchange, once its records are indexed");
    line.flag("--force", options.force, "Let through what the deletion guard holds back");
    line.option("--lost", "fail|skip", options.lost, "What a dropped record means (default: fail)");
    line.flag("--parse", options.parse, "Only turn feed lines on standard input into records");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::bridge_tool(context, options); });
}
