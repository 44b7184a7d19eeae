// ds-bridge: turn a change feed into records, and confirm it.
#include <unistd.h>

#include "base/log.hpp"
#include "base/stream.hpp"
#include "bridge/exchange.hpp"
#include "bridge/feed.hpp"
#include "cli/command_line.hpp"
#include "record/json.hpp"

namespace ds {
namespace {

struct BridgeOptions {
    bool full = false;
    bool confirm = false;
    bool parse = false;
    bool force = false;
    std::string lost = "fail";
};

constexpr size_t longest_line = size_t{1} << 20;

void print(Output& output, const Record& record) {
    encode(record, output.buffer());
    output.end_line();
}

std::optional<FeedEntry> entry_on(const LineReader::Line& line, Exit& exit) {
    try {
        if (line.too_long) {
            fail("longer than 1 MiB");
        }
        return parse_feed_line(line.text);
    } catch (const Error& error) {
        log_error(fmt::format("line {}: {}", line.number, error.what()));
        exit = Exit::fatal;
        return std::nullopt;
    }
}

Exit parse_lines(Output& output) {
    LineReader input(STDIN_FILENO, '\n', longest_line);
    Exit exit = Exit::done;
    while (!input.closed()) {
        input.fill();
        while (const auto line = input.buffered()) {
            if (const auto entry = entry_on(*line, exit)) {
                print(output, record_for(*entry));
            }
        }
        output.flush();
    }
    return exit;
}

Exit bridge_tool(const Context& context, const BridgeOptions& options) {
    require_exclusive({options.full, options.confirm, options.parse},
                      "--full, --confirm and --parse");
    if (context.arguments.size() != (options.parse ? 0 : 1)) {
        fail("{}", options.parse ? "--parse reads standard input and takes no arguments"
                                 : "give the name of exactly one bridge");
    }
    Output output;
    if (options.parse) {
        return parse_lines(output);
    }

    const Config config = context.load_config();
    const std::string& name = context.arguments.front();
    if (options.confirm) {
        confirm_feed(context.store, config, name, {options.force, skips_lost(options.lost)});
        return Exit::done;
    }
    const auto flaw = list_feed(context.store, config, name, options.full,
                                [&](const Record& record) { print(output, record); });
    output.flush();
    if (flaw) {
        throw Error(*flaw, Exit::incomplete);
    }
    return Exit::done;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-bridge", "[NAME]", "Turn a change feed into records, and confirm it.");
    ds::BridgeOptions options;
    line.flag("--full", options.full, "Ask for all pages, not only for the changes");
    line.flag("--confirm", options.confirm, "Confirm the feed, after its records are indexed");
    line.flag("--force", options.force, "Apply the changes that the deletion guard holds back");
    line.option("--lost", "fail|skip", options.lost,
                "What to do if a stage drops a record (default: fail)");
    line.flag("--parse", options.parse, "Only turn feed lines on standard input into records");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::bridge_tool(context, options); });
}
