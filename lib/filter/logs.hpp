// Writes the log files known from the Sun ONE robot, which are in the store's top folder.
#pragma once

#include "base/store.hpp"

namespace ds {

// Appends a line that starts with the current time. If the log cannot be written, this only warns,
// so that the run goes on.
void append_to_log(const Path& file, std::string_view text);

inline Path robot_log(const Store& store) {
    return store.root / "robot.log";
}

// Notes in filter.log that the filters start their work. `loop` counts the runs from 1.
void start_filter_log(const Store& store, size_t loop);

}  // namespace ds
