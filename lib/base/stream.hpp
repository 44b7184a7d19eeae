// Lines from standard input and buffered bytes to standard output, in bounded memory.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace ds {

class LineReader {
public:
    static constexpr size_t default_limit = size_t{512} << 20;

    // So many readable bytes follow every line, which lets a vector parser overrun its end.
    static constexpr size_t padding = 64;

    struct Line {
        std::string_view text;  // without the line end or a BOM; valid until the next fill()
        size_t number = 0;
        bool too_long = false;  // its text was discarded
    };

    explicit LineReader(int fd, char terminator = '\n', size_t limit = default_limit);

    // The next line that has already been read whole.
    std::optional<Line> buffered();

    // Reads once, waiting for input if there is none.
    void fill();

    // The next line, however long it takes.
    std::optional<Line> next();

    // Whether input has ended. Buffered lines may remain.
    bool closed() const { return closed_; }
    bool readable(std::chrono::milliseconds wait = {}) const;
    int fd() const { return fd_; }

private:
    int fd_;
    char terminator_;
    size_t limit_;
    std::string buffer_;
    size_t start_ = 0;    // of the next line
    size_t scanned_ = 0;  // no terminator lies between start_ and here
    size_t end_ = 0;
    size_t number_ = 0;
    bool discarding_ = false;
    bool closed_ = false;
};

// Standard output. Writing throws OutputClosed once its reader has gone.
class Output {
public:
    Output();

    // Text may be appended here directly; end_line() then finishes it.
    std::string& buffer() { return buffer_; }
    void end_line();
    void line(std::string_view text);
    void flush();

    static bool is_terminal();

    // Waits until `fd` (if not negative) is readable or the time is up, and throws OutputClosed
    // as soon as the reader goes, so that an idle stage does not outlive the next one.
    static void watch(int fd, std::optional<std::chrono::milliseconds> wait);

private:
    std::string buffer_;
};

}  // namespace ds
