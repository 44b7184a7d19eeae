#include "source/exec/executor.hpp"

#include "response/raw_response.hpp"

namespace ds {
namespace {

constexpr size_t room_for_headers = size_t{64} << 10;
constexpr int64_t bad_gateway = 502;

Response response_from(const ProgramResult& result, const std::string& program, size_t limit) {
    if (!result.failure.empty()) {
        return {
            .status = result.timed_out ? status::timed_out : bad_gateway,
            .failure = because(result.timed_out ? code::timeout : code::program, result.failure)};
    }
    if (auto response = parse_raw_response(result.output, limit, result.cut)) {
        return std::move(*response);
    }
    const std::string problem = result.cut ? " printed more than MaxDocSize, and no headers"
                                           : " printed neither a status line nor CGI headers";
    return {.status = bad_gateway,
            .failure = because(code::program, result.with_errors(program + problem))};
}

}  // namespace

const std::vector<Grant>& Executor::grants_in(const Scope& scope) {
    const auto [entry, is_new] = grants_.try_emplace(&scope, allowed_);
    if (is_new) {
        std::ranges::move(grants_of(scope.config()), std::back_inserter(entry->second));
    }
    return entry->second;
}

void Executor::take(Record record, const Scope& scope) {
    auto clearance = clear_for_fetch(record, scope);
    if (!clearance) {
        return emit_(record);
    }
    auto invocation = invocation_for(record, clearance->route, grants_in(scope),
                                     scope.config().settings_of(clearance->verdict.source));
    Job job{std::move(record), &scope.config(), std::move(clearance->verdict)};
    if (auto* refusal = std::get_if<Response>(&invocation)) {
        return finish(job, std::move(*refusal));
    }
    job.program = std::get<Program>(std::move(invocation));
    job.program.output_limit = job.config->max_doc_size + room_for_headers;
    waiting_.push_back(std::move(job));
    start_waiting();
}

void Executor::start_waiting() {
    while (!waiting_.empty()) {
        const Job& next = waiting_.front();
        if (programs_.running() >= next.config->settings_of(next.verdict.source).host_connections) {
            return;
        }
        const auto job = std::make_shared<Job>(std::move(waiting_.front()));
        waiting_.pop_front();
        programs_.start(job->program, [this, job](const ProgramResult& result) {
            Response response =
                response_from(result, job->program.words.front(), job->config->max_doc_size);
            if (!response.failure && !result.errors.empty()) {
                job->record.warnings.push_back(result.with_errors("the program said"));
            }
            finish(*job, std::move(response));
        });
    }
}

void Executor::finish(Job& job, Response response) {
    add_response(job.record, std::move(response), *job.config,
                 job.config->settings_of(job.verdict.source));
    reduce_to_check(job.record, job.verdict);
    emit_(job.record);
}

void Executor::work(int fd) {
    programs_.work(fd);
    start_waiting();
}

}  // namespace ds
