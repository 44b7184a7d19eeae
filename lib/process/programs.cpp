#include "process/programs.hpp"

#include <fcntl.h>
#include <poll.h>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr size_t kept_error_bytes = 1000;
// The limit for one call of drain(). It is more than a pipe can hold, so one call empties the pipe,
// but endless output cannot keep the call from returning.
constexpr size_t most_read_at_once = size_t{2} << 20;
constexpr int longest_poll_milliseconds = 250;

// Appends the available input to `bytes`, and closes the pipe at end of file.
void drain(Fd& pipe, std::string& bytes) {
    std::array<char, 65536> buffer;
    for (size_t taken = 0; pipe && taken < most_read_at_once;) {
        const ssize_t got = read(pipe.get(), buffer.data(), buffer.size());
        if (got <= 0) {
            pipe = got == 0 ? Fd() : std::move(pipe);
            return;
        }
        bytes.append(buffer.data(), static_cast<size_t>(got));
        taken += static_cast<size_t>(got);
    }
}

std::string on_one_line(std::string_view text) {
    std::string line;
    for (const std::string_view part : split(text, "\r\n")) {
        line.append(line.empty() ? "" : " ").append(trim(part));
    }
    return valid_utf8(line);
}

}  // namespace

std::string ProgramResult::with_errors(const std::string& text) const {
    return errors.empty() ? text : text + ": " + errors;
}

void Programs::start(const Program& program, Done done) {
    Pipe output;
    Pipe errors;
    fcntl(output.reader.get(), F_SETFL, O_NONBLOCK);
    fcntl(errors.reader.get(), F_SETFL, O_NONBLOCK);
    Launch launch{.words = program.words,
                  .environment = program.environment,
                  .folder = program.folder.empty() ? Path(program.words.front()).parent_path()
                                                   : program.folder,
                  .input = program.input,
                  .output = output.writer.get(),
                  .errors = errors.writer.get(),
                  .memory_limit = program.memory_limit};
    launch.environment.insert({{"PATH", "/usr/local/bin:/usr/bin:/bin"}, {"LANG", "C.UTF-8"}});

    std::optional<Process> process;
    try {
        process.emplace(launch);
    } catch (const Error& error) {
        return done({.failure = error.what()});
    }
    Fd ended = process->watch();
    runs_.push_back({std::move(*process), std::move(ended), std::move(output.reader),
                     std::move(errors.reader), program, Clock::now() + program.time_limit,
                     std::move(done)});
}

void Programs::Run::collect() {
    drain(output, result.output);
    drain(errors, result.errors);
    result.errors.erase(0, result.errors.size() - std::min(result.errors.size(), kept_error_bytes));
    result.cut = result.output.size() > program.output_limit;
}

// A run is over when the program ends, not when its pipes close: a grandchild may hold them open.
bool Programs::Run::is_over() {
    const std::optional<Ending> ending = process.ending();
    collect();
    result.timed_out = !ending && !result.cut && Clock::now() >= deadline;
    if (!ending && !result.cut && !result.timed_out) {
        return false;
    }
    process.stop();
    result.errors = on_one_line(result.errors);
    if (result.cut) {
        result.output.resize(program.output_limit);
    } else if (result.timed_out) {
        result.failure =
            result.with_errors(fmt::format("{} was stopped after {} s ({})", program.words.front(),
                                           program.time_limit.count(), program.time_directive));
    } else if (ending && !ending->is_success()) {
        result.status = ending->status;
        result.failure = result.with_errors(program.words.front() + " " + ending->text());
    }
    return true;
}

void Programs::work(int fd) {
    std::vector<pollfd> watched{{fd, POLLIN, 0}};
    for (const Run& run : runs_) {
        for (const Fd* source : {&run.ended, &run.output, &run.errors}) {
            watched.push_back({source->get(), POLLIN, 0});
        }
    }
    poll(watched.data(), watched.size(), longest_poll_milliseconds);

    for (auto run = runs_.begin(); run != runs_.end();) {
        if (!run->is_over()) {
            ++run;
            continue;
        }
        const Done done = std::move(run->done);
        ProgramResult result = std::move(run->result);
        run = runs_.erase(run);
        done(std::move(result));
    }
}

ProgramResult run_program(const Program& program) {
    ProgramResult outcome;
    Programs programs;
    programs.start(program, [&](ProgramResult result) { outcome = std::move(result); });
    while (programs.running() > 0) {
        programs.work(-1);
    }
    return outcome;
}

}  // namespace ds
