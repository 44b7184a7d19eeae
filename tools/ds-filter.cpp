// ds-filter: allow and deny records by the configuration's rules.
#include "base/log.hpp"
#include "cli/command_line.hpp"
#include "cli/stage.hpp"
#include "filter/logs.hpp"
#include "filter/robot_rules.hpp"
#include "filter/sandbox.hpp"
#include "scope/rules.hpp"

namespace ds {
namespace {

class FilterStage : public Stage {
public:
    FilterStage(const Context& context, bool mark)
        : config_(context.load_config()),
          scope_(config_),
          robot_(config_, rules_loader(config_)),
          mark_(mark),
          within_run_(context.within_run) {
        for (const std::string& warning :
             within_run_ ? std::span<const std::string>() : robot_.warnings()) {
            warn("{}", warning);
        }
        if (within_run_ && !context.dry_run) {
            robot_.log_plugins_to(robot_log(context.store));
        }
        // With a MetaData line, a run has two ds-filter stages. Each delays the Setup phase until
        // it needs a plug-in, because the stage before the fetchers may never need one.
        const bool one_of_two = within_run_ && config_.robot.has(FilterPhase::metadata);
        if (robot_.has_plugins() && !one_of_two) {
            sandbox_.emplace(robot_, config_.parser_timeout);
        }
    }

    // Within a run, the record reports a plug-in's crash. A failing exit status would end the run.
    bool is_incomplete() const { return crashed_ && !within_run_; }

private:
    void take(Record& record, std::string_view line) override {
        const Filtered filtered = filter_record(record, scope_);
        const bool skipped =
            config_.robot.calls.empty() || filtered == Filtered::denied || is_guide(record.kind);
        const Judgement judgement = skipped ? Judgement::untouched : judge(record);

        if (filtered == Filtered::untouched && judgement == Judgement::untouched) {
            forward(line);
        } else if (mark_ || (filtered != Filtered::denied && judgement != Judgement::denied)) {
            emit(record);
        } else {
            note("{}: {}", record.url, record.reason.value_or(Reason()).text());
        }
    }

    Judgement judge(Record& record) {
        if (!sandbox_ && robot_.needs_plugins(record)) {
            sandbox_.emplace(robot_, config_.parser_timeout);
        }
        const Judgement judgement = sandbox_ ? sandbox_->judge(record) : robot_.judge(record);
        if (judgement == Judgement::exit) {
            finish();
            flush();
            throw Error(
                fmt::format("{}: {}, and ends the session", record.url, record.reason->text()),
                Exit::incomplete);
        }
        if (judgement == Judgement::changed && record.reason &&
            record.reason->code == code::crash && !within_run_) {
            log_error(fmt::format("{}: {}", record.url, record.reason->text()));
            crashed_ = true;
        }
        return judgement;
    }

    void finish() override {
        flush();
        if (sandbox_) {
            sandbox_->shut_down();
        }
    }

    Config config_;
    Scope scope_;
    Robot robot_;
    std::optional<Sandbox> sandbox_;
    bool mark_;
    bool within_run_;
    bool crashed_ = false;
};

Exit filter_tool(const Context& context, bool mark) {
    FilterStage stage(context, mark);
    const Exit exit = stage.run();
    return exit == Exit::done && stage.is_incomplete() ? Exit::incomplete : exit;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-filter", "", "Allow and deny records by the configuration's rules.");
    bool mark = false;
    line.flag("--mark", mark, "Keep denied records, with a reason and no body");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::filter_tool(context, mark); });
}
