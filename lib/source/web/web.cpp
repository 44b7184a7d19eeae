#include "source/web/web.hpp"

#include "response/mirror.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;

constexpr size_t most_robots_redirects = 5;
constexpr auto rules_lifetime = 24h;
constexpr auto failure_lifetime = 5min;

std::string host_of(std::string_view url) {
    const auto parsed = parse_url(url);
    return parsed ? parsed->host.value_or("") : "";
}

}  // namespace

Request redirected(const Request& request, std::string target, const Scope& scope) {
    const std::string host = host_of(target);
    const bool named =
        scope.names_host(host) || (request.guard == nullptr && host == host_of(request.url));
    const bool same_origin = origin_of(target) == origin_of(request.url);
    return {.url = std::move(target),
            .settings = request.settings,
            .limit = request.limit,
            .head = request.head,
            .with_credentials = request.with_credentials && same_origin,
            .guard = named ? nullptr : &scope};
}

void Web::get(Request request, Done done) {
    if (protocol_of(request.url) != Protocol::web || !request.uses_mirror) {
        return sessions_.get(std::move(request), std::move(done));
    }
    const MirrorSettings& mirror = request.settings->mirror;
    if (auto response = read_mirror(mirror, request.url, request.limit)) {
        return done(std::move(*response));
    }
    if (request.head || request.range || (mirror.root.empty() && mirror.headers_root.empty())) {
        return sessions_.get(std::move(request), std::move(done));
    }
    if (mirror_lacks(mirror, request.url)) {
        request.etag.clear();
        request.modified.reset();
    }
    request.wants_rest = {};
    auto keep = [this, &mirror, url = request.url, page = request.page,
                 done = std::move(done)](Response response) {
        if (page.empty()) {
            write_mirror(mirror, url, response);
        } else {
            write_mirror_later(deferred_mirror_, page, mirror, url, response);
        }
        done(std::move(response));
    };
    sessions_.get(std::move(request), std::move(keep));
}

void Web::with_rules(const Request& like, const Scope& scope, WithRules use) {
    const std::string origin(origin_of(like.url));
    Site& site = sites_[like.settings->user_agent + " " + origin];
    if (Clock::now() < site.expires) {
        return use(site.rules);
    }
    ++awaiting_rules_;
    site.waiting.push_back(std::move(use));
    if (site.waiting.size() == 1) {
        site.origin = origin;
        Request request = redirected(like, origin + "/robots.txt", scope);
        request.head = false;
        request.limit = longest_robots_txt;
        get_robots(site, request, scope, 0);
    }
}

void Web::get_robots(Site& site, const Request& request, const Scope& scope, size_t redirects) {
    get(request, [this, &site, request, &scope, redirects](const Response& response) {
        const auto target = response.redirect_from(request.url);
        if (target && protocol_of(*target) == Protocol::web && redirects < most_robots_redirects) {
            get_robots(site, redirected(request, *target, scope), scope, redirects + 1);
        } else if (redirects > 0 && response.failure && response.failure->code == code::address) {
            set_rules(site, *request.settings, {.status = status::not_found});
        } else {
            set_rules(site, *request.settings, response);
        }
    });
}

// RFC 9309, 2.3.1: a missing file allows everything, and an unreachable file allows nothing.
void Web::set_rules(Site& site, const SourceSettings& settings, const Response& response) {
    site.rules = {.status = response.status};
    if (response.failure) {
        site.rules.unreachable = response;
    } else if (response.status >= status::server_error ||
               response.status == status::too_many_requests) {
        site.rules.unreachable = {
            .status = response.status,
            .failure =
                because(code::robots,
                        fmt::format("{}/robots.txt answered {}, so nothing there may be requested",
                                    site.origin, response.status))};
    } else if (response.status / 100 == 2) {
        site.rules.robots = parse_robots(response.body, settings.agent_name());
        queues_.set_delay(site.origin, site.rules.robots.delay);
    }
    site.expires = Clock::now() + (site.rules.unreachable ? failure_lifetime : rules_lifetime);

    for (const WithRules& use : std::exchange(site.waiting, {})) {
        --awaiting_rules_;
        use(site.rules);
    }
}

}  // namespace ds
