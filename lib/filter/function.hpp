// Robot application functions: how a directive becomes one, and what one can answer.
#pragma once

#include <functional>

#include "filter/resource.hpp"

namespace ds {

enum class Answer { proceed, deny, abort, exit, restart };

// The resource is null in Setup and Shutdown.
using Function = std::function<Answer(Resource*)>;

// Gives the reason if ds's own scope and rules deny the URL.
using UrlRules = std::function<std::optional<Reason>(std::string_view url)>;

// What the earlier directives of one filter have left for the later ones.
struct FilterState {
    std::function<UrlRules(const Path& file)>
        load_rules;  // an empty path for the configuration's own
    Seconds time_limit{0};

    UrlRules rules;
    std::optional<StringMap<std::string>> types;  // by extension
    StringSet assigned;                           // sources
    StringSet used;                               // functions
    bool after_plugin = false;
    std::vector<std::string> warnings;
};

// Takes a directive's parameters, as typed values. Every refusal names the line.
class CallArguments {
public:
    CallArguments(const FilterCall& call, FilterState& filter) : call_(call), filter_(filter) {}

    const FilterCall& call() const { return call_; }
    FilterState& filter() { return filter_; }
    [[noreturn]] void reject(std::string_view problem) const;

    std::optional<std::string> optional(std::string_view name);
    std::string required(std::string_view name);
    size_t number(std::string_view name, std::optional<size_t> otherwise = std::nullopt);
    bool flag(std::string_view name);

    // The name of a source that has a value in this phase.
    std::string source(std::string_view given) const;
    std::string source() { return source(required("src")); }
    // The name of one that has from now on.
    std::string destination();

    // Throws if a parameter was not taken.
    void finish() const;

private:
    const FilterCall& call_;
    FilterState& filter_;
    std::vector<std::string> known_;
};

struct BuiltIn {
    std::string_view name;
    FilterPhase first;
    FilterPhase last;
    Function (*make)(CallArguments&);
};

std::span<const BuiltIn> filtering_functions();
std::span<const BuiltIn> source_functions();
std::span<const BuiltIn> content_functions();

// By the end of the function's name, which is exact, prefix or regex.
std::function<bool(std::string_view)> matcher_for(const std::string& text,
                                                  CallArguments& arguments);

// For a function that always proceeds.
template <class Work>
Function always(Work work) {
    return [work = std::move(work)](Resource* resource) mutable {
        work(*resource);
        return Answer::proceed;
    };
}

}  // namespace ds
