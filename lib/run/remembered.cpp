#include "run/remembered.hpp"

#include "config/sources.hpp"
#include "run/start.hpp"

namespace ds {

std::vector<Path> remembered_configs(const Store& store,
                                     const std::vector<std::string>& arguments) {
    if (!std::filesystem::exists(store.ledger())) {
        return {Path()};
    }
    Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
    RunLog log(ledger);
    const std::vector<SourceEntry> sources = log.sources();
    std::vector<Path> files;
    const auto add = [&](const Path& file) {
        if (std::ranges::count(files, file) == 0) {
            files.push_back(file);
        }
    };
    for (const std::string& argument : arguments) {
        const auto known = std::ranges::find(
            sources, source_for_argument(argument_url(log, argument), {}).name, &SourceEntry::name);
        add(known == sources.end() ? "" : known->config);
    }
    if (files.size() > 1) {
        fail(
            "these arguments were not all crawled with the same configuration; run them apart, or "
            "name one with -c");
    }
    for (const SourceEntry& source : arguments.empty() ? sources : std::vector<SourceEntry>()) {
        if (!source.config.empty() || !log.arguments(source.id).empty()) {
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
    Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
    RunLog log(ledger);
    return !log.sources().empty() || !log.state().config.empty();
}

void remember_config(const Store& store, const Path& file) {
    Ledger ledger(store.ledger(), Ledger::IfMissing::create);
    RunLog log(ledger);
    ledger.begin();
    RunState run = log.state();
    run.config = file;
    log.save(run);
    ledger.commit();
}

bool is_run_open(const Store& store) {
    if (!std::filesystem::exists(store.ledger())) {
        return false;
    }
    Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
    return RunLog(ledger).state().phase != Phase::finished;
}

Path last_config(const Store& store) {
    if (!std::filesystem::exists(store.ledger())) {
        return {};
    }
    Ledger ledger(store.ledger(), Ledger::IfMissing::fail);
    return RunLog(ledger).state().config;
}

}  // namespace ds
