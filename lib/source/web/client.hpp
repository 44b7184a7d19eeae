// Runs many transfers at once, on connections that are kept alive. Does not follow redirects.
#pragma once

#include <map>
#include <memory>

#include "source/news/client.hpp"
#include "source/web/cookies.hpp"
#include "source/web/transfer.hpp"

namespace ds {

class Client {
public:
    Client();
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    // `done` is called from a later poll().
    void start(Request request, Done done);
    size_t active() const { return transfers_.size() + news_.active(); }

    CookieJars& cookies() { return cookies_; }

    const Access& access_for(const SourceSettings& settings) {
        return access_.try_emplace(&settings, settings).first->second;
    }

    // Works until a transfer ends, `fd` (if not negative) is readable, or the time is up.
    void poll(int fd, std::chrono::milliseconds longest);

private:
    void add(std::unique_ptr<Transfer> transfer);
    bool tries_other_tls(Transfer& transfer, CURLcode result);
    bool finish_transfers();

    std::map<const SourceSettings*, Access> access_;
    CookieJars cookies_;
    size_t bytes_in_memory_ = 0;
    Owner<CURLM, curl::multi_cleanup> multi_;
    std::map<CURL*, std::unique_ptr<Transfer>> transfers_;
    StringSet explicit_tls_;                             // the origins that use AUTH TLS
    std::multimap<std::string, SecureLine> idle_lines_;  // by origin
    NewsClient news_;
};

}  // namespace ds
