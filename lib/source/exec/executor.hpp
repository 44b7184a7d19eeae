// Runs a program for each record, and adds the response that the program prints to the record.
#pragma once

#include <deque>

#include "source/exec/invocation.hpp"

namespace ds {

class Executor {
public:
    // Each record given to take() is passed to `emit` exactly once, in any order.
    Executor(std::vector<Grant> allowed, std::function<void(const Record&)> emit)
        : allowed_(std::move(allowed)), emit_(std::move(emit)) {}

    // The scope must outlive the executor.
    void take(Record record, const Scope& scope);

    size_t unfinished() const { return waiting_.size() + programs_.running(); }
    // Returns after some progress, when `fd` (if not negative) is readable, or within a second.
    void work(int fd);

private:
    struct Job {
        Record record;
        const Config* config;
        Verdict verdict;
        Program program;
    };

    const std::vector<Grant>& grants_in(const Scope& scope);
    void start_waiting();
    void finish(Job& job, Response response);

    std::vector<Grant> allowed_;
    std::function<void(const Record&)> emit_;
    std::map<const Scope*, std::vector<Grant>> grants_;
    std::deque<Job> waiting_;
    Programs programs_;
};

}  // namespace ds
