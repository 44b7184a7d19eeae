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
};

// `like` is a request to the site, from which the settings are taken. Nothing is ever sent to
// another origin than that of the Login line.
void log_in(const FormLogin& login, const Request& like, Get get,
            std::function<void(LoginResult)> done);

// Whether the answer may be the one that the site gives to a stranger.
bool looks_logged_out(const Response& response, std::string_view url, const LoginResult& login);

}  // namespace ds
