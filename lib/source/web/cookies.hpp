// The cookies that sites set. Each origin and login has a jar of its own.
#pragma once

#include "source/request.hpp"
#include "source/web/access.hpp"

namespace ds {

class CookieJar {
public:
    // Lines in Netscape's format.
    explicit CookieJar(std::span<const std::string> lines);
    std::vector<std::string> lines() const;

    CURLSH* share() const { return share_.get(); }

    // To be called at once when a response to the request has set a cookie. A crawl follows every
    // link to another language, so only a start page may choose one, and LanguageCookie overrules
    // it.
    void review(const Request& request, std::string_view name);

private:
    Owner<CURLSH, curl::share_cleanup> share_{curl::share_init()};
    std::vector<std::string> languages_;  // the cookies that have chosen the language
};

class CookieJars {
public:
    // Null if the request is to have no cookies. A new jar starts with those of CookieFile.
    CookieJar* jar_for(const Request& request, const Access& access);

    // A run may start several fetchers in turn, and these pass the cookies from one to the next.
    // Only the file's owner can read it.
    void load(const Path& file);
    void save(const Path& file) const;

private:
    StringMap<CookieJar> jars_;
    StringMap<std::vector<std::string>> saved_;  // of the jars that have not been used yet
};

}  // namespace ds
