#include "source/news/nntp.hpp"

#include <poll.h>

#include "base/utf8.hpp"

namespace ds {
namespace {

constexpr size_t longest_news_line = size_t{64} << 20;

constexpr int logged_in = 281;
constexpr int wants_password = 381;
constexpr int wants_login = 480;
constexpr int login_refused = 481;
constexpr int unknown_command = 500;
constexpr int not_permitted = 502;

}  // namespace

Nntp::Nntp(Request request, const Access& access) : transfer_{std::move(request), access} {
    transfer_.configure();
}

void Nntp::give_up(int64_t status, std::string_view code, std::string_view message) {
    spent_ = true;
    throw NewsFailure({.status = status, .failure = because(code, message)});
}

void Nntp::give_up(const NewsReply& reply) {
    const std::string answer = fmt::format("the server answered \"{}\"", reply.line);
    const bool is_full = find_nocase(reply.line, "too many") != std::string::npos;
    if (reply.code == wants_login || reply.code == login_refused ||
        (reply.code == not_permitted && !is_full)) {
        give_up(status::unauthorized, code::news,
                answer + ": it wants a login (AuthBasic), or refuses the one given");
    }
    give_up(status::unavailable, code::network, answer);
}

void Nntp::begin() {
    deadline_ = Clock::now() + transfer_.request.settings->doc_timeout;
    if (socket_ == CURL_SOCKET_BAD) {
        connect();
    }
}

void Nntp::connect() {
    if (const CURLcode result = curl::easy_perform(transfer_.handle.get()); result != CURLE_OK) {
        spent_ = true;
        transfer_.explain(result);
        throw NewsFailure(std::move(transfer_.response));
    }
    curl::easy_getinfo(transfer_.handle.get(), CURLINFO_ACTIVESOCKET, &socket_);
    if (const NewsReply greeting = read_reply(); greeting.code / 10 != 20) {
        give_up(greeting);
    }
    ask("MODE READER");
    if (const auto& login = transfer_.access.login(); login && transfer_.request.with_credentials) {
        log_in(*login);
    }
}

void Nntp::log_in(std::string_view login) {
    const auto [user, password] = cut(login, ':');
    NewsReply reply = ask(fmt::format("AUTHINFO USER {}", user));
    if (reply.code == unknown_command) {
        return;
    }
    if (reply.code == wants_password) {
        reply = ask(fmt::format("AUTHINFO PASS {}", password));
    }
    if (reply.code != logged_in) {
        // Report only the code, because the text of the reply might repeat the password.
        give_up(status::unauthorized, code::news,
                fmt::format("the server refuses the login, with code {}", reply.code));
    }
}

void Nntp::wait_for(short event) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now());
    const auto longest = std::min<std::chrono::milliseconds>(
        {left, transfer_.request.settings->read_timeout, std::chrono::hours(24)});
    pollfd watched{socket_, event, 0};
    if (left.count() <= 0 || poll(&watched, 1, static_cast<int>(longest.count())) == 0) {
        give_up(status::timed_out, code::timeout, "timed out: the news server is too slow");
    }
}

NewsReply Nntp::ask(std::string_view command) {
    const std::string line = fmt::format("{}\r\n", command);
    for (size_t done = 0; done < line.size();) {
        wait_for(POLLOUT);
        size_t sent = 0;
        const CURLcode result =
            curl::easy_send(transfer_.handle.get(), line.data() + done, line.size() - done, &sent);
        if (result != CURLE_OK && result != CURLE_AGAIN) {
            give_up(status::unavailable, code::network, curl::easy_strerror(result));
        }
        done += sent;
    }
    return read_reply();
}

std::string_view Nntp::read_line() {
    size_t end = buffer_.find('\n', taken_);
    while (end == std::string::npos) {
        buffer_.erase(0, std::exchange(taken_, 0));
        wait_for(POLLIN);
        std::array<char, 65536> piece;
        size_t got = 0;
        const CURLcode result =
            curl::easy_recv(transfer_.handle.get(), piece.data(), piece.size(), &got);
        if ((result != CURLE_AGAIN && got == 0) || buffer_.size() > longest_news_line) {
            give_up(status::unavailable, code::network, "the news server's answer broke off");
        }
        buffer_.append(piece.data(), got);
        end = buffer_.find('\n', buffer_.size() - got);
    }
    std::string_view line = std::string_view(buffer_).substr(taken_, end - taken_);
    taken_ = end + 1;
    line.remove_suffix(line.ends_with('\r') ? 1 : 0);
    return line;
}

NewsReply Nntp::read_reply() {
    const std::string_view line = read_line();
    return {to_number<int>(line.substr(0, 3)).value_or(0), printable(line.substr(0, 512))};
}

void Nntp::read_block(const std::function<bool(std::string_view)>& take) {
    for (std::string_view line = read_line(); line != "."; line = read_line()) {
        if (!take(line.substr(line.starts_with('.') ? 1 : 0))) {
            spent_ = true;
            return;
        }
    }
}

}  // namespace ds
