#include "url/link_resolver.hpp"

#include "base/strings.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr std::string_view step_up = "../";

// Whether the path can be appended to a folder's URL as it is.
bool is_plain_path(std::string_view path) {
    char before = '/';
    for (const char c : path) {
        if (!is_alnum(c) && c != '-' && c != '_' && (before == '/' || (c != '.' && c != '/'))) {
            return false;
        }
        before = c;
    }
    return !path.empty();
}

}  // namespace

std::optional<std::string> LinkResolver::resolve(std::string_view href) {
    size_t steps = 0;
    std::string_view path = href;
    for (; path.starts_with(step_up); path.remove_prefix(step_up.size())) {
        ++steps;
    }
    if (base_ == nullptr || !base_->host || steps >= folders_.size() || !is_plain_path(path)) {
        return normalise(href, base_);
    }

    std::string& folder = folders_[steps];
    if (folder.empty()) {
        folder =
            normalise(steps == 0 ? "./" : href.substr(0, steps * step_up.size()), base_).value();
    }
    std::string url;
    url.reserve(folder.size() + path.size());
    url.append(folder).append(path);
    return url;
}

}  // namespace ds
