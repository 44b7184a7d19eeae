#include "search/opensearch/client.hpp"

#include <thread>

#include "base/deadline.hpp"
#include "base/log.hpp"
#include "base/utf8.hpp"
#include "record/record.hpp"

namespace ds {
namespace {

constexpr Clock::duration longest_pause = Seconds(5);
constexpr Seconds connect_timeout{5};
// How often every node is tried before a cluster that does not answer at all counts as down.
constexpr size_t silent_rounds = 3;
constexpr size_t longest_cause = 500;

size_t append_reply(const char* bytes, size_t /*one*/, size_t size, std::string* body) {
    body->append(bytes, size);
    return size;
}

// libcurl calls this at least once a second. Stopping closes the connection, and OpenSearch then
// cancels that connection's searches.
int should_stop(ClusterClient* /*client*/, curl_off_t /*to_receive*/, curl_off_t /*received*/,
                curl_off_t /*to_send*/, curl_off_t /*sent*/) {
    return Deadline::has_passed() ? 1 : 0;
}

}  // namespace

std::string describe_cluster_error(const JsonValue& error) {
    if (!error.is_object()) {
        return error ? error.json() : "";
    }
    const std::vector<JsonValue> roots = error["root_cause"].items();
    JsonValue cause = roots.empty() ? error : roots.front();
    while (cause["caused_by"]) {
        cause = cause["caused_by"];
    }
    return fmt::format("{}: {}", cause["type"].view(),
                       utf8_prefix(cause["reason"].view(), longest_cause));
}

bool BackOff::wait() {
    const Clock::duration pause = std::min(next_, left_);
    std::this_thread::sleep_for(pause);
    left_ -= pause;
    next_ = std::min(2 * next_, longest_pause);
    return pause.count() > 0;
}

ClusterClient::ClusterClient(ClusterAddress address, Clock::duration patience)
    : address_(std::move(address)), patience_(patience) {}

ClusterClient::Handle ClusterClient::take_handle() {
    const std::lock_guard lock(mutex_);
    if (!idle_.empty()) {
        Handle handle = std::move(idle_.back());
        idle_.pop_back();
        return handle;
    }
    Handle handle(curl::easy_init());
    const auto set = [&](CURLoption option, auto value) {
        curl::easy_setopt(handle.get(), option, value);
    };
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_PROXY, "");
    set(CURLOPT_USERAGENT, "ds/" DS_VERSION);
    set(CURLOPT_CONNECTTIMEOUT, long{std::min(connect_timeout, address_.timeout).count()});
    set(CURLOPT_TIMEOUT, long{address_.timeout.count()});
    set(CURLOPT_WRITEFUNCTION, append_reply);
    set(CURLOPT_XFERINFOFUNCTION, should_stop);
    set(CURLOPT_NOPROGRESS, 0L);
    if (!address_.user.empty()) {
        set(CURLOPT_USERNAME, address_.user.c_str());
        set(CURLOPT_PASSWORD, address_.password.c_str());
    }
    if (!address_.ca_file.empty()) {
        set(CURLOPT_CAINFO, address_.ca_file.c_str());
    }
    return handle;
}

ClusterReply ClusterClient::send(const std::string& url, const char* method, std::string_view body,
                                 std::string& trouble) {
    Deadline::check();
    Handle handle = take_handle();
    const auto set = [&](CURLoption option, auto value) {
        curl::easy_setopt(handle.get(), option, value);
    };
    const Owner<curl_slist, curl::slist_free_all> headers(curl::slist_append(
        curl::slist_append(nullptr, "Content-Type: application/json"), "Expect:"));
    std::string text;
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_HTTPHEADER, headers.get());
    set(CURLOPT_WRITEDATA, &text);
    set(CURLOPT_HTTPGET, 1L);
    if (std::string_view(method) != "GET") {
        set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
        set(CURLOPT_POSTFIELDS, body.empty() ? "" : body.data());
    }
    set(CURLOPT_CUSTOMREQUEST, method);

    const CURLcode result = curl::easy_perform(handle.get());
    if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE) {
        fail("{}: {}; for a private certificate authority, add ?ca=FILE to the address",
             address_.name, curl::easy_strerror(result));
    }
    ClusterReply reply{.reader = std::make_unique<JsonReader>()};
    if (result != CURLE_OK) {
        Deadline::check();
        trouble = curl::easy_strerror(result);
        return reply;
    }
    curl::easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &reply.status);
    if (const JsonValue json = reply.reader->read(text); json.is_object()) {
        reply.json = json;
    } else if (reply.is_success()) {
        fail("{} does not answer as OpenSearch does", address_.name);
    }
    trouble =
        fmt::format("status {} {}", reply.status, describe_cluster_error(reply.json["error"]));

    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(handle));
    return reply;
}

ClusterReply ClusterClient::ask(const char* method, std::string_view path, std::string_view body) {
    const std::string target = path.starts_with("//") ? std::string(path.substr(1))
                                                      : fmt::format("/{}{}", address_.index, path);
    const size_t nodes = address_.nodes.size();
    BackOff back_off(patience_);
    std::string why;
    for (size_t silent = 0; silent < silent_rounds;) {
        const size_t first = node_;
        bool answered = false;
        for (size_t i = 0; i < nodes; ++i) {
            const std::string& node = address_.nodes[(first + i) % nodes];
            std::string trouble;
            ClusterReply reply = send(node + target, method, body, trouble);
            // A query that is too large comes back as a failure of the shards.
            if (reply.status != 0 && (!may_pass(reply.status) || contains(trouble, "too_many_"))) {
                node_ = (first + i) % nodes;
                return reply;
            }
            note("{}: {}", node, trouble);
            why = answered && reply.status == 0 ? why : trouble;
            answered = answered || reply.status != 0;
        }
        silent = answered ? 0 : silent + 1;
        if (!back_off.wait()) {
            break;
        }
    }
    outage(trim(why));
}

ClusterReply ClusterClient::require(const char* method, std::string_view path,
                                    std::string_view body) {
    ClusterReply reply = ask(method, path, body);
    if (!reply.is_success()) {
        refused(reply);
    }
    return reply;
}

void ClusterClient::refused(const ClusterReply& reply) const {
    const std::string cause = describe_cluster_error(reply.json["error"]);
    if (reply.status == status::unauthorized) {
        fail("{} {}", address_.name,
             address_.user.empty()
                 ? "needs a login; a store remembers a login only if it is a ${env:} or ${file:} "
                   "reference, so give the configuration with -c"
                 : "does not accept the login");
    }
    if (cause.starts_with("index_not_found")) {
        fail("there is no index {}; the next ds-run or ds-index with this DBAddr fills it",
             address_.name);
    }
    if (cause.starts_with("too_many_")) {
        fail(
            "the query is too large for {}; shorten it, or raise "
            "indices.query.bool.max_clause_count there",
            address_.name);
    }
    fail("{} refused a request: status {} {}", address_.name, reply.status, cause);
}

void ClusterClient::outage(std::string_view why) const {
    throw Error(fmt::format("{} is unavailable ({})", address_.name, why), Exit::incomplete);
}

}  // namespace ds
