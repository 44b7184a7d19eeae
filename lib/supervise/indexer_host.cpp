#include "supervise/indexer_host.hpp"

#include <fcntl.h>

#include "crawl/remembered.hpp"
#include "ingest/index_feed.hpp"
#include "process/guard.hpp"
#include "supervise/helper.hpp"

namespace ds {
namespace {

constexpr size_t longest_result = size_t{16} << 20;

std::string flags_of(const RunOptions& options) {
    std::string flags;
    for (const auto& [set, flag] :
         {std::pair{options.start.all_due, " -a"}, std::pair{options.start.refetch, " -m"},
          std::pair{options.force, " --force"}, std::pair{options.full, " --full"},
          std::pair{options.skip_lost, " --lost=skip"}}) {
        flags += set ? flag : "";
    }
    flags += options.start.budget ? fmt::format(" -n{}", *options.start.budget) : "";
    return std::string(trim(flags));
}

void collect_results(const Path& file, Summary& summary) {
    const std::string text =
        read_up_to(open_file(file, O_RDONLY | O_CREAT).get(), longest_result).value_or("");
    for (const std::string_view line : split(text, "\r\n")) {
        try {
            const Summary result = decode_summary(line);
            summary.add(result);
            summary.run = std::max(summary.run, result.run);
            summary.duplicates = result.duplicates;
            summary.due = result.due;
        } catch (const Error& error) {
            summary.problems.push_back(
                fmt::format("the indexer's result cannot be read: {}", error.what()));
        }
    }
}

int64_t open_attempt(const Store& store) {
    Ledger ledger(store.ledger(), Ledger::Access::create);
    const RunState run = RunLog(ledger).state();
    return run.phase == Phase::finished ? -1 : run.number << 20 | run.attempt;
}

}  // namespace

bool is_within_indexer() {
    return std::getenv("DS_RESULT") != nullptr;
}

void inherit_flags(RunOptions& options) {
    const char* flags = is_within_indexer() ? std::getenv("DS_FLAGS") : nullptr;
    for (const std::string_view flag : split(flags == nullptr ? "" : flags, " ")) {
        options.start.all_due |= flag == "-a";
        options.start.refetch |= flag == "-m";
        options.force |= flag == "--force";
        options.full |= flag == "--full";
        options.skip_lost |= flag == "--lost=skip";
        if (flag.starts_with("-n") && !options.start.budget) {
            options.start.budget = to_number<size_t>(flag.substr(2));
        }
    }
}

void leave_result(const Summary& summary) {
    std::string line;
    encode(summary, line);
    if (!write_all(open_file(std::getenv("DS_RESULT"), O_WRONLY | O_CREAT | O_APPEND).get(),
                   line + '\n')) {
        fail_errno("cannot write to DS_RESULT");
    }
}

Summary host_indexer(const Store& store, const Config& config, const RunOptions& options) {
    if (!options.start.arguments.empty() || !options.start.pipeline.empty()) {
        config.indexer->where.reject("a domain with an Indexer takes neither arguments nor --pipe");
    }
    SignalWatch signals;
    const Fd lock = lock_store(store, Role::host);
    const Time started = now();
    const int64_t before = open_attempt(store);
    remember_config(store, config.file);

    const Guard guard;
    const ScratchFolder scratch;
    guard.take_folder(scratch.path());
    Environment environment = environment_for(store, config, options);
    environment.erase("DS_RUN");
    environment.insert({{"DS_LANGUAGE_COOKIE", config.language_cookie},
                        {"DS_RESULT", scratch.path() / "result"},
                        {"DS_FLAGS", flags_of(options)},
                        {"TMPDIR", scratch.path()}});
    const HelperResult result =
        run_helper(*config.indexer, environment, -1, config.indexer_timeout, signals);

    Summary summary{.domain = store.domain, .interrupted = result.interrupted};
    collect_results(scratch.path() / "result", summary);
    // A ds-run within the Indexer exits with status 75 for problems that its result already lists.
    if (!result.failure.empty() &&
        (result.status != static_cast<int>(Exit::incomplete) || summary.problems.empty())) {
        summary.problems.push_back("the indexer " + result.failure);
        summary.fatal = result.status == static_cast<int>(Exit::fatal);
    }
    if (const int64_t after = open_attempt(store);
        after >= 0 && after != before && result.failure.empty() && summary.due == 0) {
        summary.add(run_finish(store, config, options));
    }

    // The Indexer may have been stopped after it wrote the ledger but before it updated the index.
    Ledger ledger(store.ledger(), Ledger::Access::write);
    const Fd writing = lock_store(store, Role::writer);
    publish_run(ledger, store, config, summary);
    RunLog log(ledger);
    remember_warnings(log, config, false, summary);
    summary.documents = ledger.shown_documents();
    summary.took = now() - started;
    return summary;
}

}  // namespace ds
