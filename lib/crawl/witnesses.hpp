// Tells a login wall or an outage from single pages that were withdrawn.
//
// Before a run takes anything from a web site, it asks again for a page there that it could read
// earlier: a witness. If the witness cannot be read any more, the trouble is the site's.
#pragma once

#include "crawl/controls.hpp"
#include "guard/guard.hpp"

namespace ds {

// Queues the requests for the sites that need a witness. Each is asked only once.
void call_witnesses(RunLog& log);

// A source and an origin. Two sources on one site may have different logins.
using SiteKey = std::pair<SourceId, std::string>;

class Testimony {
public:
    // `complete` is whether the run has made all its requests.
    Testimony(RunLog& log, bool complete);

    // Whether ds can still read the rest of the page's site, or else of its source.
    bool is_rest_readable(const Page& page);

    // What has happened to the site, if the proposal would harm a document because of that.
    std::optional<std::string> wall_before(SourceId source, const Proposal& proposal,
                                           Fingerprint fingerprint) const;

    // A line for each site whose login stopped working during the run.
    std::vector<std::string> expired_logins() const;

private:
    // Of two witnesses, the one whose state comes later here decides.
    enum class State { down, silent, readable, replaced, refused };

    struct Site {
        State state = State::down;
        std::string account;
        std::array<Fingerprint, 2> wall{};  // what it shows in place of its pages
    };

    Site hear(const Page& witness, bool was_fetched);

    RunLog& log_;
    bool complete_;
    std::map<SiteKey, Site> sites_;
    std::optional<std::set<SourceId>> readable_sources_;
};

}  // namespace ds
