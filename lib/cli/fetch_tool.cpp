#include "cli/stage.hpp"
#include "cli/tools.hpp"
#include "net/fetcher.hpp"
#include "run/run_scope.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

// So many records may wait for slow hosts before input is left unread.
constexpr size_t most_unfinished = 50'000;

class FetchStage : public Stage {
public:
    FetchStage(const Context& context, bool follow_redirects)
        : context_(context),
          config_(context.load_config()),
          scope_(config_),
          fetcher_({context.store.folder().parent_path(), config_.connections, follow_redirects},
                   [this](const Record& record) { emit(record); }) {}

private:
    void take(Record& record, std::string_view line) override {
        const Scope& scope = scope_for(record);
        if (!is_for_fetcher(record, scope)) {
            return forward(line);
        }
        fetcher_.take(std::move(record), scope);
        work_until_at_most(most_unfinished);
    }

    void idle(const LineReader& input) override {
        if (fetcher_.unfinished() == 0) {
            return Stage::idle(input);
        }
        fetcher_.work(input.fd());
        Output::watch(-1, 0ms);
    }

    void finish() override { work_until_at_most(0); }

    void work_until_at_most(size_t unfinished) {
        while (fetcher_.unfinished() > unfinished) {
            flush();
            fetcher_.work(-1);
            Output::watch(-1, 0ms);
        }
    }

    // The sources that a run's arguments stand for are in the ledger.
    const Scope& scope_for(const Record& record) {
        if (record.ticket.empty()) {
            return scope_;
        }
        if (!std::exchange(looked_for_run_, true) &&
            std::filesystem::exists(context_.store.ledger())) {
            Ledger ledger(context_.store.ledger(), Ledger::IfMissing::fail);
            if (RunLog log(ledger); log.state().phase != Phase::finished) {
                run_scope_.emplace(log, config_);
            }
        }
        return run_scope_ ? run_scope_->scope() : scope_;
    }

    const Context& context_;
    Config config_;
    Scope scope_;
    bool looked_for_run_ = false;
    std::optional<RunScope> run_scope_;
    Fetcher fetcher_;
};

}  // namespace

Exit fetch_tool(const Context& context, bool follow_redirects) {
    return FetchStage(context, follow_redirects).run();
}

}  // namespace ds
