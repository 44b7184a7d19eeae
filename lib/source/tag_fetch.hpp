// Gets the start and the end of a file, where an MP3 has its tags, by range requests.
#pragma once

#include "source/request.hpp"

namespace ds {

// The response's body is those two pieces, or the whole if that is needed or ranges are ignored.
void fetch_tags(Get get, Request request, Tags tags, Done done);

}  // namespace ds
