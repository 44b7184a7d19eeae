// Logs in through a site's form, as a person with a browser would.
#pragma once

#include "source/request.hpp"

namespace ds {

struct LoginResult {
    std::optional<Response> failure;  // the answer for every request that needed the login
    bool was_refused = false;

    // What tells later answers for a stranger from those for a member.
    std::string form_url;
    std::string password_field;
    bool offers_logout = false;
    // Whether the site answered the form with a redirect or a cookie, as most do to accept it.
    bool seems_accepted = false;
};

// `like` is a request to the site, from which the settings are taken. Nothing is ever sent to
// another origin than that of the Login line.
void log_in(const FormLogin& login, const Request& like, Get get,
            std::function<void(LoginResult)> done);

// How much an answer looks like the one that the site gives to a stranger.
enum class LoginDoubt {
    none,
    slight,  // a member may get such an answer too, for example the status 403
    strong,  // the answer asks for a login
};

LoginDoubt doubt_about(const Response& response, std::string_view url, const LoginResult& login);

Response refused_login(const FormLogin& login);

}  // namespace ds
