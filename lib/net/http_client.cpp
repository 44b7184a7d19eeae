#include "net/http_client.hpp"

#include <netinet/in.h>

#include "base/bytes.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr long receive_buffer = 256L << 10;
constexpr long kept_connections = 512;
constexpr size_t most_header_bytes = size_t{1} << 20;
constexpr size_t most_reserved = size_t{16} << 20;

bool is_tls_error(CURLcode result) {
    return result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CERTPROBLEM ||
           result == CURLE_SSL_CACERT_BADFILE;
}

// IPv4 and IPv6 have the port in the same place.
uint16_t port_of(const sockaddr& address) {
    return ntohs(load<sockaddr_in>(reinterpret_cast<const char*>(&address)).sin_port);
}

}  // namespace

struct HttpClient::Transfer {
    Request request;
    Done done;
    const Access& access;
    Response response;
    size_t header_bytes = 0;
    std::optional<Address> refused;
    std::array<char, CURL_ERROR_SIZE> error{};
    Owner<curl_slist, curl::slist_free_all> headers;
    Owner<CURL, curl::easy_cleanup> handle{curl::easy_init()};

    template <class Value>
    void set(CURLoption option, Value value) {
        curl::easy_setopt(handle.get(), option, value);
    }

    void add_header(const std::string& line) {
        headers.reset(curl::slist_append(headers.release(), line.c_str()));
    }

    void configure();
    void add_request_headers();
    void check_behind_proxy();
    void explain(CURLcode result);

    static size_t on_header(const char* bytes, size_t /*one*/, size_t size, Transfer* self);
    static size_t on_body(const char* bytes, size_t /*one*/, size_t size, Transfer* self);
    static curl_socket_t on_socket(Transfer* self, curlsocktype /*purpose*/, curl_sockaddr* target);
};

size_t HttpClient::Transfer::on_header(const char* bytes, size_t /*one*/, size_t size,
                                       Transfer* self) {
    self->header_bytes += size;
    self->response.add_header_line({bytes, size});
    return self->header_bytes > most_header_bytes ? 0 : size;
}

// This is the only cap that holds for chunked and compressed bodies too.
size_t HttpClient::Transfer::on_body(const char* bytes, size_t /*one*/, size_t size,
                                     Transfer* self) {
    Response& response = self->response;
    if (response.body.empty()) {
        const auto announced = to_number<size_t>(first_value(response.headers, "content-length"));
        response.body.reserve(
            std::min({announced.value_or(0), self->request.limit, most_reserved}));
    }
    const size_t taken = std::min(size, self->request.limit - response.body.size());
    response.body.append(bytes, taken);
    response.truncated = taken < size;
    return taken;
}

// The address is checked here, where no later answer from DNS can change it.
curl_socket_t HttpClient::Transfer::on_socket(Transfer* self, curlsocktype /*purpose*/,
                                              curl_sockaddr* target) {
    const auto address = address_of(target->addr);
    const bool to_proxy = std::ranges::count(self->access.proxy_ports(), port_of(target->addr)) > 0;
    if (address && !to_proxy && !self->request.guard->may_connect(*address)) {
        self->refused = address;
    }
    if (!address || self->refused) {
        return CURL_SOCKET_BAD;
    }
    return socket(target->family, target->socktype | SOCK_CLOEXEC, target->protocol);
}

// A proxy makes the connection itself, so all that can be done is to look the host up first.
void HttpClient::Transfer::check_behind_proxy() {
    const auto url = parse_url(request.url);
    for (const Address& address : resolve_host(url ? url->host.value_or("") : "")) {
        if (!request.guard->may_connect(address)) {
            refused = address;
            set(CURLOPT_FRESH_CONNECT, 1L);
        }
    }
}

void HttpClient::Transfer::add_request_headers() {
    if (request.with_credentials) {
        access.apply_credentials(handle.get());
        for (const std::string& header : access.headers()) {
            add_header(header);
        }
    }
    if (!request.etag.empty() && printable(request.etag) == request.etag) {
        add_header("If-None-Match: " + request.etag);
    } else if (request.modified) {
        add_header("If-Modified-Since: " + format_http_date(*request.modified));
    }
    set(CURLOPT_HTTPHEADER, headers.get());
}

void HttpClient::Transfer::configure() {
    const SourceSettings& settings = *request.settings;
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_NOBODY, request.head ? 1L : 0L);
    set(CURLOPT_USERAGENT, settings.user_agent.c_str());
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_PIPEWAIT, request.url.starts_with("https:") ? 1L : 0L);
    set(CURLOPT_BUFFERSIZE, receive_buffer);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(CURLOPT_ERRORBUFFER, error.data());

    set(CURLOPT_TIMEOUT, long{settings.doc_timeout.count()});
    set(CURLOPT_CONNECTTIMEOUT, long{settings.read_timeout.count()});
    set(CURLOPT_LOW_SPEED_TIME, long{settings.read_timeout.count()});
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);

    set(CURLOPT_HEADERFUNCTION, on_header);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_WRITEDATA, this);
    if (request.guard != nullptr) {
        set(CURLOPT_OPENSOCKETFUNCTION, on_socket);
        set(CURLOPT_OPENSOCKETDATA, this);
        if (!access.proxy_ports().empty()) {
            check_behind_proxy();
        }
    }
    access.apply_transport(handle.get());
    add_request_headers();
}

void HttpClient::Transfer::explain(CURLcode result) {
    const std::string message = error.front() != '\0' ? error.data() : curl::easy_strerror(result);
    response = {.status = status::unavailable};
    if (refused) {
        response.status = status::forbidden;
        response.failure =
            because(code::address, fmt::format("its host has the internal address {}, and was only "
                                               "discovered; name the host or allow it with Subnet",
                                               refused->text()));
    } else if (result == CURLE_OPERATION_TIMEDOUT) {
        response.status = status::timed_out;
        response.failure = because(code::timeout, "timed out: " + message);
    } else if (is_tls_error(result)) {
        const bool unknown_issuer = result == CURLE_PEER_FAILED_VERIFICATION;
        response.failure = because(
            code::tls, message + (unknown_issuer ? " (CAFile names a private authority)" : ""));
    } else {
        response.failure = because(code::network, message);
    }
}

HttpClient::HttpClient() : multi_(curl::multi_init()) {
    if (!multi_) {
        fail("cannot start libcurl");
    }
    curl::multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, kept_connections);
}

HttpClient::~HttpClient() {
    for (const auto& [handle, transfer] : transfers_) {
        curl::multi_remove_handle(multi_.get(), handle);
    }
}

void HttpClient::start(Request request, Done done) {
    const Access& access = access_.try_emplace(request.settings, *request.settings).first->second;
    std::unique_ptr<Transfer> transfer(new Transfer{std::move(request), std::move(done), access});
    transfer->configure();
    CURL* handle = transfer->handle.get();
    if (const CURLMcode result = curl::multi_add_handle(multi_.get(), handle); result != CURLM_OK) {
        fail("cannot start a transfer: {}", curl::multi_strerror(result));
    }
    transfers_.emplace(handle, std::move(transfer));
}

bool HttpClient::finish_transfers() {
    int count = 0;
    if (const CURLMcode result = curl::multi_perform(multi_.get(), &count); result != CURLM_OK) {
        fail("libcurl failed: {}", curl::multi_strerror(result));
    }
    bool any = false;
    while (const CURLMsg* message = curl::multi_info_read(multi_.get(), &count)) {
        const CURLcode result = message->data.result;
        const auto transfer = std::move(transfers_.extract(message->easy_handle).mapped());
        curl::multi_remove_handle(multi_.get(), transfer->handle.get());
        if (result != CURLE_OK && !transfer->response.truncated) {
            transfer->explain(result);
        }
        transfer->done(std::move(transfer->response));
        any = true;
    }
    return any;
}

void HttpClient::poll(int fd, std::chrono::milliseconds longest) {
    if (finish_transfers()) {
        return;
    }
    curl_waitfd input{fd, CURL_WAIT_POLLIN, 0};
    curl::multi_poll(multi_.get(), &input, fd < 0 ? 0 : 1, static_cast<int>(longest.count()),
                     nullptr);
}

}  // namespace ds
