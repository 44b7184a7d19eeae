// Keeps a robot with plug-ins in a process of its own, so that a crash costs one record.
#pragma once

#include <sys/types.h>

#include "base/stream.hpp"
#include "filter/robot.hpp"
#include "process/guard.hpp"
#include "record/json.hpp"

namespace ds {

class Sandbox {
public:
    // Sets the robot up there. Throws if that fails.
    Sandbox(Robot& robot, Seconds time_limit);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    // After a crash or a hang the record is a keep that says so, and the next gets a new process.
    Judgement judge(Record& record);
    // Throws if that fails.
    void shut_down();

private:
    void start();
    // The process's answer, or nothing if it has ended or had to be.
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
