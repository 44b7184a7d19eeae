// Keeps the cookies that sites set. Each pair of origin and login has its own jar.
#pragma once

#include "source/request.hpp"
#include "source/web/access.hpp"

namespace ds {

class CookieJar {
public:
    // `lines` are cookies in Netscape's format.
    explicit CookieJar(std::span<const std::string> lines);
    std::vector<std::string> lines() const;

    void replace(std::span<const std::string> lines) const;
    CURLSH* share() const { return share_.get(); }

    // Must be called as soon as a response has set a cookie. Undoes a change of language, unless a
    // start page made it, because a crawl follows every link to another language. LanguageCookie
    // overrides even a start page.
    void review(const Request& request, std::string_view name);

private:
    Owner<CURLSH, curl::share_cleanup> share_{curl::share_init()};
    std::vector<std::string> languages_;  // the cookies that have chosen the language
};

class CookieJars {
public:
    // Returns null if the request must have no cookies. A new jar starts with the cookies of
    // CookieFile.
    CookieJar* jar_for(const Request& request, const Access& access);

    // Returns the name of the jar for the request's origin and login.
    static std::string key_for(const Request& request, const Access& access);

    // Makes the jar as it was before the first request.
    void reset(const Request& request, const Access& access);

    // A refused password is remembered along with the cookies, so that a run tries it only once.
    void note_refusal(const std::string& key) { saved_["refused " + key] = {"yes"}; }
    bool was_refused(const std::string& key) const { return saved_.contains("refused " + key); }

    // A run may start several fetchers in turn. load() and save() pass the cookies from one to the
    // next, in a file that only its owner can read.
    void load(const Path& file);
    void save(const Path& file) const;

private:
    StringMap<CookieJar> jars_;
    StringMap<std::vector<std::string>> saved_;  // loaded jars that are not yet in use
};

}  // namespace ds
