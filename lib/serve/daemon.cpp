#include "serve/daemon.hpp"

#include <microhttpd.h>
#include <netdb.h>
#include <poll.h>
#include <sys/resource.h>

#include <sys/stat.h>
#include <sys/un.h>

#include "base/file.hpp"
#include "base/log.hpp"
#include "base/owner.hpp"
#include "base/strings.hpp"
#include "url/address.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

constexpr unsigned most_connections = 4000;
constexpr unsigned idle_seconds = 30;

// Room for the longest query, percent-encoded.
constexpr size_t request_bytes = size_t{128} << 10;

struct Listener {
    Fd socket;
    std::string host;  // as in a URL
    bool on_loopback;
};

constexpr std::string_view socket_mark = "unix:";

// A socket that nobody listens on is left over from a server that was killed.
Listener listen_at_socket(const std::string& path, mode_t mode) {
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.empty() || path.size() >= sizeof address.sun_path) {
        fail("the path after unix: must have from 1 to {} bytes", sizeof address.sun_path - 1);
    }
    std::ranges::copy(path, std::begin(address.sun_path));
    const auto* name = reinterpret_cast<const sockaddr*>(&address);
    const auto new_socket = [] {
        return Fd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    };
    if (std::error_code ignored; std::filesystem::is_socket(path, ignored) &&
                                 connect(new_socket().get(), name, sizeof address) != 0 &&
                                 errno == ECONNREFUSED) {
        std::filesystem::remove(path, ignored);
    }
    Fd fd = new_socket();
    if (!fd || bind(fd.get(), name, sizeof address) != 0 || chmod(path.c_str(), mode) != 0 ||
        listen(fd.get(), SOMAXCONN) != 0) {
        fail_errno("cannot listen on {}", path);
    }
    return {std::move(fd), "", false};
}

Listener listen_at(std::string_view text) {
    const size_t colon = text.rfind(':');
    const std::string port(text.substr(colon + 1));
    const std::string host(colon == text.npos || colon == 0 ? "127.0.0.1" : text.substr(0, colon));
    if (!to_number<uint16_t>(port)) {
        fail(
            "--listen must be PORT, HOST:PORT or unix:PATH, such as 8080 or 0.0.0.0:8080, not "
            "\"{}\"",
            text);
    }

    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    const std::string name = replaced(replaced(host, "[", ""), "]", "");
    if (const int error = getaddrinfo(name.c_str(), port.c_str(), &hints, &found); error != 0) {
        fail("cannot listen on {}: {}", text, gai_strerror(error));
    }
    const Owner<addrinfo, freeaddrinfo> owner(found);

    Fd fd(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const int yes = 1;
    if (!fd || setsockopt(fd.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(fd.get(), found->ai_addr, found->ai_addrlen) != 0 ||
        listen(fd.get(), SOMAXCONN) != 0) {
        fail_errno("cannot listen on {}:{}", host, port);
    }
    const std::string address = address_of(*found->ai_addr).value_or(Address()).text();
    return {std::move(fd), host, address.starts_with("127.") || address == "::1"};
}

void allow_all_descriptors() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

std::string looked_up(MHD_Connection& connection, MHD_ValueKind kind, std::string_view name) {
    const char* value = nullptr;
    size_t size = 0;
    MHD_lookup_connection_value_n(&connection, kind, name.data(), name.size(), &value, &size);
    return value == nullptr ? std::string() : std::string(value, size);
}

struct HeaderSearch {
    std::string_view name;
    std::vector<std::string> values;
};

MHD_Result collect_header(void* search, MHD_ValueKind /*kind*/, const char* name,
                          const char* value) {
    auto& [wanted, values] = *static_cast<HeaderSearch*>(search);
    if (value != nullptr && equals_nocase(name, wanted)) {
        values.emplace_back(value);
    }
    return MHD_YES;
}

std::vector<std::string> header_values(MHD_Connection& connection, std::string_view name) {
    HeaderSearch search{name};
    MHD_get_connection_values(&connection, MHD_HEADER_KIND, collect_header, &search);
    return std::move(search.values);
}

std::optional<Address> peer_of(MHD_Connection& connection) {
    return address_of(
        *MHD_get_connection_info(&connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr);
}

MHD_Response* new_response(WebResponse& response) {
    if (!response.file) {
        return MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                               MHD_RESPMEM_MUST_COPY);
    }
    FilePart& part = *response.file;
    MHD_Response* made =
        MHD_create_response_from_fd_at_offset64(part.size, part.file.get(), part.offset);
    if (made != nullptr) {
        part.file.release();
    }
    return made;
}

// A client that has closed only its sending side looks the same as one that has gone.
bool is_closed(MHD_Connection& connection) {
    pollfd client{
        MHD_get_connection_info(&connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        POLLRDHUP, 0};
    return poll(&client, 1, 0) > 0;
}

MHD_Result send_response(MHD_Connection& connection, WebResponse response) {
    const Owner<MHD_Response, MHD_destroy_response> queued(new_response(response));
    if (!queued) {
        return MHD_NO;
    }
    response.headers.emplace_back("Content-Type", response.type);
    for (const auto& [name, value] : response.headers) {
        MHD_add_response_header(queued.get(), name.c_str(), value.c_str());
    }
    return MHD_queue_response(&connection, static_cast<unsigned>(response.status), queued.get());
}

// libmicrohttpd calls first with only the headers, then with each piece of the body, and then once
// more. Answering the first call closes the connection, so it is done only for unknown methods and
// for bodies that are too long. Each connection has a thread of its own.
MHD_Result on_request(void* daemon, MHD_Connection* connection, const char* path,
                      const char* method, const char* /*version*/, const char* piece,
                      size_t* piece_size, void** seen) {
    thread_local std::string body;
    try {
        if (std::exchange(*seen, daemon) == nullptr) {
            const size_t length =
                to_number<size_t>(looked_up(*connection, MHD_HEADER_KIND, "Content-Length"))
                    .value_or(0);
            body.assign(length > longest_body ? longest_body + 1 : 0, ' ');
            if (body.empty() && is_one_of(method, {"GET", "HEAD", "OPTIONS", "POST"})) {
                return MHD_YES;
            }
        } else if (*piece_size != 0) {
            body.append(piece, std::exchange(*piece_size, 0));
            return body.size() <= longest_body && std::string_view(method) == "POST" ? MHD_YES
                                                                                     : MHD_NO;
        }
        return send_response(*connection, static_cast<const Daemon*>(daemon)->respond(
                                              *connection, method, path, std::exchange(body, {})));
    } catch (const std::exception& error) {
        log_error(error.what());
        return MHD_NO;
    }
}

std::string host_in(std::string_view url) {
    const auto parsed = parse_url(url);
    return parsed ? parsed->host.value_or("") : "";
}

}  // namespace

Daemon::Daemon(std::string_view address, std::string_view public_url, bool trusts_headers,
               WebHandler handler)
    : handler_(std::move(handler)),
      socket_(address.starts_with(socket_mark) ? address.substr(socket_mark.size()) : "") {
    constexpr mode_t for_group = 0660;
    constexpr mode_t for_all = 0666;
    Listener listener = address.starts_with(socket_mark)
                            ? listen_at_socket(socket_, trusts_headers ? for_group : for_all)
                            : listen_at(address);
    if (listener.on_loopback) {
        known_hosts_ = {"localhost", lowered(listener.host), host_in(public_url)};
    }
    allow_all_descriptors();
    daemon_ = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, nullptr,
        nullptr, on_request, this, MHD_OPTION_LISTEN_SOCKET, listener.socket.get(),
        MHD_OPTION_CONNECTION_LIMIT, most_connections, MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, request_bytes, MHD_OPTION_END);
    if (daemon_ == nullptr) {
        fail_errno("cannot start the server");
    }
    listener.socket.release();
    url_ = !socket_.empty()
               ? std::string(address)
               : fmt::format("http://{}:{}/", listener.host,
                             MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port);
}

Daemon::~Daemon() {
    MHD_stop_daemon(daemon_);
    std::error_code ignored;
    std::filesystem::remove(socket_, ignored);
}

bool Daemon::is_known_host(const std::string& origin) const {
    const std::string host = host_in(origin);
    return known_hosts_.empty() || parse_address(host) || host.ends_with(".localhost") ||
           (!host.empty() && std::ranges::count(known_hosts_, host) > 0);
}

WebResponse Daemon::respond(MHD_Connection& connection, std::string_view method,
                            std::string_view path, std::string body) const {
    const std::string host = looked_up(connection, MHD_HEADER_KIND, "Host");
    const std::string origin = "http://" + (host.empty() ? "localhost" : host);
    if (!is_known_host(origin)) {
        return {HttpStatus::forbidden, "text/plain; charset=utf-8",
                "this server does not accept that host name; behind a proxy, start ds-serve with "
                "--url\n"};
    }
    return handler_(
        {.method = std::string(method),
         .path = std::string(path.substr(path.starts_with('/') ? 1 : 0)),
         .origin = origin,
         .peer = peer_of(connection),
         .is_from_socket = !socket_.empty(),
         .headers = [&](std::string_view name) { return header_values(connection, name); },
         .parameter =
             [&](std::string_view name) {
                 return looked_up(connection, MHD_GET_ARGUMENT_KIND, name);
             },
         .has_hung_up = [&] { return is_closed(connection); },
         .body = std::move(body)});
}

}  // namespace ds
