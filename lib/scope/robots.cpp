#include "scope/robots.hpp"

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr double longest_delay_seconds = 1e6;

// Normalises percent-encoding, so that paths and patterns can be compared (RFC 9309, 2.2.2).
std::string comparable(std::string_view text) {
    static constexpr EncodeSet escaped(" \"<>^`{}'");
    return with_plain_escapes(percent_encoded(text, escaped));
}

// In a rule, "*" and a final "$" are special, and their percent escapes stand for the literal
// characters (RFC 9309, 2.2.3).
std::string comparable_rule(std::string_view text) {
    const bool anchored = text.ends_with('$');
    text.remove_suffix(anchored ? 1 : 0);
    return replaced(comparable(text), "$", "%24") + (anchored ? "$" : "");
}

std::string comparable_path(std::string_view path) {
    return replaced(replaced(comparable(path), "$", "%24"), "*", "%2A");
}

// Only "*" separates the literal parts of a pattern, so it is enough to take the first occurrence
// of each part. No backtracking is needed.
bool matches(std::string_view pattern, std::string_view path) {
    const bool anchored = pattern.ends_with('$');
    pattern.remove_suffix(anchored ? 1 : 0);
    const size_t star = pattern.find('*');
    if (star == std::string_view::npos) {
        return anchored ? path == pattern : path.starts_with(pattern);
    }
    if (!path.starts_with(pattern.substr(0, star))) {
        return false;
    }
    path.remove_prefix(star);

    const size_t last_star = pattern.rfind('*');
    for (const std::string_view part : split(pattern.substr(star, last_star - star), "*")) {
        const size_t found = path.find(part);
        if (found == std::string_view::npos) {
            return false;
        }
        path.remove_prefix(found + part.size());
    }
    const std::string_view tail = pattern.substr(last_star + 1);
    return anchored ? path.ends_with(tail) : contains(path, tail);
}

// Returns true if a User-agent value names the agent. "ExampleBot/2.1" names examplebot.
bool names_agent(std::string_view value, std::string_view agent) {
    const auto in_token = [](char c) { return is_alnum(c) || c == '-' || c == '_'; };
    return equals_nocase({value.begin(), std::ranges::find_if_not(value, in_token)}, agent);
}

class RobotsReader {
public:
    explicit RobotsReader(std::string_view agent) : agent_(agent) {}

    void read(std::string_view line, size_t number) {
        line = trim(cut(line, '#').first);
        const size_t end = line.find_first_of(contains(line, ":") ? ":" : " \t");
        if (end == std::string_view::npos) {
            return;
        }
        const std::string key = lowered(trim(line.substr(0, end)));
        const std::string_view value = trim(line.substr(end + 1));

        if (key == "user-agent") {
            read_agent(value);
        } else if (key == "sitemap") {
            sitemaps_.emplace_back(value);
        } else if (key == "allow" || key == "disallow") {
            in_rules_ = true;
            if (Robots* group = current(); group != nullptr && !value.empty()) {
                group->rules.push_back(
                    {key == "allow", comparable_rule(value), valid_utf8(line), number});
            }
        } else if (key == "crawl-delay") {
            read_delay(value);
        }
    }

    Robots take() {
        Robots robots = std::move(named_anywhere_ ? own_ : general_);
        robots.sitemaps = std::move(sitemaps_);
        return robots;
    }

private:
    void read_agent(std::string_view value) {
        if (std::exchange(in_rules_, false)) {
            for_us_ = for_all_ = false;
        }
        for_all_ = for_all_ || cut(value, ' ').first == "*";
        for_us_ = for_us_ || names_agent(value, agent_);
        named_anywhere_ = named_anywhere_ || for_us_;
    }

    void read_delay(std::string_view value) {
        const auto seconds = to_number<double>(value);
        if (Robots* group = current(); group != nullptr && seconds && *seconds >= 0) {
            group->delay = std::chrono::milliseconds(
                static_cast<int64_t>(std::min(*seconds, longest_delay_seconds) * 1000));
        }
    }

    Robots* current() {
        if (for_us_) {
            return &own_;
        }
        return for_all_ ? &general_ : nullptr;
    }

    std::string_view agent_;
    Robots own_;
    Robots general_;
    std::vector<std::string> sitemaps_;
    bool for_us_ = false;
    bool for_all_ = false;
    bool in_rules_ = false;
    bool named_anywhere_ = false;
};

}  // namespace

const RobotsRule* Robots::forbidding(std::string_view path) const {
    if (rules.empty() || path == "/robots.txt") {
        return nullptr;
    }
    const std::string subject = comparable_path(path);
    const auto strength = [](const RobotsRule& rule) {
        return std::pair(rule.pattern.size(), rule.allow);
    };
    const RobotsRule* best = nullptr;
    for (const RobotsRule& rule : rules) {
        if ((best == nullptr || strength(rule) > strength(*best)) &&
            matches(rule.pattern, subject)) {
            best = &rule;
        }
    }
    return best != nullptr && !best->allow ? best : nullptr;
}

Robots parse_robots(std::string_view text, std::string_view agent) {
    RobotsReader reader(agent);
    // Skips a byte order mark, even an incomplete one.
    text = {std::ranges::mismatch(text, std::string_view("\xEF\xBB\xBF")).in1, text.end()};
    for (size_t number = 1; !text.empty(); ++number) {
        const size_t end = std::min(text.find_first_of("\r\n"), text.size());
        reader.read(text.substr(0, end), number);
        text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
    }
    return reader.take();
}

}  // namespace ds
