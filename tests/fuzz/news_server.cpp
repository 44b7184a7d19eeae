#include <arpa/inet.h>
#include <sys/socket.h>

#include <future>

#include "config/load.hpp"
#include "source/news/news.hpp"
#include "targets.hpp"

namespace ds::fuzz {
namespace {

class Listener {
public:
    Listener() : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        auto* general = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        require(bind(socket_.get(), general, size) == 0 && listen(socket_.get(), 1) == 0 &&
                    getsockname(socket_.get(), general, &size) == 0,
                "loopback has a port");
        port_ = ntohs(address.sin_port);
    }

    uint16_t port() const { return port_; }

    // The connection ends with a reset, so that no port has to wait before its next use.
    Fd say(std::string_view bytes) const {
        Fd client(accept(socket_.get(), nullptr, nullptr));
        const linger at_once{1, 0};
        setsockopt(client.get(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
        send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        shutdown(client.get(), SHUT_WR);
        return client;
    }

private:
    Fd socket_;
    uint16_t port_ = 0;
};

}  // namespace

// The first byte is a digit that chooses the URL.
void talk_to_news_server(std::string_view bytes) {
    static const Listener listener;
    static const Config config = load_config({}, {}, read_file);
    static const Access access(config.settings);
    constexpr std::array urls{"news://127.0.0.1:{}/", "news://127.0.0.1:{}/group",
                              "news://127.0.0.1:{}/id@host", "nntp://127.0.0.1:{}/group/",
                              "nntp://127.0.0.1:{}/group/1"};
    if (bytes.empty()) {
        return;
    }
    const char* url = urls.at(static_cast<uint8_t>(bytes.front() - '0') % urls.size());
    const Request request{fmt::format(fmt::runtime(url), listener.port()), &config.settings, 300};
    Nntp server(request, access);
    const auto client =
        std::async(std::launch::async, [&] { return listener.say(bytes.substr(1)); });
    fetch_news(request, server);
}

}  // namespace ds::fuzz
