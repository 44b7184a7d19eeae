// Advice to the kernel and the allocator about large arrays.
#pragma once

#include <cstddef>
#include <span>

namespace ds {

// For memory that is about to be filled. It spares page faults, and misses in scattered access.
void prefer_huge_pages(std::span<const std::byte> memory);

// The bytes lie in memory that was allocated, and are not needed again: they may turn to zeros.
void give_back_pages(std::span<const std::byte> memory);

// For a process that holds large batches or bodies: those go back to the system when they are
// freed. The rest stays, since it is needed again at once and giving it back stalls every thread.
void give_back_large_blocks();

}  // namespace ds
