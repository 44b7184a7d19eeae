// Turns filter directives into callable functions, which the Sun ONE robot calls "robot application
// functions".
#pragma once

#include <functional>

#include "filter/resource.hpp"

namespace ds {

enum class Answer { proceed, deny, abort, exit, restart };

// The resource is null in Setup and Shutdown.
using Function = std::function<Answer(Resource*)>;

// Returns the reason if ds's own scope and rules deny the URL, and nothing if they allow it.
using UrlRules = std::function<std::optional<Reason>(std::string_view url)>;

// Holds what the earlier directives of a filter have set up for the later ones.
struct FilterState {
    // Loads the rules in a file. An empty path means the rules of the main configuration.
    std::function<UrlRules(const Path& file)> load_rules;
    Seconds time_limit{0};

    UrlRules rules;
    std::optional<StringMap<std::string>> types;  // media types, by extension
    StringSet assigned;                           // the names of assigned sources
    StringSet used;                               // the functions called so far
    bool after_plugin = false;
    std::vector<std::string> warnings;
};

// Reads a directive's parameters as typed values. Every error names the directive's line.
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

    // Returns the normalised name of a source. Throws if the source has no value in this phase.
    std::string source(std::string_view given) const;
    std::string source() { return source(required("src")); }
    // Returns the name in dst=, and notes that this source has a value from now on.
    std::string destination();

    // Throws if the directive has a parameter that the function never asked for.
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

// Returns a matcher for `text`. The function's name ends in "exact", "prefix" or "regex", which
// chooses the kind of match.
std::function<bool(std::string_view)> matcher_for(const std::string& text,
                                                  CallArguments& arguments);

// Wraps `work` in a Function that always answers Answer::proceed.
template <class Work>
Function always(Work work) {
    return [work = std::move(work)](Resource* resource) mutable {
        work(*resource);
        return Answer::proceed;
    };
}

}  // namespace ds
