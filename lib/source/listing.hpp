// Makes a record the listing of a folder or a news group.
//
// Within a run, a long listing goes down the pipeline in pieces, so that no stage holds all of it.
#pragma once

#include <functional>

#include "record/record.hpp"

namespace ds {

class Listing {
public:
    using Emit = std::function<void(const Record&)>;

    // Both arguments must outlive the listing. `emit` gets the pieces, but not the record itself.
    Listing(Record& record, const Emit& emit) : record_(record), emit_(emit) {}

    // The entry's name is relative to the record's URL.
    void add(Link entry);

    void finish();

private:
    void emit_piece();

    Record& record_;
    const Emit& emit_;
    std::vector<Link> entries_;
    std::vector<Link> pieces_;
};

}  // namespace ds
