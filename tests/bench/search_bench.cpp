// search-bench INDEX: prints the median microseconds for the top 10 of each line of input.
#include <algorithm>
#include <iostream>

#include "search/searcher.hpp"

int main(int argc, char** argv) {
    using Clock = std::chrono::steady_clock;
    constexpr size_t runs = 201;
    constexpr size_t top = 10;
    if (argc != 2) {
        return 2;
    }
    const ds::Searcher searcher{ds::Path(argv[1])};
    for (std::string line; std::getline(std::cin, line);) {
        std::vector<std::chrono::duration<double, std::micro>> times(runs);
        for (auto& time : times) {
            const auto start = Clock::now();
            ds::Plan plan = searcher.plan(line, {});
            if (ds::rank(plan, top).size() != top) {
                ds::fail("too few hits for {}", line);
            }
            time = Clock::now() - start;
        }
        std::ranges::sort(times);
        std::cout << times[runs / 2].count() << '\n';
    }
}
