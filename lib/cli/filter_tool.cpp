#include "base/log.hpp"
#include "cli/stage.hpp"
#include "cli/tools.hpp"
#include "policy/filter.hpp"

namespace ds {
namespace {

class FilterStage : public Stage {
public:
    FilterStage(const Context& context, bool mark)
        : config_(context.load_config()), scope_(config_), mark_(mark) {}

private:
    void take(Record& record, std::string_view line) override {
        const Filtered result = filter_record(record, scope_);
        if (result == Filtered::untouched) {
            forward(line);
        } else if (result == Filtered::links_only || mark_) {
            emit(record);
        } else {
            note("{}: {}", record.url, record.reason.value_or(Reason()).text());
        }
    }

    Config config_;
    Scope scope_;
    bool mark_;
};

}  // namespace

Exit filter_tool(const Context& context, bool mark) {
    return FilterStage(context, mark).run();
}

}  // namespace ds
