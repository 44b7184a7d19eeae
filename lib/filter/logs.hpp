// The log files of the Sun ONE robot, which lie at the top of the store.
#pragma once

#include "base/store.hpp"

namespace ds {

// Adds a line, behind the time. A log that cannot be written is no reason to stop a run.
void append_to_log(const Path& file, std::string_view text);

inline Path robot_log(const Store& store) {
    return store.root / "robot.log";
}

// Notes in filter.log that the filters start their work. `loop` counts the runs from 1.
void start_filter_log(const Store& store, size_t loop);

}  // namespace ds
