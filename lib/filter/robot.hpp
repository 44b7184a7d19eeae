// Passes records through two filters. The enumerator decides whether a record's links are followed
// (`follow`), and the generator decides whether the record is indexed (`op`).
#pragma once

#include "config/config.hpp"
#include "filter/chain.hpp"

namespace ds {

enum class Judgement : char {
    untouched,
    changed,
    denied,  // by both filters
    exit,    // a plug-in ends the session; the record is not judged
};

class Robot {
public:
    using LoadRules = std::function<UrlRules(const Path&)>;

    // Checks the directives, but loads no plug-in yet. `config` must outlive the Robot.
    Robot(const Config& config, LoadRules load_rules);
    Robot(const Robot&) = delete;
    Robot& operator=(const Robot&) = delete;

    std::span<const std::string> warnings() const { return chains_.warnings; }
    bool has_plugins() const { return !plugins_.empty(); }
    // Returns true if judge() might call a plug-in for this record.
    bool needs_plugins(const Record& record) const;
    void log_plugins_to(Path file) { plugins_.log_to(std::move(file)); }
    // Names a directive for messages, as in "the plug-in wordcount of /x/count.so (filter.conf:3)".
    std::string describe(const FilterCall& call) const;

    // Makes the Robot store the directive in `current` before each call of a plug-in.
    void report_calls_to(const FilterCall*& current) { current_ = &current; }

    // Throws if a function fails.
    void set_up();
    void shut_down();

    // Filters the record. A record that is not fetched yet goes through only the MetaData phase,
    // and carries the outcome in its metadata until it is judged again after the fetch.
    Judgement judge(Record& record);

private:
    class Passage;

    Answer call(const ChainLink& link, Resource* resource);
    void call_all(std::initializer_list<FilterPhase> phases);

    Plugins plugins_;
    Chains chains_;
    bool has_metadata_plugin_;
    const FilterCall** current_ = nullptr;
};

}  // namespace ds
