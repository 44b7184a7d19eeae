#include "base/stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/strings.hpp"

namespace ds {
namespace {

constexpr size_t read_size = size_t{256} << 10;
constexpr size_t write_size = size_t{128} << 10;
constexpr int pipe_size = 1 << 20;

void write_out(std::string_view bytes) {
    if (write_all(STDOUT_FILENO, bytes)) {
        return;
    }
    if (errno == EPIPE) {
        throw OutputClosed();
    }
    fail_errno("cannot write to standard output");
}

}  // namespace

LineReader::LineReader(int fd, char terminator, size_t limit)
    : fd_(fd), terminator_(terminator), limit_(limit) {}

std::optional<LineReader::Line> LineReader::buffered() {
    const std::string_view filled(buffer_.data(), end_);
    size_t stop = filled.find(terminator_, scanned_);
    if (stop == std::string_view::npos) {
        scanned_ = end_;
        if (!closed_ || (start_ == end_ && !discarding_)) {
            return std::nullopt;
        }
        stop = end_;
    }

    Line line{filled.substr(start_, stop - start_), ++number_};
    start_ = scanned_ = std::min(stop + 1, end_);
    if (std::exchange(discarding_, false) || line.text.size() > limit_) {
        return Line{{}, line.number, true};
    }
    if (terminator_ == '\n' && line.text.ends_with('\r')) {
        line.text.remove_suffix(1);
    }
    line.text = without_bom(line.text);
    return line;
}

void LineReader::fill() {
    if (scanned_ - start_ > limit_) {
        discarding_ = true;
        start_ = scanned_;
    }
    if (start_ > 0) {
        std::memmove(buffer_.data(), buffer_.data() + start_, end_ - start_);
        end_ -= start_;
        scanned_ -= start_;
        start_ = 0;
    }
    if (buffer_.size() < end_ + read_size + padding) {
        buffer_.resize(end_ + read_size + padding);
    }

    const ssize_t got = read(fd_, buffer_.data() + end_, read_size);
    if (got >= 0) {
        end_ += static_cast<size_t>(got);
        closed_ = got == 0;
    } else if (errno == EAGAIN) {
        readable(std::chrono::seconds(1));
    } else if (errno != EINTR) {
        fail_errno("cannot read standard input");
    }
}

std::optional<LineReader::Line> LineReader::next() {
    auto line = buffered();
    while (!line && !closed_) {
        fill();
        line = buffered();
    }
    return line;
}

bool LineReader::readable(std::chrono::milliseconds wait) const {
    pollfd input{fd_, POLLIN, 0};
    return poll(&input, 1, static_cast<int>(wait.count())) > 0;
}

Output::Output() {
    // A larger pipe means fewer switches between stages. Other kinds of output refuse, harmlessly.
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, pipe_size);
}

void Output::end_line() {
    buffer_ += '\n';
    if (buffer_.size() >= write_size) {
        flush();
    }
}

void Output::line(std::string_view text) {
    if (text.size() >= write_size) {
        flush();
        write_out(text);
    } else {
        buffer_ += text;
    }
    end_line();
}

void Output::flush() {
    write_out(buffer_);
    buffer_.clear();
}

bool Output::is_terminal() {
    return isatty(STDOUT_FILENO) == 1;
}

void Output::watch(int fd, std::optional<std::chrono::milliseconds> wait) {
    std::array<pollfd, 2> watched{{{STDOUT_FILENO, 0, 0}, {fd, POLLIN, 0}}};
    poll(watched.data(), watched.size(), wait ? static_cast<int>(wait->count()) : -1);
    if ((watched[0].revents & (POLLERR | POLLHUP)) != 0 && watched[1].revents == 0) {
        throw OutputClosed();
    }
}

}  // namespace ds
