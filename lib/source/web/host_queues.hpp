// Sends requests at the pace that each host can bear, and tries them again when that may help.
// Every host has its own queue, so a slow one holds up no other.
#pragma once

#include <deque>
#include <list>

#include "source/web/client.hpp"

namespace ds {

class HostQueues {
public:
    using Pause = std::chrono::milliseconds;

    explicit HostQueues(size_t connections) : connections_(connections) {}

    // `done` is called from a later work().
    void add(Request request, Done done);
    // Sets the pause between two requests that the host's robots.txt asks for.
    void set_delay(std::string_view origin, Pause delay);

    CookieJars& cookies() { return client_.cookies(); }
    const Access& access_for(const SourceSettings& settings) {
        return client_.access_for(settings);
    }

    size_t unfinished() const { return unfinished_; }

    // Returns after some progress, when `fd` (if not negative) is readable, or within a second.
    void work(int fd);

private:
    struct Job {
        Request request;
        Done done;
        size_t tries = 0;
        bool had_company = false;  // other requests to its host were running when it started
    };

    struct Host {
        std::deque<Job> waiting;
        bool is_busy = false;  // the host is in busy_
        size_t active = 0;
        // The limit on `active`. It falls when the server refuses a connection, and rises again
        // after many successes.
        size_t most_active = SIZE_MAX;
        size_t successes = 0;
        Pause delay{0};
        Pause back_off{0};  // grows with each 429 and shrinks with each success
        Clock::time_point ready_at;
        size_t errors = 0;  // in a row
        // Until `shunned_until`, requests to this host fail at once with the response `excuse`.
        Clock::time_point shunned_until;
        Response excuse;
    };

    void enqueue(Job job);
    void serve(Host& host);
    void on_response(Host& host, Job job, Response response);
    static bool was_crowded_out(Host& host, const Job& job, const Response& response);
    static void adapt(Host& host, const Job& job, const Response& response);
    void finish(const Job& job, Response response);

    size_t connections_;
    size_t unfinished_ = 0;
    StringMap<Host> hosts_;
    std::list<Host*> busy_;  // the hosts with waiting jobs, least recently served first
    std::multimap<Clock::time_point, Job> retries_;
    Client client_;
};

}  // namespace ds
