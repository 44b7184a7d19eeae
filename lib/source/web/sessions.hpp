// Keeps ds logged in at the sites that have a Login line, and tries a password only once.
#pragma once

#include "source/web/form_login.hpp"
#include "source/web/host_queues.hpp"

namespace ds {

class Sessions {
public:
    explicit Sessions(HostQueues& queues) : queues_(queues) {}

    // Sends the request, after a login if it needs one. If the session has expired, logs in again
    // and repeats the request.
    void get(Request request, Done done);

    // The number of requests that wait here, and not in the queues.
    size_t waiting() const { return waiting_; }

private:
    struct Job {
        Request request;
        Done done;
        size_t repeats = 0;
    };

    enum class State {
        out,      // a login is due as soon as no request is under way
        joining,  // the login is under way
        trying,   // one request goes alone, to show whether the login has helped
        in,
        failed,
    };

    struct Session {
        std::string key;
        const FormLogin* form = nullptr;  // null for NTLM, where each connection logs in by itself
        State state = State::out;
        LoginResult login;
        std::deque<Job> jobs;
        size_t under_way = 0;
        // Whether a login has been seen to work. Until then the password is not sent again.
        bool is_proven = false;

        // A site may refuse pages to a member too. After each login that did not help, twice as
        // many doubtful answers are taken as they come.
        size_t patience = 0;
        size_t futile_logins = 0;
    };

    void advance(Session& session);
    void start_login(Session& session);
    void take(Session& session, Job job, Response response);
    void give_up(Session& session, Response failure, bool was_refused);

    HostQueues& queues_;
    StringMap<Session> sessions_;
    size_t waiting_ = 0;
};

}  // namespace ds
