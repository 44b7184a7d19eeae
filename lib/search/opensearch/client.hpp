// Sends requests to an OpenSearch cluster. A request goes to the next node if one fails, and is
// repeated if the cluster is busy, so every request must be safe to send twice.
#pragma once

#include <atomic>
#include <mutex>

#include "base/curl.hpp"
#include "base/owner.hpp"
#include "record/json_value.hpp"
#include "search/opensearch/address.hpp"

namespace ds {

struct ClusterReply {
    long status = 0;
    std::unique_ptr<JsonReader> reader;
    JsonValue json;

    bool is_success() const { return status / 100 == 2; }
};

// Returns the innermost cause in an "error" member.
std::string describe_cluster_error(const JsonValue& error);

// Whether this status is temporary, so that a retry may succeed.
constexpr bool may_pass(int64_t status) {
    return status == 408 || status == 429 || (status >= 500 && status != 501);
}

// Pauses that grow, within a limit on their sum.
class BackOff {
public:
    explicit BackOff(Clock::duration patience) : left_(patience) {}

    // Sleeps for the next pause. Returns false if the time is used up.
    bool wait();

private:
    Clock::duration left_;
    Clock::duration next_ = std::chrono::milliseconds(100);
};

// Threads may share it.
class ClusterClient {
public:
    // `patience` is how long to wait for a cluster that answers, but is busy or lacks a shard.
    ClusterClient(ClusterAddress address, Clock::duration patience);

    const ClusterAddress& address() const { return address_; }

    // Returns the first answer that a retry would not change, even an error. An outage throws an
    // Error with exit status 75. `path` is appended to the index's name, unless it starts with two
    // slashes.
    ClusterReply ask(const char* method, std::string_view path, std::string_view body = {});
    // Like ask(), but throws unless the request succeeded.
    ClusterReply require(const char* method, std::string_view path, std::string_view body = {});

    [[noreturn]] void refused(const ClusterReply& reply) const;
    [[noreturn]] void outage(std::string_view why) const;

private:
    using Handle = Owner<CURL, curl::easy_cleanup>;

    Handle take_handle();
    // A status of 0 means no answer, and then `trouble` says why.
    ClusterReply send(const std::string& url, const char* method, std::string_view body,
                      std::string& trouble);

    ClusterAddress address_;
    Clock::duration patience_;
    std::atomic<size_t> node_ = 0;  // the node that answered last
    std::mutex mutex_;
    std::vector<Handle> idle_;
};

}  // namespace ds
