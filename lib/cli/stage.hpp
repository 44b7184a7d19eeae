// Provides the loop that every filter runs. It reads and writes records in bounded memory.
#pragma once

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

    void emit(const Record& record);
    // Writes out a record that has not been changed. Call it only from take().
    void forward(std::string_view line);
    void flush();

private:
    bool take_line(const LineReader::Line& line);

    Output output_;
    Clock::time_point last_flush_;
    RecordDecoder decoder_;
    std::optional<Record> long_record_;  // set only during take()
};

}  // namespace ds
