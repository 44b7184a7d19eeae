#include "cli/run/listings.hpp"

#include "base/json_writer.hpp"
#include "base/stream.hpp"
#include "base/utf8.hpp"
#include "supervise/completion.hpp"

namespace ds {

void print_pipeline(const PlannedRun& planned, const RunOptions& options) {
    const auto& [store, file, config, is_missing] = planned;
    std::vector<std::string> flags;
    if (store.root != Store().root) {
        flags.insert(flags.end(), {"-d", store.root});
    }
    if (store.domain != Store().domain) {
        flags.insert(flags.end(), {"--domain", store.domain});
    }
    if (!file.empty()) {
        flags.insert(flags.end(), {"-c", file});
    }
    for (const std::string& line : options.overrides) {
        flags.insert(flags.end(), {"-o", line});
    }
    Output output;
    for (const std::string& line : has_indexer(config)
                                       ? std::vector{describe_indexer(store, config)}
                                       : describe_run(store, config, options, flags)) {
        output.line(line);
    }
    output.flush();
}

Exit print_hooks(const Context& context) {
    Output output;
    for (const std::string& folder :
         context.arguments.empty() ? std::vector<std::string>{"."} : context.arguments) {
        for (const auto& [path, description] : list_hooks(folder)) {
            if (Output::is_terminal()) {
                output.buffer() +=
                    fmt::format("{}\t{}", printable(path.native()), printable(description));
            } else {
                JsonWriter(output.buffer())
                    .begin_object()
                    .member("path", valid_utf8(path.native()))
                    .optional("description", description)
                    .end_object();
            }
            output.end_line();
        }
    }
    output.flush();
    return Exit::done;
}

}  // namespace ds
