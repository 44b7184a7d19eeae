// Parses the lines of a filter.conf into values. lib/filter gives them their meaning.
#pragma once

#include "base/file.hpp"
#include "base/names.hpp"
#include "config/lexer.hpp"

namespace ds {

enum class FilterPhase { init, setup, metadata, data, enumerate, generate, shutdown };
inline constexpr auto filter_phase_names = names_for<FilterPhase>(
    "Init", "Setup", "MetaData", "Data", "Enumerate", "Generate", "Shutdown");

struct Parameter {
    std::string name;  // in lower case
    std::string value;
};

struct FilterCall {
    FilterPhase phase;
    std::string function;
    std::vector<Parameter> parameters;
    std::string block;  // the name of the enclosing <Filter> block; empty outside a block
    Location where;
    Path folder;
};

struct FilterBlock {
    std::string name;
    Location where;
};

struct RobotConfig {
    std::vector<FilterCall> calls;
    std::vector<FilterBlock> blocks;
    // The blocks that the settings enumeration-filter and generation-filter select.
    FilterBlock enumerator;
    FilterBlock generator;
    size_t log_level = 1;

    bool has(FilterPhase phase) const {
        return std::ranges::count(calls, phase, &FilterCall::phase) > 0;
    }
    bool calls_function(std::string_view name) const {
        return std::ranges::count(calls, name, &FilterCall::function) > 0;
    }
};

// Reads <Filter> and </Filter> lines, and lines that start with the name of a phase.
class RobotReader {
public:
    // Returns false if the directive is not one of these lines.
    bool read(const Directive& directive, const Path& folder, RobotConfig& config);
    // Throws if a block is still open.
    void finish() const;

private:
    FilterBlock open_;
};

}  // namespace ds
