// Functions in shared libraries, called through robotapi.h.
#pragma once

#include "filter/function.hpp"
#include "filter/robotapi.h"

namespace ds {

// Those that load-modules lines name.
class Plugins {
public:
    // Throws at a bad line. It loads nothing.
    explicit Plugins(const RobotConfig& config);

    bool empty() const { return modules_.empty(); }
    bool has(std::string_view function) const { return modules_.contains(function); }
    const Path& library_of(const std::string& function) const {
        return modules_.at(function).library;
    }

    // What they log is added to that file too.
    void log_to(Path file) { log_file_ = std::move(file); }

    // Throws if a library or a function is missing.
    void load();
    // It may be called once load() has been.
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
