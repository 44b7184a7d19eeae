// ds-parse: turn each record's body into fields and links.
#include <poll.h>

#include "cli/command_line.hpp"
#include "cli/stage.hpp"
#include "extract/parse.hpp"
#include "process/jobs.hpp"
#include "response/media_type.hpp"
#include "scope/scope.hpp"

namespace ds {
namespace {

class ParseStage : public Stage {
public:
    explicit ParseStage(const Context& context) : config_(context.load_config()), scope_(config_) {}

private:
    using Records = std::vector<Record>;

    void take(Record& record, std::string_view line) override {
        // Records for the same URL must stay in order.
        while (running_.contains(record.url)) {
            await(-1);
        }
        if (!needs_parsing(record, config_)) {
            return forward(line);
        }
        const SourceSettings& settings = config_.settings_of(scope_.source_of(record.url));
        if (record.body) {
            const std::string declared(
                record.type.empty() ? first_value(record.headers, "content-type") : record.type);
            assign_type(record, declared, config_, settings);
        }
        if (!is_slow_to_parse(record, config_)) {
            parse_record(record, config_, settings);
            emit(record);
            return emit_finished();
        }

        while (running_.size() >= config_.parser_jobs) {
            await(-1);
        }
        running_.insert(record.url);
        jobs_.start([this, &settings, whole = std::move(record)]() mutable {
            Records records = parse_record(whole, config_, settings);
            records.push_back(std::move(whole));
            return records;
        });
    }

    void emit_finished() {
        for (const Records& records : jobs_.take_finished()) {
            running_.erase(records.back().url);
            std::ranges::for_each(records, [&](const Record& record) { emit(record); });
        }
    }

    // Returns when a job has ended or `fd` (if not negative) is readable.
    void await(int fd) {
        flush();
        std::array<pollfd, 2> watched{{{jobs_.signal(), POLLIN, 0}, {fd, POLLIN, 0}}};
        poll(watched.data(), watched.size(), -1);
        emit_finished();
    }

    void idle(const LineReader& input) override {
        running_.empty() ? Stage::idle(input) : await(input.fd());
    }

    void finish() override {
        while (!running_.empty()) {
            await(-1);
        }
    }

    Config config_;
    Scope scope_;
    StringSet running_;
    Jobs<Records> jobs_;
};

Exit parse_tool(const Context& context) {
    return ParseStage(context).run();
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-parse", "", "Extract the text and the links from each record's body.");
    return line.run(argc, argv, ds::parse_tool);
}
