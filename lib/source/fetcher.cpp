#include "source/fetcher.hpp"

#include <poll.h>

#include "response/clearance.hpp"
#include "response/mirror.hpp"
#include "response/unread.hpp"
#include "scope/following.hpp"
#include "source/file/file_fetch.hpp"
#include "source/listing.hpp"
#include "source/tag_fetch.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

Request first_request(const Record& record, const Route& route, const Verdict& verdict,
                      const Scope& scope) {
    const auto url = parse_url(route.url);
    const bool named = scope.is_open() || (url && scope.names_host(url->host.value_or("")));
    const bool own = verdict.source != nullptr ? is_own_origin(*verdict.source, record.url) && named
                                               : scope.is_open();
    return {.url = route.url,
            .settings = &scope.config().settings_of(verdict.source),
            .limit = scope.config().max_doc_size,
            .head = verdict.method == Method::check_only,
            .with_credentials = own,
            .guard = named ? nullptr : &scope,
            .etag = record.etag,
            .modified = record.modified};
}

void add_sitemaps(Record& record, const SiteRules& rules) {
    const auto base = parse_url(record.url);
    std::vector<Link> links;
    for (const std::string& sitemap : rules.robots.sitemaps) {
        if (auto url = normalise(sitemap, base ? &*base : nullptr)) {
            links.push_back({std::move(*url), LinkRel::sitemap});
        }
    }
    record.status = rules.status;
    record.fetched = now();
    if (is_transient(rules.status)) {
        return record.give_up(
            Op::keep, because(code::http, fmt::format("the server answered {}", rules.status)));
    }
    record.links = std::move(links);
    record.give_up(Op::remove,
                   because(code::listing, "it is read only for its rules and sitemaps"));
}

}  // namespace

Web& Fetcher::web() {
    if (!web_) {
        web_.emplace(options_.connections, options_.store.deferred_mirror());
        if (serves_run_) {
            web_->cookies().load(options_.store.cookies());
        }
    }
    return *web_;
}

void Fetcher::work(int fd) {
    if (shares_.unfinished() == 0) {
        return web().work(fd);
    }
    if (web_ && web_->unfinished() > 0) {
        web_->work(shares_.signal());
    } else {
        constexpr int a_second = 1000;
        std::array<pollfd, 2> watched{{{shares_.signal(), POLLIN, 0}, {fd, POLLIN, 0}}};
        poll(watched.data(), watched.size(), a_second);
    }
    shares_.pass_on(emit_);
}

void Fetcher::save_cookies() {
    if (web_ && serves_run_ && std::filesystem::exists(options_.store.ledger())) {
        web_->cookies().save(options_.store.cookies());
    }
}

// Even without leave_unread(), an unreadable body beyond MaxDocSize is not downloaded. It would be
// cut, and half a video is of no use to any stage.
void Fetcher::choose_extent(Request& request, const Record& record, const Config& config) const {
    if (is_guide(record.kind)) {
        return;
    }
    request.wants_rest = [&config, always = leaves_unread_, url = record.url,
                          settings = request.settings](const Response& head,
                                                       std::string_view start) {
        const auto size = to_number<size_t>(first_value(head.headers, "content-length"));
        return (!always && size.value_or(0) <= config.max_doc_size) ||
               !stays_unread(url, first_value(head.headers, "content-type"), start, config,
                             *settings);
    };
}

void Fetcher::take(Record record, const Scope& scope) {
    serves_run_ = serves_run_ || !record.ticket.empty();
    start(std::move(record), scope, nullptr);
}

void Fetcher::start(Record record, const Scope& scope, const Job* previous) {
    std::string known_digest = std::move(record.digest);
    auto clearance = clear_for_fetch(record, scope);
    if (!clearance) {
        return emit_(record);
    }
    Verdict& verdict = clearance->verdict;
    const Route& route = clearance->route;
    if (protocol_of(route.url) == Protocol::smb) {
        return shares_.add(std::move(record), std::move(*clearance), scope, leaves_unread_);
    }
    if (protocol_of(route.url) == Protocol::file) {
        fetch_file(record, route, verdict, scope.config(),
                   {options_.store.folder().parent_path(), leaves_unread_, emit_, file_rights_,
                    record.etag, std::move(known_digest)});
    } else if (const auto url = parse_url(route.url); !traits_of(route.url).is_network || !url) {
        record.give_up(Op::keep, because(code::scheme, "it is not a URL that ds can fetch"));
    } else if (url->host.value_or("").empty()) {
        record.give_up(Op::keep,
                       because(code::scheme,
                               fmt::format("it names no server; write {}://host/", url->scheme)));
    } else {
        Request request = previous != nullptr && scope.is_open()
                              ? redirected(previous->request, route.url, scope)
                              : first_request(record, route, verdict, scope);
        request.is_start = record.depth.value_or(0) == 0 && record.kind != PageKind::control;
        request.uses_mirror = record.kind != PageKind::control;
        request.page = record.ticket.empty() ? "" : record.url;
        if (verdict.tags == Tags::no) {
            choose_extent(request, record, scope.config());
        }
        const int64_t redirects = previous == nullptr ? 0 : previous->redirects + 1;
        return check_robots(std::make_shared<Job>(
            Job{std::move(record), scope, std::move(verdict), std::move(request), redirects}));
    }
    emit_(record);
}

void Fetcher::check_robots(const std::shared_ptr<Job>& job) {
    const Request& request = job->request;
    const SourceSettings& settings = *request.settings;
    const bool asked_for = job->record.kind == PageKind::robots;
    if (protocol_of(request.url) != Protocol::web ||
        (!asked_for && (!settings.robots || (job->scope.is_open() && !settings.robots_stated)))) {
        return get(job);
    }
    if (!asked_for && request.uses_mirror) {
        if (auto response = read_mirror(settings.mirror, request.url, request.limit)) {
            return finish(job, std::move(*response));
        }
    }

    web().with_rules(request, job->scope, [this, job, asked_for](const SiteRules& rules) {
        const std::string_view url = job->request.url;
        const std::string_view origin = origin_of(url);
        if (rules.unreachable) {
            finish(job, *rules.unreachable);
        } else if (asked_for) {
            add_sitemaps(job->record, rules);
            emit_(job->record);
        } else if (const RobotsRule* rule = rules.robots.forbidding(url.substr(origin.size()))) {
            job->record.give_up(
                Op::remove,
                because(code::robots, fmt::format("robots.txt forbids it: \"{}\"", rule->text),
                        fmt::format("{}/robots.txt:{}", origin, rule->line)));
            emit_(job->record);
        } else {
            get(job);
        }
    });
}

void Fetcher::get(const std::shared_ptr<Job>& job) {
    const std::string_view via = cut(job->record.via, '#').first;
    const bool listed = protocol_of(via) == Protocol::ftp && via.ends_with('/');
    Get ask = [this, listed](Request request, Done done) {
        if (protocol_of(request.url) == Protocol::ftp) {
            web().ftp().get(std::move(request), !listed, std::move(done));
        } else {
            web().get(std::move(request), std::move(done));
        }
    };
    Done done = [this, job](Response response) { finish(job, std::move(response)); };
    if (job->verdict.tags == Tags::no) {
        ask(job->request, std::move(done));
    } else {
        fetch_tags(std::move(ask), job->request, job->verdict.tags, std::move(done));
    }
}

void Fetcher::finish(const std::shared_ptr<Job>& running, Response response) {
    Job& job = *running;
    // Some sites show a page only to a visitor who comes back with the cookie that they have set.
    if (response.sets_cookie && response.redirect_from(job.request.url) == job.request.url &&
        !std::exchange(job.came_back, true)) {
        return get(running);
    }

    Record record = std::move(job.record);
    if (response.entries) {
        Listing listing(record, emit_);
        for (Link& entry : *response.entries) {
            listing.add(std::move(entry));
        }
        record.fetched = now();
        listing.finish();
        return emit_(record);
    }
    add_response(record, std::move(response), job.scope.config(), *job.request.settings);
    reduce_to_check(record, job.verdict);
    if (!options_.follow_redirects || !record.reason || record.reason->code != code::redirect) {
        return emit_(record);
    }

    const std::string target = record.links->front().url;
    const Verdict next = job.scope.judge(target, record.kind);
    if (!traits_of(target).is_network) {
        record.reason->message += ", which is not on the network";
    } else if (next.method == Method::disallow && next.reason) {
        record.reason->message += " (" + next.reason->text() + ")";
    } else if (job.redirects >= longest_chain) {
        record.give_up(Op::keep, because(code::hops, fmt::format("more than {} redirects in a row",
                                                                 longest_chain)));
    } else {
        record.via = job.redirects == 0 ? record.url : record.via;
        record.url = target;
        record.etag.clear();
        record.metadata.reset();
        record.modified.reset();
        return start(std::move(record), job.scope, &job);
    }
    emit_(record);
}

}  // namespace ds
