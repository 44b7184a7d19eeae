#include "cli/fetch/fetch_stage.hpp"

#include "ledger/feed_log.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

// When more records than this wait for slow hosts, the stage stops reading input.
constexpr size_t most_unfinished = 50'000;

}  // namespace

void FetchStage::take(Record& record, std::string_view line) {
    if (!record.awaits_fetch() || !awaits(kind_, record, scope_for(record))) {
        return forward(line);
    }
    const Scope& scope = scope_for(record);
    fetch(std::move(record), scope);
    work_until_at_most(most_unfinished);
}

void FetchStage::idle(const LineReader& input) {
    if (unfinished() == 0) {
        return Stage::idle(input);
    }
    work(input.fd());
    Output::watch(-1, 0ms);
}

void FetchStage::work_until_at_most(size_t records) {
    while (unfinished() > records) {
        flush();
        work(-1);
        Output::watch(-1, 0ms);
    }
}

// A record with a run's ticket needs the run's scope, which adds the sources for the run's
// arguments. Those sources are in the ledger and not in the configuration.
const Scope& FetchStage::scope_for(const Record& record) {
    if (record.ticket.empty() || entry_id_in(record.ticket)) {
        return scope_;
    }
    if (!std::exchange(looked_for_run_, true) && std::filesystem::exists(store_.ledger())) {
        Ledger ledger(store_.ledger(), Ledger::Access::read);
        if (RunLog log(ledger); log.state().phase != Phase::finished) {
            run_scope_.emplace(log, config_);
        }
    }
    return run_scope_ ? run_scope_->scope() : scope_;
}

}  // namespace ds
