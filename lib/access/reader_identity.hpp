// Describes the person for whom a search is made, and decides what that person may read.
#pragma once

#include "access/rights.hpp"

namespace ds {

struct ReaderIdentity {
    // A reader without a name may read only what nobody is denied.
    std::string name;

    // The entries that name the reader, such as user:ann and group:hr, in sorted order.
    std::vector<std::string> principals;

    // Where ds could not learn all of the reader's groups, or the numeric ids, every denial of that
    // kind counts as matching. A lookup that fails therefore never lets a reader see more.
    bool knows_groups = false;
    bool knows_ids = false;

    auto operator<=>(const ReaderIdentity&) const = default;

    // `rights` is the text() of a Rights object.
    bool may_read(std::string_view rights) const;

    // Returns the gates that do not let the reader pass.
    Rights refusals(const Rights& rights) const;
};

}  // namespace ds
