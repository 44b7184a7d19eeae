// Recognises the files and folders that programs leave behind, such as lock files, recycle bins and
// snapshots. Several threads may call these functions at once.
#pragma once

#include "config/config.hpp"
#include "record/record.hpp"

namespace ds {

// Whether the pattern matches the URL as it is, or with each archive in it taken for a folder.
bool matches_member(const Pattern& pattern, std::string_view url);

// Returns the reason to leave the URL out, if it is litter and no Allow line matches it. Only the
// names after the first `named` bytes count, because the operator has asked for those before them.
std::optional<Reason> litter_refusal(std::string_view url, size_t named, const Config& config);

// Returns the reason to leave out a member of an archive, if it is litter or a Disallow line
// decides so. An Allow line that matches the archive counts for its members too.
std::optional<Reason> member_refusal(std::string_view url, const Config& config);

}  // namespace ds
