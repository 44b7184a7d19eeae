// Gets responses from the mirror or the web, and asks robots.txt first.
#pragma once

#include "scope/robots.hpp"
#include "source/ftp/ftp.hpp"
#include "source/web/host_queues.hpp"
#include "source/web/sessions.hpp"

namespace ds {

// What a site's robots.txt said.
struct SiteRules {
    Robots robots;
    int64_t status = 0;
    // Set if robots.txt could not be read. Every request to the site then gets this response
    // instead.
    std::optional<Response> unreachable;
};

class Web {
public:
    using WithRules = std::function<void(const SiteRules&)>;

    // Changes to the mirror wait in `deferred_mirror` for the end of a run.
    Web(size_t connections, Path deferred_mirror)
        : deferred_mirror_(std::move(deferred_mirror)),
          queues_(connections),
          ftp_([this](Request request, Done done) {
              queues_.add(std::move(request), std::move(done));
          }) {}

    // Callbacks may be called at once, or from a later work().
    void get(Request request, Done done);
    Ftp& ftp() { return ftp_; }
    CookieJars& cookies() { return queues_.cookies(); }
    // Calls `use` with the rules of the site that `like` is a request to.
    void with_rules(const Request& like, const Scope& scope, WithRules use);

    size_t unfinished() const {
        return queues_.unfinished() + sessions_.waiting() + awaiting_rules_;
    }
    void work(int fd) { queues_.work(fd); }

private:
    struct Site {
        std::string origin;
        SiteRules rules;
        Clock::time_point expires;
        std::vector<WithRules> waiting;
    };

    void get_robots(Site& site, const Request& request, const Scope& scope, size_t redirects);
    void set_rules(Site& site, const SourceSettings& settings, const Response& response);

    Path deferred_mirror_;
    StringMap<Site> sites_;  // by user agent and origin
    size_t awaiting_rules_ = 0;
    HostQueues queues_;
    Sessions sessions_{queues_};
    Ftp ftp_;
};

// Returns the request for a redirect's target. Credentials are dropped if the origin changes, and
// the address guard applies if the target is another host that the operator did not name.
Request redirected(const Request& request, std::string target, const Scope& scope);

}  // namespace ds
