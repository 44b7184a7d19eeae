// Holds one connection to a news server. Calls block, and throw NewsFailure if they fail.
#pragma once

#include "source/web/transfer.hpp"

namespace ds {

struct NewsFailure : std::exception {
    explicit NewsFailure(Response given) : response(std::move(given)) {}

    Response response;
};

struct NewsReply {
    int code = 0;
    std::string line;
};

class Nntp {
public:
    // Does not connect; begin() does.
    Nntp(Request request, const Access& access);

    // Starts the time limit for one request. Connects and logs in, unless already connected.
    void begin();

    NewsReply ask(std::string_view command);
    // Passes each line of a multi-line reply to `take`, without its line end. If `take` returns
    // false, reading stops and the connection is spent, which means that it cannot be reused.
    void read_block(const std::function<bool(std::string_view)>& take);

    bool is_spent() const { return spent_; }
    [[noreturn]] void give_up(const NewsReply& reply);

private:
    void connect();
    void log_in(std::string_view login);
    NewsReply read_reply();
    std::string_view read_line();
    void wait_for(short event);
    [[noreturn]] void give_up(int64_t status, std::string_view code, std::string_view message);

    Transfer transfer_;
    curl_socket_t socket_ = CURL_SOCKET_BAD;
    Clock::time_point deadline_;
    std::string buffer_;
    size_t taken_ = 0;
    bool spent_ = false;
};

}  // namespace ds
