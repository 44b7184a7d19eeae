// Where an MP3's tags lie, so that nothing else of it need be read.
#pragma once

#include "scope/scope.hpp"

namespace ds {

// Most tags without a picture fit into so many bytes at the start.
constexpr size_t usual_tag_bytes = 2048;
constexpr size_t id3v1_bytes = 128;

// How much of the start holds the ID3v2 tag and what was looked at to find it.
size_t head_size(std::string_view start);

// Whether a file that has this start and end must be read whole after all.
bool needs_whole(std::string_view head_and_tail, Tags tags);

// Cuts a fetched body down to its tags, or refuses it for having none.
void reduce_to_tags(Record& record, Tags tags);

}  // namespace ds
