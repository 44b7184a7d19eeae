#include "filter/function.hpp"

#include "config/pattern.hpp"

namespace ds {

void CallArguments::reject(std::string_view problem) const {
    call_.where.reject("{}: {}", call_.function, problem);
}

std::optional<std::string> CallArguments::optional(std::string_view name) {
    known_.emplace_back(name);
    if (std::ranges::count(call_.parameters, name, &Parameter::name) > 1) {
        reject(fmt::format("{}= is given twice", name));
    }
    const auto found = std::ranges::find(call_.parameters, name, &Parameter::name);
    return found == call_.parameters.end() ? std::nullopt : std::optional(found->value);
}

std::string CallArguments::required(std::string_view name) {
    auto value = optional(name);
    if (!value) {
        reject(fmt::format("{}= is missing", name));
    }
    return std::move(*value);
}

size_t CallArguments::number(std::string_view name, std::optional<size_t> otherwise) {
    const auto text = otherwise ? optional(name) : required(name);
    const auto value = text ? std::optional<size_t>(to_number<uint32_t>(*text)) : otherwise;
    if (!value) {
        reject(fmt::format("{}= needs a whole number", name));
    }
    return *value;
}

bool CallArguments::flag(std::string_view name) {
    const std::string value = lowered(optional(name).value_or("false"));
    if (!is_one_of(value, {"true", "false", "yes", "no", "1", "0"})) {
        reject(fmt::format("{}= must be true or false", name));
    }
    return is_one_of(value, {"true", "yes", "1"});
}

std::string CallArguments::source(std::string_view given) const {
    std::string name = lowered(trim(given));
    name = name.ends_with(" filter") ? replaced(name, " ", "-") : name;
    const auto phase = phase_of_source(name);
    // A name that is not built in may be a META name, or a source that a plug-in sets.
    const bool available = filter_.assigned.contains(name) ||
                           call_.phase >= phase.value_or(FilterPhase::data) ||
                           (filter_.after_plugin && !phase);
    if (!available) {
        reject(fmt::format(
            "the source \"{}\" is not available before the Data phase, unless it is assigned",
            name));
    }
    return name;
}

std::string CallArguments::destination() {
    const std::string name = lowered(required("dst"));
    if (name.empty()) {
        reject("dst= needs a name");
    }
    return *filter_.assigned.insert(name).first;
}

void CallArguments::finish() const {
    for (const Parameter& parameter : call_.parameters) {
        if (std::ranges::count(known_, parameter.name) == 0) {
            reject(fmt::format("it has no parameter \"{}\"{}{}", parameter.name,
                               known_.empty() ? "" : ", only ", join(known_, ", ")));
        }
    }
}

std::function<bool(std::string_view)> matcher_for(const std::string& text,
                                                  CallArguments& arguments) {
    const std::string& function = arguments.call().function;
    if (function.ends_with("regex")) {
        const Pattern pattern(text, {Syntax::regex, false}, arguments.call().where);
        return [pattern](std::string_view value) { return pattern.matches(value); };
    }
    return [text, exact = function.ends_with("exact")](std::string_view value) {
        return exact ? value == text : value.starts_with(text);
    };
}

}  // namespace ds
