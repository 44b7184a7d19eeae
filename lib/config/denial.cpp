#include "config/denial.hpp"

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/strings.hpp"
#include "config/pattern.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

// Whether the pattern begins as a whole URL does, as in "https://h/*", "ftp*" or "*.log".
bool starts_like_url(std::string_view wildcard) {
    const size_t wild = wildcard.find_first_of("*?");
    const std::string literal(wildcard.substr(0, wild));
    return wild == 0 || contains(literal, "://") || scheme_of(literal) != Scheme::other ||
           (wild != std::string_view::npos && scheme_of(literal + ":") != Scheme::other);
}

// Returns whether the path starts at the root of this machine's file system, as "/srv/share/x"
// does. If there is no folder /private, then "/private/" means a folder of that name at any depth.
bool starts_at_root(std::string_view path) {
    const std::string_view first = cut(path.substr(1), '/').first;
    std::error_code ignored;
    return first.find_first_of("*?") != std::string_view::npos ||
           std::filesystem::exists(Path("/") / first, ignored);
}

// Returns the expression for what must come before a pattern that is not a whole URL.
std::string_view start_for(std::string_view pattern) {
    if (pattern.starts_with('/')) {
        return starts_at_root(pattern) ? "^(?:[a-z]+://[^/]*)?" : "";
    }
    const bool is_ending = pattern.starts_with('.') && !contains(pattern, "/");
    return is_ending ? "" : "(?:^|/)";
}

// Whether the last name in the pattern has no wildcard, and so may be the name of a folder.
bool ends_in_name(std::string_view pattern) {
    pattern.remove_suffix(pattern.ends_with('/') ? 1 : 0);
    const std::string_view name = pattern.substr(pattern.rfind('/') + 1);
    return !name.empty() && name.find_first_of("*?") == std::string_view::npos;
}

std::optional<std::string> whole_url_expression(std::string_view pattern) {
    if (!ends_in_name(pattern)) {
        return std::nullopt;
    }
    const bool open = pattern.starts_with('*');
    const std::string body = wildcard_expression(pattern.substr(open ? 1 : 0));
    const std::string_view start = open ? "" : "^";
    if (!pattern.ends_with('/')) {
        return fmt::format("{}{}(?:/|$)", start, body);
    }
    // On a web site, a URL that ends in a slash is a page, which can be denied by itself.
    if (open) {
        return fmt::format("{0}$|^file:.*{0}", body);
    }
    return scheme_of(pattern) == Scheme::file ? std::optional("^" + body) : std::nullopt;
}

}  // namespace

std::optional<std::string> denial_expression(std::string_view wildcard) {
    if (wildcard.empty() || starts_like_url(wildcard)) {
        return whole_url_expression(wildcard);
    }
    const std::string slashed = replaced(wildcard, "\\", "/");
    std::string_view pattern = slashed;
    pattern.remove_prefix(pattern.starts_with("./") && pattern.size() > 2 ? 2 : 0);
    const std::string_view start = start_for(pattern);
    const std::string_view end = pattern.ends_with('*')   ? ""
                                 : !ends_in_name(pattern) ? "$"
                                 : pattern.ends_with('/') ? ""
                                                          : "(?:/|$)";
    pattern.remove_suffix(pattern.ends_with('*') ? 1 : 0);
    return fmt::format("{}{}{}", start, wildcard_expression(pattern), end);
}

}  // namespace ds
