// Gets the start and the end of a file, where an MP3 has its tags, by range requests.
#pragma once

#include "source/request.hpp"

namespace ds {

// The body that `done` receives is the start of the file followed by its end. It is the whole file
// if that is needed, or if the server ignores ranges.
void fetch_tags(Get get, Request request, Tags tags, Done done);

}  // namespace ds
