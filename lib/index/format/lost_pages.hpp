// Lets a process survive the truncation of a file that it has mapped. cp(1) truncates a file when
// it copies over it.
#pragma once

#include <cstdint>

namespace ds {

// After this call, a mapped page that can no longer be read appears as zeros instead of causing
// SIGBUS. The caller must discard whatever it read while lost_pages() increased. A process that
// writes indexes must therefore not call this.
void survive_lost_pages();

// Returns how many unreadable pages this process has met, in all its files.
uint64_t lost_pages();

}  // namespace ds
