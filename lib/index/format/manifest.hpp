// Reads and writes the manifest, which lists the segments of an index. Replacing the manifest
// commits a change.
#pragma once

#include <vector>

#include "base/file.hpp"
#include "index/format/format.hpp"
#include "index/format/settings.hpp"
#include "query/synonyms.hpp"
#include "tuning/tuning.hpp"

namespace ds {

struct SegmentEntry {
    uint64_t number = 0;
    uint64_t identity = 0;
    std::vector<DocId> deleted;  // in ascending order
};

struct Manifest {
    uint64_t ledger_id = 0;
    uint64_t watermark = 0;  // the last change of the ledger that the index holds
    IndexSettings settings;
    std::vector<SynonymList> synonyms;  // used only by searches
    std::vector<SegmentEntry> segments;
    Tuning tuning;  // used only by searches
};

Path manifest_path(const Path& folder);
Path segment_path(const Path& folder, uint64_t number);

// Returns the number in the name of a segment file, finished or temporary, or else nothing.
std::optional<uint64_t> segment_number(const Path& file);
// Whether this is a temporary file that a killed writer left. Files that ds did not write never
// count.
bool is_leftover(const Path& file);

// The bytes identify their own format, because a cluster and a store's list of indexes also keep
// them.
std::string pack_manifest(const Manifest& manifest);
// Throws Damaged.
Manifest unpack_manifest(std::string_view bytes);

Manifest read_manifest(const Path& folder);

// Replaces the manifest atomically, and syncs it to disk.
void write_manifest(const Path& folder, const Manifest& manifest);

}  // namespace ds
