#include "cli/stage.hpp"
#include "cli/tools.hpp"
#include "parse/parse.hpp"
#include "policy/media_type.hpp"
#include "policy/scope.hpp"

namespace ds {
namespace {

class ParseStage : public Stage {
public:
    explicit ParseStage(const Context& context) : config_(context.load_config()), scope_(config_) {}

private:
    void take(Record& record, std::string_view line) override {
        if (!needs_parsing(record, config_)) {
            return forward(line);
        }
        const SourceSettings& settings = config_.settings_of(scope_.source_of(record.url));
        if (record.body) {
            const std::string declared(
                record.type.empty() ? first_value(record.headers, "content-type") : record.type);
            assign_type(record, declared, config_, settings);
        }
        parse_record(record, config_, settings);
        emit(record);
    }

    Config config_;
    Scope scope_;
};

}  // namespace

Exit parse_tool(const Context& context) {
    return ParseStage(context).run();
}

}  // namespace ds
