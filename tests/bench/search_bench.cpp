// search-bench INDEX: for each line of input, prints the median microseconds for its top 10 with
// their URLs, and the number of those URLs.
#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "index/match/plan.hpp"
#include "index/match/rank.hpp"
#include "search/searcher.hpp"

namespace {

constexpr size_t rounds = 15;
constexpr size_t top = 10;

struct Trial {
    std::string query;
    std::array<std::chrono::duration<double, std::micro>, rounds> times{};
    size_t found = 0;
};

std::vector<std::string> top_urls(const ds::Searcher& searcher, const std::string& query) {
    ds::Plan plan = searcher.plan(query, {});
    std::vector<std::string> urls;
    for (const ds::Ranked& hit : ds::rank(plan, top)) {
        urls.emplace_back(hit.url());
    }
    return urls;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        return 2;
    }
    const ds::Searcher searcher{ds::Path(argv[1])};
    std::vector<Trial> trials;
    for (std::string line; std::getline(std::cin, line);) {
        trials.push_back({line});
    }
    for (size_t round = 0; round < rounds; ++round) {
        for (Trial& trial : trials) {
            const auto start = std::chrono::steady_clock::now();
            trial.found = top_urls(searcher, trial.query).size();
            trial.times[round] = std::chrono::steady_clock::now() - start;
        }
    }
    for (Trial& trial : trials) {
        std::ranges::sort(trial.times);
        std::cout << trial.times[rounds / 2].count() << ' ' << trial.found << '\n';
    }
}
