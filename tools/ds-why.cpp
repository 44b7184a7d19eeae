// ds-why: tell what happened to a URL.
#include "base/log.hpp"
#include "base/stream.hpp"
#include "cli/command_line.hpp"
#include "cli/reader_option.hpp"
#include "config/load.hpp"
#include "crawl/remembered.hpp"
#include "report/why.hpp"

namespace ds {
namespace {

Exit why_tool(Context& context, bool json, const std::optional<ReaderIdentity>& reader) {
    const std::span<const std::string> arguments = context.arguments;
    if (arguments.empty()) {
        fail("name a URL or a file");
    }
    const auto word =
        arguments.size() > 1 ? std::optional(join(arguments.subspan(1), " ")) : std::nullopt;
    const std::vector<Store> stores = context.stores();
    std::vector<Explanation> explanations;
    for (const Store& store : stores) {
        Context own = context;
        own.store = store;
        if (const Path last = last_config(store);
            own.config_file.empty() && std::filesystem::exists(last)) {
            own.config_file = last;
        }
        Config config;
        try {
            config = own.load_config();
        } catch (const UnknownDomain& error) {
            note("{}", error.what());
        }
        explanations.push_back(explain(store, config, arguments.front(), word, reader));
        if (stores.size() > 1) {
            explanations.back().facts.emplace_back("domain", store.domain);
        }
    }

    // If any domain knows and covers the URL, the answers of the other domains are left out.
    const auto is_telling = [](const Explanation& one) {
        return one.known && one.fate != Fate::out_of_scope;
    };
    if (std::ranges::any_of(explanations, is_telling)) {
        std::erase_if(explanations, std::not_fn(is_telling));
    }
    Output output;
    for (const Explanation& explanation : explanations) {
        output.line(json ? as_json(explanation) : as_text(explanation));
    }
    output.flush();
    return std::ranges::any_of(explanations, &Explanation::known) ? Exit::done : Exit::no_match;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-why", "URL [WORD]", "Tell what happened to a URL.");
    bool json = false;
    line.flag("--json", json, "Print the answer as one JSON object");
    ds::ReaderOption reader;
    reader.add_to(line);
    line.allow_several_domains();
    return line.run(argc, argv, [&](ds::Context& context) {
        return ds::why_tool(context, json, reader.look_up());
    });
}
