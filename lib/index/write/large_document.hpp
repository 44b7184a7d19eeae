// Makes a segment of one document that has too many words for a batch. Its text is inverted piece
// by piece into temporary segments, and their postings are then joined.
#pragma once

#include "base/file.hpp"
#include "index/write/indexed.hpp"

namespace ds {

// Writes the same segment that a batch without a memory limit would give. `piece_budget` limits the
// memory that is needed besides the document's own text.
void write_large_document(std::string_view url, std::string blob, const Provenance& provenance,
                          const IndexSettings& settings, size_t piece_budget, const Path& path);

}  // namespace ds
