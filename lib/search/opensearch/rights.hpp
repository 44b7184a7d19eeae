// Keeps a reader's searches on a cluster to the documents that the reader may see. ds reads the
// distinct rights from the cluster, judges them itself, and sends the keys of those that it allows.
#pragma once

#include "access/reader_identity.hpp"
#include "base/json_writer.hpp"
#include "erasure/erasures.hpp"
#include "search/opensearch/client.hpp"

namespace ds {

// Writes a document's rights as members of a JSON object. `rights` is from Rights::text().
void write_rights(std::string_view rights, JsonWriter& json);

// Returns every text of rights that some document has, by its key.
StringMap<std::string> rights_in_cluster(ClusterClient& client);

// A new filter lets every document through.
class RightsFilter {
public:
    // Both return a narrower filter. Rights that are not in `known`, because they have only just
    // arrived, admit nobody.
    RightsFilter for_reader(const StringMap<std::string>& known,
                            const ReaderIdentity& reader) const;
    RightsFilter without(const Erasures& erasures) const;

    bool is_open() const { return clauses_.empty(); }

    // Returns a query that has the same scores, and matches only what the reader may see.
    std::string on(std::string_view query) const;

private:
    std::vector<std::string> clauses_;
};

}  // namespace ds
