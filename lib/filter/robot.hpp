// Takes records through the enumerator, which decides `follow`, and the generator, which decides
// `op`.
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

    // Checks the directives, and loads no plug-in. The configuration must outlive it.
    Robot(const Config& config, LoadRules load_rules);
    Robot(const Robot&) = delete;
    Robot& operator=(const Robot&) = delete;

    std::span<const std::string> warnings() const { return chains_.warnings; }
    bool has_plugins() const { return !plugins_.empty(); }
    // Whether judge() could call one for this record.
    bool needs_plugins(const Record& record) const;
    void log_plugins_to(Path file) { plugins_.log_to(std::move(file)); }
    // Such as "filter.conf:3: the plug-in wordcount (/x/count.so)".
    std::string describe(const FilterCall& call) const;

    // Before each call this is set to its directive.
    void report_calls_to(const FilterCall*& current) { current_ = &current; }

    // Throws if a function fails.
    void set_up();
    void shut_down();

    // A record that awaits its fetch gets only MetaData, and takes the outcome along.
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
