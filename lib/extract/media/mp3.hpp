// Extracts the ID3 tags of an MP3 file.
#pragma once

#include "extract/content.hpp"

namespace ds {

// `bytes` may lack the middle of the file. Tags that claim Latin-1 are often in a local charset,
// so they are read in `charset` unless that is UTF-8. Throws Unreadable if there are no tags.
Content extract_mp3(std::string_view bytes, Charset charset);

}  // namespace ds
