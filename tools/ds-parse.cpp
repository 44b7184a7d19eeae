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
    explicit ParseStage(const Context& context) : config_(context.load_config()), scope_(config_) {
        prepare_with([this](Record& record, std::string& line) { parse_ahead(record, line); },
                     config_.workers);
    }

private:
    using Records = std::vector<Record>;

    // Returns the settings of the record's source.
    const SourceSettings& settle_type(Record& record) {
        std::unique_lock lock(scope_mutex_);
        const SourceSettings& settings = config_.settings_of(scope_.source_of(record.url));
        lock.unlock();
        if (record.body) {
            const std::string declared(
                record.type.empty() ? first_value(record.headers, "content-type") : record.type);
            assign_type(record, declared, config_, settings);
        }
        return settings;
    }

    // The line is then the result, which take() only has to pass on.
    void parse_ahead(Record& record, std::string& line) {
        if (!needs_parsing(record, config_)) {
            return;
        }
        if (const SourceSettings& settings = settle_type(record);
            !is_slow_to_parse(record, config_)) {
            parse_record(record, config_, settings);
            line.clear();
            encode(record, line);
            record = {.url = std::move(record.url)};
        }
    }

    void take(Record& record, std::string_view line) override {
        // Records for the same URL must stay in order.
        while (running_.contains(record.url)) {
            await(-1);
        }
        if (!needs_parsing(record, config_)) {
            forward(line);
            return emit_finished();
        }
        const SourceSettings& settings = settle_type(record);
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
    std::mutex scope_mutex_;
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
