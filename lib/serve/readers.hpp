// Finds out who makes a request. ds keeps no passwords, so the name comes from the web server.
#pragma once

#include "access/reader_identity.hpp"
#include "base/strings.hpp"
#include "base/time.hpp"
#include "serve/exchange.hpp"

namespace ds {

struct ReaderSettings {
    std::string user_header;
    std::string groups_header;
    std::vector<Subnet> trusted;  // the proxies whose headers count
};

// Several threads may use one object at once.
class Readers {
public:
    explicit Readers(ReaderSettings settings) : settings_(std::move(settings)) {}

    // Throws a WebError if the request gives several names.
    std::shared_ptr<const ReaderIdentity> of(const WebRequest& request);

    // Returns the names of the headers on which the reader depends, each after a comma.
    std::string varying_headers() const;

private:
    struct Known {
        std::shared_ptr<const ReaderIdentity> reader;
        Clock::time_point since;
    };

    std::vector<std::string> trusted_values(const WebRequest& request, const std::string& header);

    ReaderSettings settings_;
    std::atomic<bool> has_warned_ = false;
    std::mutex mutex_;
    StringMap<Known> known_;
};

}  // namespace ds
