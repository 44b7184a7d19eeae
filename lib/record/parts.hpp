// Makes the records of the documents within another: the messages of an mbox, or SOIF objects.
#pragma once

#include "record/record.hpp"

namespace ds {

struct Part {
    std::string url;  // if it has one of its own
    std::string key;  // if not, and it is no message: what tells it from the others
    std::string message;
    Fields fields;
    bool deleted = false;
};

class PartMaker {
public:
    // It must outlive the maker.
    explicit PartMaker(const Record& whole) : whole_(whole) {}

    // Nothing for a copy of an earlier one, or if the whole's URL asks for another message.
    std::optional<Record> make(Part part);
    int64_t count() const { return count_; }

private:
    const Record& whole_;
    StringSet urls_;
    int64_t count_ = 0;
};

}  // namespace ds
