#include "cli/stage.hpp"

#include <unistd.h>

#include "base/log.hpp"
#include "base/pool.hpp"
#include "record/long_record.hpp"

namespace ds {

namespace {

// The next stage should not wait while this one slowly fills its buffer.
constexpr std::chrono::milliseconds longest_unflushed(1);

constexpr size_t longest_kept_line = size_t{8} << 20;

// Handing over a shorter line costs more than it saves.
constexpr size_t shortest_prepared_line = 2048;
constexpr size_t most_bytes_ahead = size_t{4} << 20;
constexpr size_t most_lines_ahead = 256;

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

void Stage::prepare_with(Preparation preparation, size_t workers) {
    set_worker_count(workers);
    preparation_ = worker_count() > 1 ? std::move(preparation) : nullptr;
}

template <class Step>
void Stage::at_line(size_t number, Step step) {
    try {
        step();
    } catch (const BadRecord& error) {
        log_error(fmt::format("line {}: {}", number, error.what()));
        all_good_ = false;
    }
    long_record_.reset();
    if (Clock::now() - last_flush_ > longest_unflushed) {
        flush();
    }
}

void Stage::start_ahead(const LineReader::Line& line) {
    Ahead& ahead = ahead_.emplace_back(Ahead{line.number, line.text.size()});
    ahead.line.reserve(line.text.size() + LineReader::padding);
    ahead.line = line.text;
    bytes_ahead_ += ahead.bytes;
    ahead.done = run_in_pool([this, &ahead] {
        // A decoder keeps buffers that are several times as large as its longest line.
        constexpr size_t longest_usual_line = size_t{1} << 20;
        thread_local RecordDecoder decoder;
        ahead.record = ahead.bytes > longest_usual_line ? RecordDecoder().decode_padded(ahead.line)
                                                        : decoder.decode_padded(ahead.line);
        preparation_(ahead.record, ahead.line);
    });
}

// Returns false if the first line is not ready in time.
bool Stage::take_ahead(std::chrono::microseconds patience) {
    if (ahead_.empty() || ahead_.front().done.wait_for(patience) != std::future_status::ready) {
        return false;
    }
    Ahead ahead = std::move(ahead_.front());
    ahead_.pop_front();
    bytes_ahead_ -= ahead.bytes;
    at_line(ahead.number, [&] {
        ahead.done.get();
        take(ahead.record, ahead.line);
    });
    return true;
}

void Stage::take_all_ahead() {
    while (!ahead_.empty()) {
        take_ahead(std::chrono::hours(1));
    }
}

void Stage::take_line(const LineReader::Line& line) {
    const size_t size = line.text.size();
    if (!line.too_long && trim(line.text).empty()) {
        return;
    }
    if (preparation_ && !line.too_long && size <= most_bytes_ahead &&
        (size >= shortest_prepared_line || bytes_ahead_ > shortest_prepared_line * ahead_.size())) {
        while (!ahead_.empty() &&
               (bytes_ahead_ + size > most_bytes_ahead || ahead_.size() >= most_lines_ahead)) {
            take_ahead(std::chrono::hours(1));
        }
        return start_ahead(line);
    }

    take_all_ahead();
    at_line(line.number, [&] {
        if (line.too_long) {
            throw BadRecord(fmt::format("longer than {} MiB", LineReader::default_limit >> 20));
        }
        if (size > longest_kept_line) {
            take(long_record_.emplace(decode_and_discard(line.text)), {});
        } else {
            Record record = decoder_.decode_padded(line.text);
            take(record, line.text);
        }
    });
}

void Stage::read_all() {
    using namespace std::chrono_literals;
    LineReader input(STDIN_FILENO);
    while (!input.closed()) {
        while (!input.readable()) {
            if (!take_ahead(0us)) {
                flush();
                ahead_.empty() ? idle(input) : void(take_ahead(500us));
            }
        }
        input.fill();
        while (const auto line = input.buffered()) {
            take_line(*line);
        }
        while (take_ahead(0us)) {
        }
    }
    take_all_ahead();
}

// The other threads use the stage, so they must have ended before an exception destroys it.
Exit Stage::run() {
    try {
        read_all();
    } catch (const std::exception&) {
        for (const Ahead& ahead : ahead_) {
            if (ahead.done.valid()) {
                ahead.done.wait();
            }
        }
        throw;
    }
    finish();
    flush();
    return all_good_ ? Exit::done : Exit::fatal;
}

}  // namespace ds
