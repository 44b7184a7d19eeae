#include "crawl/remembered.hpp"

#include "base/hash.hpp"
#include "config/sources.hpp"
#include "crawl/start.hpp"
#include "url/identity.hpp"

namespace ds {

std::vector<Path> remembered_configs(const Store& store,
                                     const std::vector<std::string>& arguments) {
    if (!std::filesystem::exists(store.ledger())) {
        return {Path()};
    }
    Ledger ledger(store.ledger(), Ledger::Access::read);
    RunLog log(ledger);
    const std::vector<SourceEntry> sources = log.sources();
    std::vector<Path> files;
    const auto add = [&](const Path& file) {
        if (std::ranges::count(files, file) == 0) {
            files.push_back(file);
        }
    };
    StringMap<std::string_view> configs;
    for (const SourceEntry& source : sources) {
        configs[source.name.text] = source.config;
    }
    for (const std::string& argument : arguments) {
        add(configs[source_for_argument(argument_url(log, argument), {}).name.text]);
    }
    if (files.size() > 1) {
        fail(
            "these arguments were not all crawled with the same configuration; run them "
            "separately, or name a configuration with -c");
    }
    const auto with_arguments = log.arguments();
    for (const SourceEntry& source : arguments.empty() ? sources : std::vector<SourceEntry>()) {
        if (!source.config.empty() || with_arguments.contains(source.id)) {
            add(source.config);
        }
    }
    // A run that is still open can be resumed only if it comes first.
    std::ranges::stable_partition(
        files, [last = log.state().config](const Path& file) { return file == last; });
    return files.empty() ? std::vector{Path(sources.empty() ? log.state().config : "")} : files;
}

bool remembers_runs(const Store& store) {
    if (!std::filesystem::exists(store.ledger())) {
        return false;
    }
    Ledger ledger(store.ledger(), Ledger::Access::read);
    RunLog log(ledger);
    return !log.sources().empty() || !log.state().config.empty();
}

void remember_config(const Store& store, const Path& file) {
    Ledger ledger(store.ledger(), Ledger::Access::create);
    RunLog log(ledger);
    ledger.begin();
    RunState run = log.state();
    run.config = file;
    log.save(run);
    ledger.commit();
}

namespace {

// Removes places such as ds.conf:7 from a warning. A place changes when the file's path is spelt
// differently or a line is added, and the warning must not count as new then.
std::string without_places(std::string_view warning) {
    std::string rest;
    for (const std::string_view word : split(warning, " ")) {
        const std::string_view bare = word.substr(0, word.find_last_not_of(":;,") + 1);
        const bool is_place =
            contains(bare, ":") && to_number<size_t>(bare.substr(bare.rfind(':') + 1));
        rest.append(is_place ? "" : word).append(" ");
    }
    return rest;
}

}  // namespace

void remember_warnings(RunLog& log, const Config& config, bool some_sources, Summary& summary) {
    summary.warnings.insert(summary.warnings.begin(), config.warnings.begin(),
                            config.warnings.end());
    const auto before = log.known_warnings();
    const std::vector<WarningLine> lines = warning_lines(summary);
    if (before.empty() && lines.empty()) {
        return;
    }

    log.ledger().begin();
    StringSet current;
    for (const WarningLine& line : lines) {
        const std::string hash = digest_of(config.file.native() + '\n' + without_places(line.key));
        current.insert(hash);
        if (before.contains(hash)) {
            summary.repeated.insert(line.key);
        } else {
            log.remember_warning(hash, config.file);
        }
    }
    const bool saw_all = !some_sources && summary.problems.empty() && summary.due == 0;
    for (const auto& [hash, file] : before) {
        if (saw_all && file == config.file && !current.contains(hash)) {
            log.forget_warning(hash);
        }
    }
    log.ledger().commit();
}

bool is_run_open(const Store& store) {
    if (!std::filesystem::exists(store.ledger())) {
        return false;
    }
    Ledger ledger(store.ledger(), Ledger::Access::read);
    return RunLog(ledger).state().phase != Phase::finished;
}

Config with_all_sources(const Store& store, Config config, std::vector<std::string> arguments) {
    if (arguments.empty() && std::filesystem::exists(store.ledger())) {
        Ledger ledger(store.ledger(), Ledger::Access::read);
        RunLog log(ledger);
        for (const SourceEntry& source : log.sources()) {
            if (source.config == config.file) {
                std::ranges::move(log.arguments(source.id), std::back_inserter(arguments));
            }
        }
    }
    for (const std::string& argument : arguments) {
        add_argument(config, url_from_argument(argument));
    }
    return config;
}

Path last_config(const Store& store) {
    if (!std::filesystem::exists(store.ledger())) {
        return {};
    }
    Ledger ledger(store.ledger(), Ledger::Access::read);
    return RunLog(ledger).state().config;
}

}  // namespace ds
