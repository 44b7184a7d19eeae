#include "source/web/sessions.hpp"

#include "base/log.hpp"

namespace ds {
namespace {

constexpr size_t most_repeats = 8;
constexpr size_t most_doublings = 8;

Response earlier_refusal(std::string_view url) {
    return {
        .status = status::unauthorized,
        .failure = because(code::login, fmt::format("the login at {} failed: the site refused it; "
                                                    "check the user's name and the password",
                                                    origin_of(url)))};
}

}  // namespace

void Sessions::get(Request request, Done done) {
    const Credentials& credentials = request.settings->credentials;
    const FormLogin* form = credentials.form_for(request.url);
    if (!request.with_credentials || protocol_of(request.url) != Protocol::web ||
        (form == nullptr && (!credentials.login || credentials.scheme != AuthScheme::ntlm))) {
        return queues_.add(std::move(request), std::move(done));
    }

    const std::string key = CookieJars::key_for(request, queues_.access_for(*request.settings));
    const auto [place, is_new] = sessions_.try_emplace(
        key, Session{key, form, form != nullptr ? State::out : State::trying});
    Session& session = place->second;
    if (is_new && queues_.cookies().was_refused(key)) {
        give_up(session, earlier_refusal(request.url), true);
    }
    session.jobs.push_back({std::move(request), std::move(done)});
    ++waiting_;
    advance(session);
}

// Only a few requests are handed on at a time. An answer for a stranger may set a new cookie, so
// all of them must be back before ds logs in again.
void Sessions::advance(Session& session) {
    while (!session.jobs.empty()) {
        if (session.state == State::out && session.under_way == 0) {
            return start_login(session);
        }
        const size_t room = session.state == State::in
                                ? session.jobs.front().request.settings->host_connections
                            : session.state == State::trying ? 1
                                                             : 0;
        if (session.state != State::failed && session.under_way >= room) {
            return;
        }

        Job job = std::move(session.jobs.front());
        session.jobs.pop_front();
        --waiting_;
        if (session.state == State::failed) {
            job.done(*session.login.failure);
            continue;
        }
        ++session.under_way;
        Request request = job.request;
        queues_.add(std::move(request),
                    [this, &session, job = std::move(job)](Response response) mutable {
                        --session.under_way;
                        take(session, std::move(job), std::move(response));
                        advance(session);
                    });
    }
}

void Sessions::start_login(Session& session) {
    note("logging in at {}", session.form->url);
    session.state = State::joining;
    const Request& like = session.jobs.front().request;
    queues_.cookies().reset(like, queues_.access_for(*like.settings));
    log_in(
        *session.form, like,
        [this](Request request, Done done) { queues_.add(std::move(request), std::move(done)); },
        [this, &session](LoginResult result) {
            session.login = std::move(result);
            session.state = State::trying;
            if (session.login.failure) {
                give_up(session, *session.login.failure, session.login.was_refused);
            }
            advance(session);
        });
}

void Sessions::give_up(Session& session, Response failure, bool was_refused) {
    session.state = State::failed;
    session.login.failure = std::move(failure);
    if (was_refused) {
        queues_.cookies().note_refusal(session.key);
    }
}

void Sessions::take(Session& session, Job job, Response response) {
    const bool was_alone = session.state == State::trying;
    if (session.form == nullptr) {
        // robots.txt is often open to all, and then proves nothing about the password.
        if (was_alone && response.status == status::unauthorized) {
            give_up(session, response = earlier_refusal(job.request.url), true);
        } else if (!job.request.url.ends_with("/robots.txt") && !response.failure) {
            session.state = State::in;
        }
        return job.done(std::move(response));
    }

    const LoginDoubt doubt = doubt_about(response, job.request.url, session.login);
    const bool is_doubtful = doubt != LoginDoubt::none;
    session.is_proven =
        session.is_proven || session.login.offers_logout ||
        (session.login.seems_accepted && !is_doubtful && !job.request.url.ends_with("/robots.txt"));
    if (doubt == LoginDoubt::strong && !session.is_proven) {
        give_up(session, response = refused_login(*session.form), true);
    } else if (session.state == State::failed) {
        response = *session.login.failure;
    } else if (was_alone) {
        session.state = State::in;
        session.futile_logins = is_doubtful && job.repeats > 0 ? session.futile_logins + 1 : 0;
        session.patience = (size_t{1} << std::min(session.futile_logins, most_doublings)) - 1;
    } else if (is_doubtful && session.state == State::in && session.patience > 0) {
        --session.patience;
    } else if (is_doubtful && job.repeats++ < most_repeats) {
        session.state = State::out;
        session.jobs.push_front(std::move(job));
        ++waiting_;
        return;
    }
    job.done(std::move(response));
}

}  // namespace ds
