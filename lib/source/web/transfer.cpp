#include "source/web/transfer.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include "base/bytes.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr long receive_buffer = 256L << 10;
constexpr size_t most_narrowly_read = size_t{16} << 10;
constexpr size_t most_header_bytes = size_t{1} << 20;

bool is_tls_error(CURLcode result) {
    return result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CERTPROBLEM ||
           result == CURLE_SSL_CACERT_BADFILE || result == CURLE_USE_SSL_FAILED;
}

// Apache adds a suffix to the ETag of a body that it compresses, but then recognises only the ETag
// without the suffix. So both are sent.
std::string etags_for(const std::string& etag) {
    for (const std::string_view mark : {"-gzip\"", "-br\"", "-zstd\""}) {
        if (etag.ends_with(mark)) {
            return fmt::format("{}, {}\"", etag, etag.substr(0, etag.size() - mark.size()));
        }
    }
    return etag;
}

// IPv4 and IPv6 have the port in the same place.
uint16_t port_of(const sockaddr& address) {
    return ntohs(load<sockaddr_in>(reinterpret_cast<const char*>(&address)).sin_port);
}

}  // namespace

size_t Transfer::on_header(const char* bytes, size_t /*one*/, size_t size, Transfer* self) {
    self->header_bytes += size;
    if (protocol_of(self->request.url) == Protocol::ftp) {
        self->replies.add({bytes, size});
    } else {
        self->take_http_header({bytes, size});
    }
    return self->header_bytes > most_header_bytes ? 0 : size;
}

size_t Transfer::on_body(const char* bytes, size_t /*one*/, size_t size, Transfer* self) {
    if (!self->download) {
        self->download.emplace(self->request, self->response, *self->bytes_in_memory);
    }
    self->body_refused = !self->download->take({bytes, size});
    return self->body_refused ? 0 : size;
}

void Transfer::take_http_header(std::string_view text) {
    if (text.starts_with("HTTP/")) {
        headers_ended = false;
        framed = !text.starts_with("HTTP/1");
    }
    response.add_header_line(text);
    if (jar != nullptr && starts_with_nocase(text, "set-cookie:")) {
        jar->review(request, trim(cut(cut(text, ':').second, '=').first));
    }
    headers_ended =
        headers_ended || (is_one_of(text, {"\r\n", "\n"}) && response.status >= status::ok);
}

// The address is checked here, where no later answer from DNS can change it.
curl_socket_t Transfer::on_socket(Transfer* self, curlsocktype /*purpose*/, curl_sockaddr* target) {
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
void Transfer::check_behind_proxy() {
    const auto url = parse_url(request.url);
    for (const Address& address : resolve_host(url ? url->host.value_or("") : "")) {
        if (!request.guard->may_connect(address)) {
            refused = address;
            set(CURLOPT_FRESH_CONNECT, 1L);
        }
    }
}

// Slows the socket down for a short range. An FTP server sends until it is cut off, as fast as the
// buffers at both ends fill.
int Transfer::narrow_socket(Transfer* /*self*/, curl_socket_t socket, curlsocktype /*purpose*/) {
    constexpr int window = 1024;
    constexpr int segment = 256;
    setsockopt(socket, SOL_SOCKET, SO_RCVBUF, &window, sizeof window);
    setsockopt(socket, IPPROTO_TCP, TCP_MAXSEG, &segment, sizeof segment);
    return CURL_SOCKOPT_OK;
}

void Transfer::configure_ftp() {
    const std::string url =
        explicit_tls ? "ftp" + request.url.substr(request.url.find(':')) : request.url;
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "ftp,ftps");
    set(CURLOPT_USE_SSL, long{explicit_tls ? CURLUSESSL_ALL : CURLUSESSL_NONE});
    set(CURLOPT_HTTPPROXYTUNNEL, 1L);
    set(CURLOPT_FTP_FILEMETHOD, long{CURLFTPMETHOD_SINGLECWD});
    set(CURLOPT_SERVER_RESPONSE_TIMEOUT, long{request.settings->read_timeout.count()});
    set(CURLOPT_FILETIME, 1L);
    if (request.list_command != ListCommand::plain) {
        set(CURLOPT_CUSTOMREQUEST,
            request.list_command == ListCommand::machine ? "MLSD" : "LIST -lR");
    }
    if (request.range && request.range->end - request.range->begin <= most_narrowly_read) {
        set(CURLOPT_SOCKOPTFUNCTION, narrow_socket);
    }
    if (request.with_credentials) {
        access.apply_credentials(handle.get());
    }
    if (scheme_of(request.url) == Scheme::ftps) {
        if (!line) {
            line.reset(curl::share_init());
            curl::share_setopt(line.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
            curl::share_setopt(line.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
        }
        set(CURLOPT_SHARE, line.get());
    }
}

// The scheme is telnet only because libcurl then connects without any greeting of its own.
void Transfer::configure_news() {
    constexpr uint16_t nntp_port = 119;
    const Url url = parse_url(request.url).value_or(Url());
    set(CURLOPT_URL,
        fmt::format("telnet://{}:{}", url.host.value_or(""), url.port.value_or(nntp_port)).c_str());
    set(CURLOPT_PROTOCOLS_STR, "telnet");
    set(CURLOPT_HTTPPROXYTUNNEL, 1L);
    set(CURLOPT_CONNECT_ONLY, 1L);
}

void Transfer::configure_http() {
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_PIPEWAIT, request.url.starts_with("https:") ? 1L : 0L);
    // A range would count compressed bytes.
    set(CURLOPT_ACCEPT_ENCODING, request.range ? nullptr : accepted_codings.data());
    set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    if (jar != nullptr) {
        set(CURLOPT_SHARE, jar->share());
        // Turn on the cookie engine. Sharing a jar is not enough to send its cookies.
        set(CURLOPT_COOKIEFILE, "");
    }
    if (request.with_credentials) {
        access.apply_credentials(handle.get());
        for (const std::string& header : access.headers()) {
            add_header(header);
        }
    }
    if (request.form) {
        set(CURLOPT_POSTFIELDS, request.form->body.c_str());
        set(CURLOPT_REFERER, request.form->page.c_str());
        add_header(fmt::format("Origin: {}", origin_of(request.url)));
    }
    if (!request.etag.empty() && printable(request.etag) == request.etag) {
        add_header("If-None-Match: " + etags_for(request.etag));
    } else if (request.modified) {
        add_header("If-Modified-Since: " + format_http_date(*request.modified));
    }
    set(CURLOPT_HTTPHEADER, headers.get());
}

void Transfer::configure() {
    const SourceSettings& settings = *request.settings;
    if (request.spool >= 0) {
        if (ftruncate(request.spool, 0) != 0 || lseek(request.spool, 0, SEEK_SET) != 0) {
            fail_errno("cannot empty a temporary file");
        }
        // A part of a spooled file is of no use, so give up at once if its announced size is too
        // large.
        set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(request.limit));
    }
    if (const auto& range = request.range) {
        set(CURLOPT_RANGE, fmt::format("{}-{}", range->begin, range->end - 1).c_str());
    }
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_NOBODY, request.head ? 1L : 0L);
    set(CURLOPT_USERAGENT, settings.user_agent.c_str());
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
    switch (protocol_of(request.url)) {
    case Protocol::ftp:
        return configure_ftp();
    case Protocol::news:
        return configure_news();
    default:
        return configure_http();
    }
}

// Returns whether there is an answer. Also catches the incomplete answers that libcurl reports as
// success.
bool Transfer::conclude_http(CURLcode result) {
    if (result != CURLE_OK && !response.truncated) {
        return false;
    }
    const bool conditional = !request.etag.empty() || request.modified;
    const bool has_length = find_field(response.headers, "content-length") != nullptr;
    const bool chunked = find_nocase(first_value(response.headers, "transfer-encoding"),
                                     "chunked") != std::string::npos;
    if (!headers_ended && result == CURLE_OK) {
        response = broken_off("in its headers");
    } else if (response.status == status::not_modified && !conditional) {
        response = {.status = status::unavailable,
                    .failure = because(code::http, "the server answered 304 without being asked")};
    } else if (response.status / 100 == 2 && !request.head && !framed && !has_length && !chunked) {
        response.open_ended = true;
        if (!download && !ContentDecoder(response.codings(), {}).is_at_end()) {
            response = broken_off("before its compressed body");
        }
    }
    return true;
}

void Transfer::conclude(CURLcode result) {
    response.truncated |= result == CURLE_FILESIZE_EXCEEDED;
    if (download && (result == CURLE_OK || body_refused)) {
        download->finish();
        if (response.failure) {
            return;
        }
    }
    const bool answered = protocol_of(request.url) == Protocol::ftp
                              ? !refused && replies.conclude(result, request, response)
                              : conclude_http(result);
    if (!answered) {
        explain(result);
    }
}

void Transfer::explain(CURLcode result) {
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
            code::tls,
            message + (unknown_issuer ? " (for a private certificate authority, set CAFile)" : ""));
    } else {
        response.failure = because(code::network, message);
    }
}

}  // namespace ds
