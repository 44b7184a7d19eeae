// The manifest says which segments make up an index. Replacing it is what commits.
#pragma once

#include <vector>

#include "base/file.hpp"
#include "index/format/format.hpp"
#include "index/format/settings.hpp"
#include "query/synonyms.hpp"

namespace ds {

struct SegmentEntry {
    uint64_t number = 0;
    uint64_t identity = 0;
    std::vector<DocId> deleted;  // rising
};

struct Manifest {
    uint64_t ledger_id = 0;
    uint64_t watermark = 0;  // the last change of the ledger that the index holds
    IndexSettings settings;
    std::vector<SynonymList> synonyms;  // only searches use them
    std::vector<SegmentEntry> segments;
};

Path manifest_path(const Path& folder);
Path segment_path(const Path& folder, uint64_t number);

// The number in the name of a segment's file, whole or temporary.
std::optional<uint64_t> segment_number(const Path& file);
// Whether a writer was killed over it. The folder may have other people's files too.
bool is_leftover(const Path& file);

// The bytes tell their own format, since a cluster and a store's list of indexes keep them too.
std::string pack_manifest(const Manifest& manifest);
// Throws Damaged.
Manifest unpack_manifest(std::string_view bytes);

Manifest read_manifest(const Path& folder);

// Atomic and durable.
void write_manifest(const Path& folder, const Manifest& manifest);

}  // namespace ds
