// Locates the tags of an MP3 file, so that the rest of the file need not be read.
#pragma once

#include "scope/scope.hpp"

namespace ds {

// Most tags without a picture fit into this many bytes at the start.
constexpr size_t usual_tag_bytes = 2048;
constexpr size_t id3v1_bytes = 128;

// Returns how many bytes at the start to keep: the whole ID3v2 tag, and at least usual_tag_bytes.
size_t head_size(std::string_view start);

// Whether a file that has this start and end must be read whole after all.
bool needs_whole(std::string_view head_and_tail, Tags tags);

// Cuts a fetched body down to its tags. Under CheckMP3Only, rejects a body without tags.
void reduce_to_tags(Record& record, Tags tags);

}  // namespace ds
