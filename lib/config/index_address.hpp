// Where an index lives, as DBAddr and -d name it.
#pragma once

#include "config/secret.hpp"

namespace ds {

struct IndexAddress {
    Secret place;        // a folder's path, or an opensearch: address with its references
    std::string suffix;  // for the name of a cluster's index

    static IndexAddress of_folder(const Path& folder) { return {{folder.native()}}; }

    bool is_cluster() const;
    Path folder() const { return place.text; }

    // For messages, and to tell whether two are the same. It has no login and no options.
    std::string name() const;

    // The name without a cluster's nodes, which may change while the index stays.
    std::string last_part() const;

    bool is_from_option() const { return place.where.file == "-o"; }

    // A password that is written out is left out; a reference to one stays.
    IndexAddress without_password() const;
};

bool is_cluster_address(std::string_view text);

}  // namespace ds
