#include "index/format/lost_pages.hpp"

#include <sys/auxv.h>
#include <sys/mman.h>

#include <atomic>
#include <bit>
#include <cerrno>
#include <csignal>
#include <tuple>

namespace ds {
namespace {

constinit std::atomic<uint64_t> lost_page_count = 0;

bool replace_with_zeros(char* address) {
    const size_t size = getauxval(AT_PAGESZ);
    char* page = address - std::bit_cast<uintptr_t>(address) % size;
    return mmap(page, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
                0) != MAP_FAILED;
}

// The count is increased first, so that no thread can read the zeros and then see the old count.
void on_bus_error(int number, siginfo_t* fault, void* /*context*/) {
    const int saved = errno;
    ++lost_page_count;
    if (fault->si_code != BUS_ADRERR || !replace_with_zeros(static_cast<char*>(fault->si_addr))) {
        std::ignore = std::signal(number, SIG_DFL);
        std::ignore = std::raise(number);
    }
    errno = saved;
}

}  // namespace

void survive_lost_pages() {
    struct sigaction action {};
    action.sa_sigaction = on_bus_error;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGBUS, &action, nullptr);
}

uint64_t lost_pages() {
    return lost_page_count;
}

}  // namespace ds
