// Provides the stage that ds-fetch, ds-sql and ds-exec are built on.
#pragma once

#include "cli/command_line.hpp"
#include "cli/stage.hpp"
#include "crawl/run_scope.hpp"
#include "response/clearance.hpp"

namespace ds {

// Hands the records that are meant for this kind of fetcher to fetch(), with their scope. Other
// records pass through unchanged.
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
    // Returns true if ds-run started this stage for a crawl that has no user-supplied stages.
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
