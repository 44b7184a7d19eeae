// Reads lines and writes buffered standard output, both in bounded memory.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace ds {

class LineReader {
public:
    static constexpr size_t default_limit = size_t{512} << 20;

    // The number of readable bytes after every line. A SIMD parser may read this far past the end.
    static constexpr size_t padding = 64;

    struct Line {
        std::string_view text;  // without the line end or a BOM; valid until the next fill()
        size_t number = 0;
        bool too_long = false;  // if true, the text was discarded
    };

    explicit LineReader(int fd, char terminator = '\n', size_t limit = default_limit);

    // Returns the next line if it is already complete in the buffer. Never reads.
    std::optional<Line> buffered();

    // Reads once, waiting for input if there is none.
    void fill();

    // Returns the next line, waiting for input if necessary. Returns nothing at the end of input.
    std::optional<Line> next();

    // Returns true if the input has ended. Buffered lines may remain.
    bool closed() const { return closed_; }
    bool readable(std::chrono::milliseconds wait = {}) const;
    int fd() const { return fd_; }

private:
    int fd_;
    char terminator_;
    size_t limit_;
    std::string buffer_;
    size_t start_ = 0;    // where the next line starts
    size_t scanned_ = 0;  // no terminator lies between start_ and here
    size_t end_ = 0;
    size_t number_ = 0;
    bool discarding_ = false;
    bool closed_ = false;
};

// Buffers standard output. Writing throws OutputClosed once the reader has gone.
class Output {
public:
    Output();

    // Text may be appended here directly; end_line() then finishes it.
    std::string& buffer() { return buffer_; }
    void end_line();
    void line(std::string_view text);
    void flush();

    static bool is_terminal();

    // Waits until `fd` (if not negative) is readable or `wait` has passed. Throws OutputClosed as
    // soon as the reader of standard output goes, so that an idle stage does not outlive the next
    // stage.
    static void watch(int fd, std::optional<std::chrono::milliseconds> wait);

private:
    std::string buffer_;
};

}  // namespace ds
