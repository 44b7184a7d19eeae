// Sets up one libcurl handle for a request, and collects the response.
#pragma once

#include "source/ftp/replies.hpp"
#include "source/request.hpp"
#include "source/web/access.hpp"
#include "source/web/cookies.hpp"
#include "source/web/download.hpp"

namespace ds {

// One FTPS connection with its TLS session. Servers require each data connection to resume that
// session.
using SecureLine = Owner<CURLSH, curl::share_cleanup>;

// libcurl keeps a pointer to the Transfer, so it must never move.
struct Transfer {
    Request request;
    const Access& access;
    Done done;
    bool explicit_tls = false;  // ftps by AUTH TLS
    SecureLine line;
    CookieJar* jar = nullptr;
    size_t* bytes_in_memory = nullptr;  // the total of all transfers; null for news

    Response response;
    FtpReplies replies;
    size_t header_bytes = 0;
    bool headers_ended = false;
    bool framed = false;  // the protocol marks where the body ends
    bool body_refused = false;
    std::optional<Download> download;
    std::optional<Address> refused;
    std::array<char, CURL_ERROR_SIZE> error{};
    Owner<curl_slist, curl::slist_free_all> headers;
    Owner<CURL, curl::easy_cleanup> handle{curl::easy_init()};

    // For a news URL, the transfer only makes the connection.
    void configure();
    // Completes the response.
    void conclude(CURLcode result);

    template <class Value>
    void set(CURLoption option, Value value) {
        curl::easy_setopt(handle.get(), option, value);
    }

    void add_header(const std::string& header) {
        headers.reset(curl::slist_append(headers.release(), header.c_str()));
    }

    void configure_http();
    void configure_ftp();
    void configure_news();
    void check_behind_proxy();
    void take_http_header(std::string_view text);
    bool conclude_http(CURLcode result);
    void explain(CURLcode result);

    static size_t on_header(const char* bytes, size_t /*one*/, size_t size, Transfer* self);
    static size_t on_body(const char* bytes, size_t /*one*/, size_t size, Transfer* self);
    static curl_socket_t on_socket(Transfer* self, curlsocktype /*purpose*/, curl_sockaddr* target);
    static int narrow_socket(Transfer* /*self*/, curl_socket_t socket, curlsocktype /*purpose*/);
};

}  // namespace ds
