#include "base/pages.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <bit>
#include <cstdint>

namespace ds {

void prefer_huge_pages(std::span<const std::byte> memory) {
    constexpr size_t huge_page = size_t{2} << 20;
    const size_t lead = -std::bit_cast<uintptr_t>(memory.data()) % huge_page;
    if (memory.size() >= lead + huge_page) {
        madvise(const_cast<std::byte*>(memory.data() + lead),
                (memory.size() - lead) / huge_page * huge_page, MADV_HUGEPAGE);
    }
}

void allocate_for_batches() {
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
}

}  // namespace ds
