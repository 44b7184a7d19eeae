// The one loop that every filter runs: records in, records out, in bounded memory.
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
    // `line` is the record as it came, valid during the call. It is only good for forward(): a
    // line of many megabytes is not kept, and is empty here. Throws BadRecord.
    virtual void take(Record& record, std::string_view line) = 0;
    // Input is idle and output is flushed. Returns when there is input, or earlier.
    virtual void idle(const LineReader& input);
    virtual void finish() {}

    void emit(const Record& record);
    // From within take(), for a record that has not been changed.
    void forward(std::string_view line);
    void flush();

private:
    bool take_line(const LineReader::Line& line);

    Output output_;
    Clock::time_point last_flush_;
    RecordDecoder decoder_;
    std::optional<Record> long_record_;  // while it is being taken
};

}  // namespace ds
