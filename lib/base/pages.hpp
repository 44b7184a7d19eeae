// Advice to the kernel about large arrays.
#pragma once

#include <cstddef>
#include <span>

namespace ds {

// For memory that is about to be filled. It spares page faults, and misses in scattered access.
void prefer_huge_pages(std::span<const std::byte> memory);

}  // namespace ds
