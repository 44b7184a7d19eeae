// Provides the loop that every filter runs. It reads and writes records in bounded memory.
#pragma once

#include <deque>
#include <future>

#include "base/stream.hpp"
#include "record/json.hpp"

namespace ds {

class Stage {
public:
    Stage() = default;
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    virtual ~Stage() = default;

    // Runs to the end of standard input. Bad lines are reported and make the result Exit::fatal.
    Exit run();

protected:
    // Handles one record, and may throw BadRecord. `line` is the record's input line and is valid
    // only during the call. Use it only for forward(), because it is empty if the line was many
    // megabytes long.
    virtual void take(Record& record, std::string_view line) = 0;
    // Is called when no input is waiting and the output is flushed. Returns when there is input, or
    // earlier.
    virtual void idle(const LineReader& input);
    virtual void finish() {}

    // Does, on another thread and ahead of take(), the part of the work that needs no order. It may
    // change the record and its line, and take() then gets both. It is not called for every record.
    using Preparation = std::function<void(Record& record, std::string& line)>;
    void prepare_with(Preparation preparation, size_t workers);

    void emit(const Record& record);
    // Writes out a record that has not been changed. Call it only from take().
    void forward(std::string_view line);
    void flush();

private:
    // A line that is being decoded and prepared on another thread.
    struct Ahead {
        size_t number = 0;
        size_t bytes = 0;
        std::string line;
        Record record;
        std::future<void> done;
    };

    void read_all();
    void take_line(const LineReader::Line& line);
    void start_ahead(const LineReader::Line& line);
    bool take_ahead(std::chrono::microseconds patience);
    void take_all_ahead();
    template <class Step>
    void at_line(size_t number, Step step);

    Output output_;
    Clock::time_point last_flush_;
    RecordDecoder decoder_;
    std::optional<Record> long_record_;  // set only during take()
    bool all_good_ = true;

    Preparation preparation_;
    std::deque<Ahead> ahead_;
    size_t bytes_ahead_ = 0;
};

}  // namespace ds
