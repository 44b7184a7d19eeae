// Runs programs side by side and collects their output: each in a clean environment and its own
// process group, with a time limit and a cap on what it prints.
#pragma once

#include <functional>
#include <list>

#include "base/time.hpp"
#include "process/process.hpp"

namespace ds {

struct Program {
    std::vector<std::string> words;
    Environment environment;  // besides PATH and LANG
    Seconds time_limit{0};
    size_t output_limit = 0;
    Path folder;     // the working folder; if empty, the folder that contains the program
    int input = -1;  // the descriptor for standard input; negative for none
    std::string_view time_directive = "DocTimeOut";
    size_t memory_limit = 0;  // 0 for none
};

struct ProgramResult {
    std::string output;
    bool cut = false;  // the program was stopped at the output limit
    bool timed_out = false;
    int status = 0;
    std::string errors;   // the end of the program's standard error, on one line
    std::string failure;  // empty if the program succeeded or `cut` is true

    // Returns `text`, followed by `errors` if there are any.
    std::string with_errors(const std::string& text) const;
};

class Programs {
public:
    using Done = std::function<void(ProgramResult)>;

    // `done` is called from a later work(), or at once if the program cannot be started.
    void start(const Program& program, Done done);
    size_t running() const { return runs_.size(); }

    // Returns after some progress, when `fd` (if not negative) is readable, or within a second.
    void work(int fd);

private:
    struct Run {
        Process process;
        Fd ended;
        Fd output;
        Fd errors;
        Program program;
        Clock::time_point deadline;
        Done done;
        ProgramResult result;

        void collect();
        bool is_over();
    };

    std::list<Run> runs_;
};

ProgramResult run_program(const Program& program);

}  // namespace ds
