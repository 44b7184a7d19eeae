// Advises the kernel and the allocator on how large arrays are used.
#pragma once

#include <cstddef>
#include <span>

namespace ds {

// Asks for huge pages for memory that is about to be filled. They reduce page faults, and TLB
// misses in random access.
void prefer_huge_pages(std::span<const std::byte> memory);

// Returns the pages of allocated memory to the system. The caller must not need the contents again,
// because they may become zeros.
void give_back_pages(std::span<const std::byte> memory);

// Makes malloc return large blocks, such as batches and bodies, to the system when they are freed.
// Smaller blocks stay in the heap, because they are soon needed again and returning them stalls
// every thread.
void give_back_large_blocks();

}  // namespace ds
