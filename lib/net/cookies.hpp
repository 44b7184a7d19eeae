// The cookies that sites set. Each origin and login has a jar of its own.
#pragma once

#include "net/access.hpp"
#include "net/request.hpp"

namespace ds {

class CookieJars {
public:
    // Null if the request is to have no cookies. A new jar starts with those of CookieFile.
    CURLSH* jar_for(const Request& request, const Access& access);

    // The operator's LanguageCookie must be the only cookie of its name.
    static void remove(CURLSH* jar, std::string_view name);

    // A run may start several fetchers in turn, and these pass the cookies from one to the next.
    // Only the file's owner can read it.
    void load(const Path& file);
    void save(const Path& file) const;

private:
    struct Jar {
        Owner<CURLSH, curl::share_cleanup> share;
        std::vector<std::string> saved;  // until the jar is first used
    };

    StringMap<Jar> jars_;
};

}  // namespace ds
