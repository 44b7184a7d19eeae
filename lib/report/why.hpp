// Tells what happened to a URL.
#pragma once

#include "base/store.hpp"
#include "ledger/run_log.hpp"

namespace ds {

enum class Fate {
    undiscovered,
    out_of_scope,
    denied,
    robots,
    noindex,
    redirected,
    duplicate,
    failed,
    indexed,
    removed,
    listing,
    queued,
    hidden
};

struct Explanation {
    std::string url;
    Fate fate = Fate::undiscovered;
    std::string cause;   // may be empty
    bool known = false;  // to the ledger, or to a rule
    // Labelled details, in the order in which to show them.
    std::vector<std::pair<std::string, std::string>> facts;
};

// `argument` is a URL, a path or a record's own key. With a word, also why it finds the
// document or does not.
Explanation explain(const Store& store, const Config& config, const std::string& argument,
                    const std::optional<std::string>& word);

// Both leave out the last line end.
std::string as_text(const Explanation& explanation);
std::string as_json(const Explanation& explanation);

}  // namespace ds
