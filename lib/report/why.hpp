// Tells what happened to a URL.
#pragma once

#include "access/reader_identity.hpp"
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
    hidden,
    erased
};

struct Explanation {
    std::string url;
    Fate fate = Fate::undiscovered;
    std::string cause;   // may be empty
    bool known = false;  // the ledger has the URL, or a rule applies to it
    // Labelled details, in the order in which to show them.
    std::vector<std::pair<std::string, std::string>> facts;
};

// `argument` is a URL, a path or a record's own key. If `word` is given, the result also explains
// why a search for it does or does not find the document. If `reader` is given, it also explains
// whether that reader may see the document.
Explanation explain(const Store& store, const Config& config, const std::string& argument,
                    const std::optional<std::string>& word,
                    const std::optional<ReaderIdentity>& reader);

// Neither result ends with a newline.
std::string as_text(const Explanation& explanation);
std::string as_json(const Explanation& explanation);

}  // namespace ds
