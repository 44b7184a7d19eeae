// Lets a process outlive the truncation of a file that it has mapped, as cp causes when it copies
// over the file.
#pragma once

#include <cstdint>

namespace ds {

// From now on a mapped page that cannot be read any more is all zeros, where it would have ended
// the process with SIGBUS. So the caller must discard whatever it read while lost_pages() rose.
// That rules out a process that writes indexes.
void survive_lost_pages();

// How many such pages this process has met, in all its files.
uint64_t lost_pages();

}  // namespace ds
