// What the three fetchers' stages share.
#pragma once

#include "cli/command_line.hpp"
#include "cli/stage.hpp"
#include "crawl/run_scope.hpp"
#include "response/clearance.hpp"

namespace ds {

// Gives its own records to a fetcher, with their scope, and passes the others on.
class FetchStage : public Stage {
public:
    FetchStage(const Context& context, FetcherKind kind)
        : store_(context.store),
          kind_(kind),
          config_(context.load_config()),
          scope_(config_),
          within_run_(context.within_run) {}

protected:
    const Config& config() const { return config_; }
    // Whether ds-run has started this stage for a crawl in which no stage is the operator's own.
    bool has_stock_stages() const {
        return within_run_ && run_scope_ && !run_scope_->has_own_pipe();
    }

    std::function<void(const Record&)> emitter() {
        return [this](const Record& record) { emit(record); };
    }

    virtual void fetch(Record record, const Scope& scope) = 0;
    virtual size_t unfinished() const { return 0; }
    // Returns after some progress, when `fd` (if not negative) is readable, or within a second.
    virtual void work(int /*fd*/) {}
    void idle(const LineReader& input) override;
    void finish() override { work_until_at_most(0); }

private:
    void take(Record& record, std::string_view line) override;
    void work_until_at_most(size_t records);
    const Scope& scope_for(const Record& record);

    Store store_;
    FetcherKind kind_;
    Config config_;
    Scope scope_;
    bool within_run_;
    bool looked_for_run_ = false;
    std::optional<RunScope> run_scope_;
};

}  // namespace ds
