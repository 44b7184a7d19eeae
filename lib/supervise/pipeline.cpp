#include "supervise/pipeline.hpp"

#include <set>

#include "base/log.hpp"
#include "response/clearance.hpp"
#include "scope/rules.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr auto progress_interval = 250ms;
constexpr int grep_found_nothing = 1;
constexpr int not_executable = 126;
constexpr int not_found = 127;

// Returns the offset of the pipe's last command, if that command is ds-index.
std::optional<size_t> start_of_last_index(std::string_view commands) {
    const size_t start = commands.rfind('|') + 1;
    const auto words = split(commands.substr(start), " \t\n");
    return !words.empty() && Path(words.front()).filename() == "ds-index" ? std::optional(start)
                                                                          : std::nullopt;
}

std::set<FetcherKind> needed_fetchers(const Config& config) {
    std::set<FetcherKind> kinds;
    const auto need = [&](std::string_view url) { kinds.insert(traits_of(url).fetcher); };
    for (const Source& source : config.sources) {
        if (source.kind != SourceKind::bridge) {
            need(source.prefix);
        }
        if (!source.alias.empty()) {
            need(source.alias);
        }
    }
    for (const StartUrl& start : config.starts) {
        need(start.url);
    }
    for (const Alias& alias : config.aliases) {
        need(alias.to);
    }
    return kinds.empty() ? std::set{FetcherKind::fetch} : kinds;
}

// Streamed rows have their fields already.
bool needs_parser(const Config& config) {
    const auto only_streams = [](const Source& source) {
        return !source.settings.htdb.rows.empty() && source.settings.htdb.document.empty();
    };
    return needed_fetchers(config) != std::set{FetcherKind::sql} ||
           !std::ranges::all_of(config.sources, only_streams) || !config.aliases.empty() ||
           std::ranges::any_of(config.sections, [](const auto& one) { return one.second.html; });
}
// The stock stages stay in this process's group, so that the terminal's signals reach them.
Launch launch_for(const StageSpec& stage, const Environment& environment) {
    Launch launch{
        .environment = environment, .inherits_environment = true, .own_group = stage.name.empty()};
    if (stage.name.empty()) {
        launch.folder = stage.folder;
        launch.words = {"/bin/bash", "-o", "pipefail", "-c", stage.words.front()};
        return launch;
    }
    launch.words = {own_folder() / stage.name};
    if (verbosity() != Verbosity::normal) {
        launch.words.emplace_back(verbosity() == Verbosity::quiet ? "-q" : "-v");
    }
    launch.words.insert(launch.words.end(), stage.words.begin(), stage.words.end());
    return launch;
}

std::vector<Process> start_all(const Stages& stages, const Environment& environment) {
    std::vector<Process> processes;
    Fd input;
    for (const StageSpec& stage : stages) {
        Pipe pipe;
        Launch launch = launch_for(stage, environment);
        launch.input = input.get();
        launch.output = &stage == &stages.back() ? STDOUT_FILENO : pipe.writer.get();
        processes.emplace_back(launch);
        input = std::move(pipe.reader);
    }
    return processes;
}

std::optional<Stop> judge_ending(const StageSpec& stage, const Ending& ending) {
    const bool own = stage.name.empty();
    if (ending.is_success() || (own && ending.status == grep_found_nothing)) {
        return std::nullopt;
    }
    Stop stop{(own ? "the --pipe command" : stage.name) + " " + ending.text()};
    const bool fatal = own ? ending.status == not_executable || ending.status == not_found
                           : ending.status == static_cast<int>(Exit::fatal);
    stop.exit = fatal ? Exit::fatal : Exit::incomplete;
    // If the user's pipe, ds-bridge or ds-embed fails, the records that it has written are still
    // worth storing.
    stop.resumable =
        ending.signal != 0 || (!own && !is_one_of(stage.name, {"ds-bridge", "ds-embed"}));
    stop.message += ending.signal != 0 ? "; run again to resume" : "";
    return stop;
}

}  // namespace

StageSpec list_stage(const std::string& own) {
    return own.empty() ? StageSpec{"ds-list", {"--due", "--follow"}}
                       : StageSpec{"ds-list", {"--due"}};
}

StageSpec bridge_stage(const Source& bridge, std::vector<std::string> flags) {
    flags.push_back(bridge.name.subject);
    return {"ds-bridge", std::move(flags)};
}

Stages choose_stages(StageSpec first, const Config& config, const OwnPipe& own) {
    Stages stages{std::move(first)};
    if (config.robot.has(FilterPhase::metadata)) {
        stages.push_back({"ds-filter", {"--mark"}});
    }
    const auto own_index = start_of_last_index(own.command);
    if (own.command.empty()) {
        const std::set<FetcherKind> needed = needed_fetchers(config);
        for (const auto& [kind, name] :
             {std::pair{FetcherKind::sql, "ds-sql"}, std::pair{FetcherKind::exec, "ds-exec"},
              std::pair{FetcherKind::fetch, "ds-fetch"}}) {
            if (needed.contains(kind)) {
                stages.push_back({name});
            }
        }
        if (needs_parser(config)) {
            stages.push_back({"ds-parse"});
        }
    } else {
        // The configuration's rules apply even if the pipe has a ds-index of its own.
        std::string command = own.command;
        if (own_index && needs_filtering(config)) {
            command.insert(*own_index, " ds-filter --mark |");
        }
        stages.push_back({"", {command}, own.folder});
    }
    if (!own_index) {
        if (needs_filtering(config)) {
            stages.push_back({"ds-filter", {"--mark"}});
        }
        stages.push_back({"ds-index"});
    }
    return stages;
}

std::string describe_stages(Stages stages, const std::vector<std::string>& flags) {
    std::vector<std::string> commands;
    for (StageSpec& stage : stages) {
        if (stage.name.empty()) {
            const std::string bash = "bash -o pipefail -c " + shell_word(stage.words.front());
            commands.push_back(
                stage.folder.empty()
                    ? bash
                    : fmt::format("(cd {} && {})",
                                  shell_word(stage.folder.lexically_normal().native()), bash));
            continue;
        }
        stage.words.insert(stage.words.end(), flags.begin(), flags.end());
        commands.push_back(stage.name);
        for (const std::string& word : stage.words) {
            commands.back() += " " + shell_word(word);
        }
    }
    return join(commands, " | ");
}

std::optional<Stop> run_stages(const Stages& stages, const Environment& environment,
                               SignalWatch& signals, const std::function<std::string()>& status) {
    std::vector<Process> processes = start_all(stages, environment);
    Progress progress;
    while (true) {
        if (signals.wait(progress_interval)) {
            return Stop::by_signal();
        }
        std::optional<Stop> stop;
        bool running = false;
        for (size_t i = 0; i < stages.size(); ++i) {
            const std::optional<Ending> ending = processes[i].ending();
            running = running || !ending;
            auto trouble = ending ? judge_ending(stages[i], *ending) : std::nullopt;
            if (trouble && trouble->resumable) {
                return trouble;
            }
            if (!stop) {
                stop = std::move(trouble);
            }
        }
        if (!running) {
            return stop;
        }
        if (progress.due()) {
            progress.show(status());
        }
    }
}

Stages embedding_stages() {
    return {{"ds-list", {"--unembedded"}}, {"ds-embed"}, {"ds-index", {"--vectors"}}};
}

}  // namespace ds
