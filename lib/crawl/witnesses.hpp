// Distinguishes a login wall or an outage from the withdrawal of single pages.
//
// Before a run changes or removes a document of a web site, it requests again a page of that site
// that it could read earlier. That page is a witness. If the witness can no longer be read, the
// whole site is in trouble.
#pragma once

#include "crawl/controls.hpp"
#include "guard/guard.hpp"

namespace ds {

// Queues control requests for the sites that need a witness. Each witness is requested only once.
void call_witnesses(RunLog& log);

// A source and an origin. Two sources on one site may have different logins.
using SiteKey = std::pair<SourceId, std::string>;

class Testimony {
public:
    // `complete` is whether the run has made all its requests.
    Testimony(RunLog& log, bool complete);

    // Returns true if ds can still read the rest of the page's site. If the site has no witness,
    // the rest of the page's source decides.
    bool is_rest_readable(const Page& page);

    // Returns a description of the site's trouble if that trouble makes the proposal harmful.
    std::optional<std::string> wall_before(SourceId source, const Proposal& proposal,
                                           Fingerprint fingerprint) const;

    // Returns a message for each site whose login stopped working during the run.
    std::vector<std::string> expired_logins() const;

private:
    // If a site has two witnesses, the state that comes later in this list wins.
    enum class State { down, silent, readable, replaced, refused };

    struct Site {
        State state = State::down;
        std::string account;
        std::array<Fingerprint, 2> wall{};  // the page that the site shows instead of its own
    };

    Site hear(const Page& witness, bool was_fetched);

    RunLog& log_;
    bool complete_;
    std::map<SiteKey, Site> sites_;
    std::optional<std::set<SourceId>> readable_sources_;
};

}  // namespace ds
