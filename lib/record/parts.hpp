// Makes records for the documents inside another document: the messages of an mbox, or SOIF
// objects.
#pragma once

#include "record/record.hpp"

namespace ds {

struct Part {
    std::string url;  // set if the part has a URL of its own
    std::string key;  // identifies a part that has no URL and is not a message
    std::string message;
    Fields fields;
    bool deleted = false;
};

class PartMaker {
public:
    // `whole` must outlive the maker.
    explicit PartMaker(const Record& whole) : whole_(whole) {}

    // Returns nothing if the part is a copy of an earlier one, or if the URL of `whole` names
    // another message.
    std::optional<Record> make(Part part);
    int64_t count() const { return count_; }

private:
    const Record& whole_;
    StringSet urls_;
    int64_t count_ = 0;
};

}  // namespace ds
