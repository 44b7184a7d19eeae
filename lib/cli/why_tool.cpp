#include "base/stream.hpp"
#include "cli/tools.hpp"
#include "run/remembered.hpp"
#include "run/why.hpp"

namespace ds {

Exit why_tool(Context& context, bool json) {
    const std::span<const std::string> arguments = context.arguments;
    if (arguments.empty()) {
        fail("name a URL or a file");
    }
    if (const Path last = last_config(context.store);
        context.config_file.empty() && std::filesystem::exists(last)) {
        context.config_file = last;
    }
    const auto word =
        arguments.size() > 1 ? std::optional(join(arguments.subspan(1), " ")) : std::nullopt;
    const Explanation explanation =
        explain(context.store, context.load_config(), arguments.front(), word);

    Output output;
    output.line(json ? as_json(explanation) : as_text(explanation));
    output.flush();
    return explanation.known ? Exit::done : Exit::no_match;
}

}  // namespace ds
