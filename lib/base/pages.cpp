#include "base/pages.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdint>

namespace ds {
namespace {

// Calls madvise() on the pages that lie wholly within `memory`.
void advise_on_pages(std::span<const std::byte> memory, size_t page, int advice) {
    const size_t lead = -std::bit_cast<uintptr_t>(memory.data()) % page;
    if (memory.size() >= lead + page) {
        madvise(const_cast<std::byte*>(memory.data() + lead), (memory.size() - lead) / page * page,
                advice);
    }
}

}  // namespace

void prefer_huge_pages(std::span<const std::byte> memory) {
    constexpr size_t huge_page = size_t{2} << 20;
    advise_on_pages(memory, huge_page, MADV_HUGEPAGE);
}

void give_back_pages(std::span<const std::byte> memory) {
    advise_on_pages(memory, static_cast<size_t>(getpagesize()), MADV_DONTNEED);
}

void give_back_large_blocks() {
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

}  // namespace ds
