// Parses and applies robots.txt as defined in RFC 9309, plus Crawl-delay and Sitemap lines.
#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

constexpr size_t longest_robots_txt = size_t{1} << 20;

struct RobotsRule {
    bool allow = false;
    std::string pattern;  // normalised by with_plain_escapes()
    std::string text;     // the rule as it is written in the file
    size_t line = 0;
};

// The parts of one robots.txt that apply to one crawler.
struct Robots {
    std::vector<RobotsRule> rules;
    std::chrono::milliseconds delay{0};
    std::vector<std::string> sitemaps;

    // Returns the rule that forbids the path, or null if it is allowed. `path` includes the query.
    const RobotsRule* forbidding(std::string_view path) const;
};

Robots parse_robots(std::string_view text, std::string_view agent);

}  // namespace ds
