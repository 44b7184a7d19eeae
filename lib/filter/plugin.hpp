// Calls filter functions in shared libraries, through robotapi.h.
#pragma once

#include "filter/function.hpp"
#include "filter/robotapi.h"

namespace ds {

// The functions that load-modules lines name.
class Plugins {
public:
    // Throws if a load-modules line is invalid. Does not load the libraries yet.
    explicit Plugins(const RobotConfig& config);

    bool empty() const { return modules_.empty(); }
    bool has(std::string_view function) const { return modules_.contains(function); }
    const Path& library_of(const std::string& function) const {
        return modules_.at(function).library;
    }

    // Also appends the log messages of the plug-ins to this file.
    void log_to(Path file) { log_file_ = std::move(file); }

    // Throws if a library or a function is missing.
    void load();
    // The result may be called only after load().
    Function function_for(const FilterCall& call, const std::string& filter) const;

private:
    struct Module {
        Path library;
        Location where;
        RobotAPIFn function = nullptr;
    };

    StringMap<Module> modules_;
    size_t log_level_;
    Path log_file_;
};

}  // namespace ds
