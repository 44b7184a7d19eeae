#include "source/web/host_queues.hpp"

#include "base/log.hpp"

namespace ds {
namespace {

using namespace std::chrono_literals;
using Pause = HostQueues::Pause;

constexpr Pause first_retry_pause = 250ms;
constexpr Pause first_back_off = 500ms;
constexpr Pause longest_poll = 1s;
constexpr size_t successes_to_grow = 100;
constexpr auto shunning_time = 5min;

bool asks_for_patience(const Response& response) {
    return response.status == status::too_many_requests ||
           (response.status == status::unavailable && response.retry_after(now()));
}

// Returns true if a quick retry may succeed. A timeout is not retried, because it has already used
// up its time, and neither is a bad certificate, which will stay bad.
bool may_pass_soon(const Response& response) {
    if (response.failure) {
        return response.failure->code == code::network;
    }
    constexpr std::array<int64_t, 6> passing{408, 429, 500, 502, 503, 504};
    return std::ranges::count(passing, response.status) > 0;
}

}  // namespace

void HostQueues::add(Request request, Done done) {
    ++unfinished_;
    enqueue({std::move(request), std::move(done)});
}

void HostQueues::set_delay(std::string_view origin, Pause delay) {
    Host& host = hosts_[std::string(origin)];
    host.delay = delay;
    host.ready_at = std::max(host.ready_at, Clock::now() + delay);
}

void HostQueues::enqueue(Job job) {
    Host& host = hosts_[std::string(origin_of(job.request.url))];
    if (!std::exchange(host.is_busy, true)) {
        busy_.push_back(&host);
    }
    host.waiting.insert(job.tries > 0 ? host.waiting.begin() : host.waiting.end(), std::move(job));
}

void HostQueues::finish(const Job& job, Response response) {
    --unfinished_;
    job.done(std::move(response));
}

// Starts at most one transfer, so that hosts take turns.
void HostQueues::serve(Host& host) {
    while (!host.waiting.empty()) {
        const SourceSettings& settings = *host.waiting.front().request.settings;
        const auto time = Clock::now();
        const auto wait = std::chrono::ceil<Seconds>(std::max(host.ready_at, time) - time);
        const bool shunned = time < host.shunned_until;
        const bool too_long = wait > settings.max_wait && wait > settings.crawl_delay + 1s;
        const bool paced = settings.crawl_delay + host.delay + host.back_off > 0ms;
        if (!shunned && !too_long &&
            (wait > 0s ||
             host.active >= (paced ? 1 : std::min(settings.host_connections, host.most_active)))) {
            return;
        }

        Job job = std::move(host.waiting.front());
        host.waiting.pop_front();
        if (shunned) {
            finish(job, host.excuse);
        } else if (too_long) {
            finish(job, {.status = status::too_many_requests,
                         .failure = because(
                             code::http, fmt::format("the server asks for a pause of {} s, which "
                                                     "is longer than MaxWait",
                                                     wait.count()))});
        } else {
            job.had_company = host.active++ > 0;
            Request request = job.request;
            client_.start(std::move(request),
                          [this, &host, job = std::move(job)](Response response) mutable {
                              on_response(host, std::move(job), std::move(response));
                          });
            return;
        }
    }
}

// Servers limit the number of connections from one address. Returns true if the request seems to
// have been refused for that reason. Such a request is queued again and does not count as failed.
bool HostQueues::was_crowded_out(Host& host, const Job& job, const Response& response) {
    const bool turned_away = response.status == status::unavailable && may_pass_soon(response) &&
                             !asks_for_patience(response);
    if (turned_away && (job.had_company || host.active > 0) && job.request.settings->retries > 0) {
        host.most_active = std::max<size_t>(std::min(host.most_active, host.active), 1);
        host.successes = 0;
        return true;
    }
    if (!turned_away && host.most_active != SIZE_MAX && ++host.successes % successes_to_grow == 0) {
        ++host.most_active;
    }
    return false;
}

void HostQueues::adapt(Host& host, const Job& job, const Response& response) {
    const SourceSettings& settings = *job.request.settings;
    Pause pause{0};
    if (asks_for_patience(response)) {
        // Double the back-off only once for a group of requests that were sent together.
        const Pause longer =
            std::max(host.active == 0 ? 2 * host.back_off : host.back_off, first_back_off);
        host.back_off = std::min<Pause>(longer, settings.max_wait);
        pause = response.retry_after(now()).value_or(0s);
    } else {
        host.back_off = host.back_off * 3 / 4;
    }
    pause = std::max({pause, host.back_off, host.delay, settings.crawl_delay});
    host.ready_at = std::max(host.ready_at, Clock::now() + pause);

    const bool in_trouble =
        response.failure ? response.failure->code != code::address : asks_for_patience(response);
    if (!in_trouble) {
        host.errors = 0;
    } else if ((job.tries == 1 && ++host.errors == settings.max_net_errors) ||
               (host.back_off == settings.max_wait && host.back_off > first_back_off)) {
        const std::string last = response.failure ? response.failure->message
                                                  : fmt::format("status {}", response.status);
        host.excuse = {
            .status = response.status,
            .failure = because(code::network, "not tried, since its host keeps failing: " + last)};
        host.shunned_until = Clock::now() + shunning_time;
        host.errors = 0;
    }
}

void HostQueues::on_response(Host& host, Job job, Response response) {
    --host.active;
    if (was_crowded_out(host, job, response)) {
        note("{}: the server refused the request; trying again with fewer connections",
             job.request.url);
        return enqueue(std::move(job));
    }
    ++job.tries;
    adapt(host, job, response);

    const SourceSettings& settings = *job.request.settings;
    if (!may_pass_soon(response) || job.request.form || job.tries > settings.retries ||
        host.ready_at - Clock::now() > settings.max_wait + settings.crawl_delay) {
        return finish(job, std::move(response));
    }
    note("{}: status {}; trying again", job.request.url, response.status);
    const Pause pause =
        std::min<Pause>(first_retry_pause * (1 << (job.tries - 1)), settings.max_wait);
    retries_.emplace(Clock::now() + pause, std::move(job));
}

void HostQueues::work(int fd) {
    const size_t before = unfinished_;
    while (!retries_.empty() && retries_.begin()->first <= Clock::now()) {
        enqueue(std::move(retries_.extract(retries_.begin()).mapped()));
    }

    const auto time = Clock::now();
    auto wake = retries_.empty() ? time + longest_poll : retries_.begin()->first;
    for (size_t idle = 0; idle < busy_.size() && client_.active() < connections_;) {
        Host& host = *busy_.front();
        const size_t active = client_.active();
        serve(host);
        idle = client_.active() == active && !host.waiting.empty() ? idle + 1 : 0;
        if (host.waiting.empty()) {
            host.is_busy = false;
            busy_.pop_front();
        } else {
            wake = host.ready_at > time ? std::min(wake, host.ready_at) : wake;
            busy_.splice(busy_.end(), busy_, busy_.begin());
        }
    }

    const Pause wait = std::clamp(std::chrono::ceil<Pause>(wake - Clock::now()), 0ms, longest_poll);
    client_.poll(fd, unfinished_ == before ? wait : 0ms);
}

}  // namespace ds
