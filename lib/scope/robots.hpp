// robots.txt as in RFC 9309, with Crawl-delay and Sitemap.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

constexpr size_t longest_robots_txt = size_t{1} << 20;

struct RobotsRule {
    bool allow = false;
    std::string pattern;  // with plain escapes
    std::string text;     // as the file has it
    size_t line = 0;
};

// What one file says to one crawler.
struct Robots {
    std::vector<RobotsRule> rules;
    std::chrono::milliseconds delay{0};
    std::vector<std::string> sitemaps;

    // The rule that forbids the path, which includes the query; null if it is allowed.
    const RobotsRule* forbidding(std::string_view path) const;
};

Robots parse_robots(std::string_view text, std::string_view agent);

}  // namespace ds
