#include "bridge/endpoint.hpp"

#include <fcntl.h>

#include "process/programs.hpp"
#include "source/web/client.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr auto command_names = names_for<BridgeCommand>("full", "increment", "confirm");
constexpr size_t longest_chatter = size_t{16} << 20;

[[noreturn]] void fail_to(const Source& bridge, std::string_view argument, std::string_view cause) {
    throw Error(fmt::format("{}: {} failed: {}", bridge.name.text, argument, cause),
                Exit::incomplete);
}

// Asking changes the bridge's state, so nothing is retried, mirrored or redirected.
std::string ask_server(const Source& bridge, const std::string& argument) {
    const std::string target = bridge.bridge.front().reveal();
    auto url = parse_url(target);
    if (!url) {
        bridge.where.reject("the bridge's URL is not valid");
    }
    url->query = url->query.value_or("").empty() ? argument : *url->query + "&" + argument;

    std::optional<Response> response;
    Client client;
    client.start({.url = url->text(),
                  .settings = &bridge.settings,
                  .limit = largest_feed,
                  .with_credentials = true},
                 [&](Response answer) { response = std::move(answer); });
    while (!response) {
        client.poll(-1, std::chrono::seconds(1));
    }
    if (response->failure) {
        fail_to(bridge, argument, response->failure->message);
    }
    if (response->status / 100 != 2 || response->truncated) {
        fail_to(bridge, argument,
                response->truncated ? "the feed is longer than 1 GiB"
                                    : fmt::format("the server answered {}", response->status));
    }
    return std::move(response->body);
}

void run(const Source& bridge, const std::vector<std::string>& arguments) {
    Program program{.time_limit = bridge.settings.doc_timeout,
                    .output_limit = longest_chatter,
                    .folder = std::filesystem::absolute(bridge.bridge.front().folder / ".")};
    for (const Secret& word : bridge.bridge) {
        program.words.push_back(word.reveal());
    }
    std::string& path = program.words.front();
    path = (program.folder / path.substr(path.starts_with("exec:") ? 5 : 0)).lexically_normal();
    program.words.insert(program.words.end(), arguments.begin(), arguments.end());

    const ProgramResult result = run_program(program);
    if (result.cut || !result.failure.empty()) {
        fail_to(bridge, arguments.front(),
                result.cut ? "the program prints too much; it must write the feed to the file that "
                             "its last argument names"
                           : result.failure);
    }
}

// The file is not created in advance, because a program that writes nothing must not be mistaken
// for one that wrote an empty feed.
std::string ask_program(const Source& bridge, const std::string& argument, bool needs_feed) {
    const ScratchFolder scratch;
    const Path file = scratch.path() / "feed.dat";
    run(bridge, {argument, file});
    const Fd feed(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    auto text = feed ? read_up_to(feed.get(), largest_feed + 1) : std::nullopt;
    if (needs_feed && (!text || text->size() > largest_feed)) {
        fail_to(bridge, argument,
                text ? "the feed is longer than 1 GiB"
                     : "the program did not write the file that its last argument names");
    }
    return std::move(text).value_or("");
}

}  // namespace

bool is_program(const Source& bridge) {
    return protocol_of(bridge.bridge.front().reveal()) != Protocol::web;
}

std::string ask_bridge(const Source& bridge, BridgeCommand command) {
    const std::string argument = fmt::format("do={}", command_names[command]);
    return is_program(bridge) ? ask_program(bridge, argument, command != BridgeCommand::confirm)
                              : ask_server(bridge, argument);
}

void send_error(const Source& bridge, std::string_view url) {
    const std::string argument =
        "err=" + percent_encoded(url, EncodeSet(" \"#<>?^`{}/:;=@[\\]|%&+,$'!()*"));
    if (is_program(bridge)) {
        run(bridge, {argument});
    } else {
        ask_server(bridge, argument);
    }
}

}  // namespace ds
