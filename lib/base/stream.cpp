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
constexpr size_t largest_idle_buffer = size_t{8} << 20;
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

// Reserved memory costs nothing until it is used, but each reallocation copies the bytes and leaves
// a hole in the heap. The buffer for a long line therefore grows in a few large steps.
void fit_buffer(std::string& buffer, size_t size, size_t most) {
    constexpr size_t long_line = size_t{2} << 20;
    constexpr size_t first_leap = size_t{96} << 20;
    if (buffer.size() > largest_idle_buffer && size < long_line) {
        buffer.resize(size);
        buffer.shrink_to_fit();
    } else if (buffer.size() < size) {
        if (size > long_line) {
            buffer.reserve(size > first_leap ? most : first_leap);
        }
        buffer.resize(size);
    }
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
    fit_buffer(buffer_, end_ + read_size + padding, limit_ + 2 * read_size + padding);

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
    // A larger pipe means fewer context switches between stages. If the output is not a pipe, the
    // call fails harmlessly.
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
    if (buffer_.capacity() > largest_idle_buffer) {
        buffer_.shrink_to_fit();
    }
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
