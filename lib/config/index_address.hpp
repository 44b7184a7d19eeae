// Describes where an index lives, as given by DBAddr or -d.
#pragma once

#include "config/secret.hpp"

namespace ds {

struct IndexAddress {
    // A folder's path, or an opensearch: address whose ${...} references are not yet looked up.
    Secret place;
    std::string suffix;  // appended to the name of a cluster's index

    static IndexAddress of_folder(const Path& folder) { return {{folder.native()}}; }

    bool is_cluster() const;
    Path folder() const { return place.text; }

    // Returns the address without its login and options, for messages and for comparisons.
    std::string name() const;

    // Returns name() without a cluster's nodes, which may change while the index stays the same.
    std::string last_part() const;

    bool is_from_option() const { return place.where.file == "-o"; }

    // Returns a copy without a login that is written out. A login that ends in a ${...} reference
    // is kept.
    IndexAddress without_password() const;
};

bool is_cluster_address(std::string_view text);

}  // namespace ds
