#include "cli/stage.hpp"

#include <unistd.h>

#include "base/log.hpp"
#include "record/long_record.hpp"

namespace ds {

namespace {

// The next stage should not wait while this one slowly fills its buffer.
constexpr std::chrono::milliseconds longest_unflushed(1);

constexpr size_t longest_kept_line = size_t{8} << 20;

}  // namespace

void Stage::flush() {
    output_.flush();
    last_flush_ = Clock::now();
}

void Stage::idle(const LineReader& input) {
    Output::watch(input.fd(), std::nullopt);
}

void Stage::emit(const Record& record) {
    encode_in_pieces(record, output_.buffer(), [this] { output_.flush(); });
    output_.end_line();
}

void Stage::forward(std::string_view line) {
    if (line.empty() && long_record_) {
        emit(*long_record_);
    } else {
        output_.line(line);
    }
}

bool Stage::take_line(const LineReader::Line& line) {
    try {
        if (line.too_long) {
            throw BadRecord(fmt::format("longer than {} MiB", LineReader::default_limit >> 20));
        }
        if (trim(line.text).empty()) {
            return true;
        }
        if (line.text.size() > longest_kept_line) {
            take(long_record_.emplace(decode_and_discard(line.text)), {});
        } else {
            Record record = decoder_.decode_padded(line.text);
            take(record, line.text);
        }
        return true;
    } catch (const BadRecord& error) {
        log_error(fmt::format("line {}: {}", line.number, error.what()));
        return false;
    }
}

Exit Stage::run() {
    LineReader input(STDIN_FILENO);
    bool all_good = true;
    while (!input.closed()) {
        while (!input.readable()) {
            flush();
            idle(input);
        }
        input.fill();
        while (const auto line = input.buffered()) {
            all_good = take_line(*line) && all_good;
            long_record_.reset();
            if (Clock::now() - last_flush_ > longest_unflushed) {
                flush();
            }
        }
    }
    finish();
    flush();
    return all_good ? Exit::done : Exit::fatal;
}

}  // namespace ds
