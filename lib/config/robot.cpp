#include "config/robot.hpp"

namespace ds {
namespace {

FilterBlock read_block(const Directive& directive) {
    const std::string text = join(directive.arguments, " ");
    const auto [key, value] = cut(text, '=');
    const std::vector<std::string_view> names = split(trim(value), "\"'>");
    if (!equals_nocase(trim(key), "name") || names.empty() || !text.ends_with('>')) {
        directive.where.reject(
            "a filter must start with a line such as <Filter name=\"enumeration-default\">");
    }
    return {std::string(trim(names.front())), directive.where};
}

// Returns nothing if the line is switched off with enable=false.
std::optional<FilterCall> read_call(FilterPhase phase, const Directive& directive) {
    FilterCall call{.phase = phase, .where = directive.where};
    bool enabled = true;
    for (const std::string& argument : directive.arguments) {
        const auto [given, value] = cut(argument, '=');
        const std::string name = lowered(given);
        if (name.empty() || !contains(argument, "=")) {
            directive.where.reject("\"{}\" is not of the form name=value, as in fn=filter-by-exact",
                                   argument);
        }
        if (name == "fn") {
            call.function = value;
        } else if (name == "enable") {
            enabled = is_one_of(lowered(value), {"true", "yes", "on", "1"});
            if (!enabled && !is_one_of(lowered(value), {"false", "no", "off", "0"})) {
                directive.where.reject("enable must be true or false");
            }
        } else {
            call.parameters.push_back({name, std::string(value)});
        }
    }
    if (call.function.empty()) {
        directive.where.reject("{} needs fn=FUNCTION", directive.name);
    }
    return enabled ? std::optional(std::move(call)) : std::nullopt;
}

}  // namespace

bool RobotReader::read(const Directive& directive, const Path& folder, RobotConfig& config) {
    if (equals_nocase(directive.name, "<Filter")) {
        finish();
        open_ = read_block(directive);
        if (std::ranges::count(config.blocks, open_.name, &FilterBlock::name) > 0) {
            directive.where.reject("another filter is already called \"{}\"", open_.name);
        }
        config.blocks.push_back(open_);
    } else if (equals_nocase(directive.name, "</Filter>")) {
        if (std::exchange(open_, {}).name.empty()) {
            directive.where.reject("this </Filter> has no <Filter> before it");
        }
    } else if (const auto phase = filter_phase_names.find(directive.name)) {
        if (auto call = read_call(*phase, directive)) {
            call->block = open_.name;
            call->folder = std::filesystem::absolute(folder / ".").parent_path();
            config.calls.push_back(std::move(*call));
        }
    } else {
        return false;
    }
    return true;
}

void RobotReader::finish() const {
    if (!open_.name.empty()) {
        open_.where.reject("this <Filter> has no </Filter>");
    }
}

}  // namespace ds
