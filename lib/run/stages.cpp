#include "run/stages.hpp"

#include <cstring>
#include <numeric>

#include "base/log.hpp"
#include "policy/filter.hpp"
#include "run/summary.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr auto progress_interval = 250ms;
constexpr int grep_found_nothing = 1;
constexpr int not_executable = 126;
constexpr int not_found = 127;

std::string shell_word(std::string_view word) {
    const auto is_plain = [](char c) { return is_alnum(c) || contains("%+,-./:=@_", {&c, 1}); };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return std::string(word);
    }
    std::string text = "'";
    for (const char c : word) {
        text += c == '\'' ? std::string("'\\''") : std::string(1, c);
    }
    return text + "'";
}

bool ends_with_index(std::string_view commands) {
    const auto words = split(commands.substr(commands.rfind('|') + 1), " \t\n");
    return !words.empty() && Path(words.front()).filename() == "ds-index";
}

Command command_for(const StageSpec& stage) {
    if (stage.name.empty()) {
        return {{"/bin/bash", "-o", "pipefail", "-c", stage.words.front()}, true};
    }
    Command command{{own_folder() / stage.name}};
    command.words.insert(command.words.end(), stage.words.begin(), stage.words.end());
    if (verbosity() != Verbosity::normal) {
        command.words.emplace_back(verbosity() == Verbosity::quiet ? "-q" : "-v");
    }
    return command;
}

std::optional<Stop> judge_ending(const StageSpec& stage, const Ending& ending) {
    const std::string name = stage.name.empty() ? "the --pipe command" : stage.name;
    if (ending.signal != 0) {
        return Stop{fmt::format("{} was killed by SIG{}; run again to resume", name,
                                sigabbrev_np(ending.signal))};
    }
    if (ending.status == 0 || (stage.name.empty() && ending.status == grep_found_nothing)) {
        return std::nullopt;
    }
    Stop stop{fmt::format("{} failed with exit status {}", name, ending.status)};
    if (stage.name.empty()) {
        const bool missing = ending.status == not_executable || ending.status == not_found;
        stop.exit = missing ? Exit::fatal : Exit::incomplete;
        stop.resumable = false;
    } else if (ending.status == static_cast<int>(Exit::fatal)) {
        stop.exit = Exit::fatal;
    }
    return stop;
}

void show_progress(Progress& progress, RunLog& log) {
    const auto outcomes = log.tally();
    const size_t due = outcomes.at(static_cast<size_t>(Outcome::queued));
    const size_t failed = outcomes.at(static_cast<size_t>(Outcome::failed)) +
                          outcomes.at(static_cast<size_t>(Outcome::broken));
    const size_t all = std::accumulate(outcomes.begin(), outcomes.end(), size_t{0});
    progress.show(fmt::format("{} of {} URLs done, {} new, {} failed", all - due, all,
                              outcomes.at(static_cast<size_t>(Outcome::added)), failed));
}

}  // namespace

std::vector<StageSpec> choose_stages(const Config& config, const std::string& own) {
    std::vector<StageSpec> stages{{"ds-list", {"--due"}}};
    if (own.empty()) {
        stages.front().words.emplace_back("--follow");
        stages.push_back({"ds-fetch"});
        stages.push_back({"ds-parse"});
    } else {
        stages.push_back({"", {own}});
    }
    if (!ends_with_index(own)) {
        if (needs_filtering(config)) {
            stages.push_back({"ds-filter", {"--mark"}});
        }
        stages.push_back({"ds-index"});
    }
    return stages;
}

std::string describe_stages(std::vector<StageSpec> stages, const std::vector<std::string>& flags,
                            const std::vector<std::string>& arguments) {
    std::vector<std::string> commands;
    for (StageSpec& stage : stages) {
        if (stage.name.empty()) {
            commands.push_back(stage.words.front());
            continue;
        }
        stage.words.insert(stage.words.end(), flags.begin(), flags.end());
        if (commands.empty()) {
            stage.words.insert(stage.words.end(), arguments.begin(), arguments.end());
        }
        commands.push_back(stage.name);
        for (const std::string& word : stage.words) {
            commands.back() += " " + shell_word(word);
        }
    }
    return join(commands, " | ");
}

std::optional<Stop> run_stages(const std::vector<StageSpec>& stages, const Environment& environment,
                               SignalWatch& signals, RunLog& log) {
    std::vector<Command> commands(stages.size());
    std::ranges::transform(stages, commands.begin(), command_for);
    Pipeline pipeline(commands, environment);

    Progress progress;
    std::optional<Stop> stop;
    while (pipeline.is_running()) {
        if (signals.wait(progress_interval)) {
            return Stop{"interrupted; run again to resume"};
        }
        while (const auto ending = pipeline.reap()) {
            auto trouble = judge_ending(stages[ending->stage], *ending);
            if (trouble && trouble->resumable) {
                return trouble;
            }
            // What the user's commands wrote before they failed is still taken in.
            stop = trouble ? std::move(trouble) : std::move(stop);
        }
        if (progress.due()) {
            show_progress(progress, log);
        }
    }
    return stop;
}

}  // namespace ds
