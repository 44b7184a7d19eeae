// One connection to a news server. Every call waits, and throws NewsFailure.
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
    // It does not connect yet.
    Nntp(Request request, const Access& access);

    // Starts the time for one request, and connects and logs in if that is still to do.
    void begin();

    NewsReply ask(std::string_view command);
    // The lines that follow a reply, without their ends. Stops, and is then spent, if `take` says
    // no.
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
