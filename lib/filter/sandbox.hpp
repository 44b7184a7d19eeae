// Runs a Robot that has plug-ins in a child process, so that a crash affects only one record.
#pragma once

#include <sys/types.h>

#include "base/stream.hpp"
#include "filter/robot.hpp"
#include "process/guard.hpp"
#include "record/json.hpp"

namespace ds {

class Sandbox {
public:
    // Starts the child process and sets the robot up in it. Throws if that fails.
    Sandbox(Robot& robot, Seconds time_limit);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    // If the child crashes or hangs, the record becomes a `keep` with the reason, and the next
    // record gets a new child.
    Judgement judge(Record& record);
    // Runs the Shutdown phase and ends the child. Throws if the phase fails.
    void shut_down();

private:
    void start();
    // Returns the child's answer, or nothing if the child has died or exceeded the time limit.
    std::optional<std::string_view> receive();
    void require_success(std::string_view during);
    std::string end();

    Robot& robot_;
    Seconds time_limit_;
    const FilterCall** current_;  // in memory that both processes share
    pid_t process_ = 0;
    std::optional<Guard> guard_;
    Fd socket_;
    std::optional<LineReader> answers_;
    bool hung_ = false;
    RecordDecoder decoder_;
};

}  // namespace ds
