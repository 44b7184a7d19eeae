// Makes records for the documents inside another document: the messages of an mbox, the members of
// an archive, or SOIF objects.
#pragma once

#include "record/record.hpp"

namespace ds {

// A file in an archive.
struct Member {
    std::string name;  // its path, as UTF-8; no other member of the archive has it
    std::string raw_name;
    size_t size = 0;
    std::optional<Time> modified;
    std::string bytes;
    std::optional<Reason> unread;  // why it has no bytes

    // Whether it is no document at all, rather than one that is known only by its name.
    bool is_left_out() const {
        return unread && is_one_of(unread->code, {code::litter, code::rule});
    }
};

struct Part {
    std::string url;  // set if the part has a URL of its own
    std::string key;  // identifies a part that has no URL and is not a message
    std::string message;
    Fields fields;
    bool deleted = false;
    std::optional<Member> member;
};

class PartMaker {
public:
    // `whole` must outlive the maker.
    explicit PartMaker(const Record& whole) : whole_(whole) {}

    // `box` is the URL of the file that holds the part, which is `whole` or one of its parts.
    // Returns nothing if the part is a copy of an earlier one, or if the URL of `whole` names
    // another part. A member that was not unpacked gets a reason instead of a body.
    std::optional<Record> make(Part part, std::string_view box);

    int64_t count() const { return count_; }

private:
    const Record& whole_;
    StringSet urls_;
    int64_t count_ = 0;
};

}  // namespace ds
