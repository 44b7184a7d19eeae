// Moves vectors between records and the ledger. ds-record(5) describes the key "vectors".
#pragma once

#include "ledger/vector_log.hpp"

namespace ds {

// Returns the hash of each text, by which a passage's vector is recognised.
std::vector<uint64_t> passage_keys(std::span<const std::string> texts);

void set_vectors(Record& record, const Vectors& vectors);

// Throws BadRecord if the key is malformed.
std::optional<Vectors> vectors_in(std::span<const Unknown> members);

// Does nothing unless the vectors are those of the text that the ledger has for the URL now.
void store_vectors(Ledger& ledger, const std::string& url, Vectors vectors);

}  // namespace ds
