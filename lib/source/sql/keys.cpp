#include "source/sql/keys.hpp"

#include "base/hash.hpp"
#include "base/strings.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// An empty segment, "." and ".." would not survive in a URL, so this mark is put before them.
constexpr std::string_view mark = "%00";

bool needs_mark(std::string_view key) {
    return is_one_of(key, {"", ".", ".."});
}

std::string segment_for(std::string_view key) {
    return std::string(needs_mark(key) ? mark : "") + percent_encoded(key, file_name_set);
}

}  // namespace

std::vector<std::string> segments_of(std::string_view url) {
    std::vector<std::string> segments;
    for (std::string_view segment : split(cut(cut(url, ':').second, '?').first, "/")) {
        if (segment.starts_with(mark) && needs_mark(segment.substr(mark.size()))) {
            segment.remove_prefix(mark.size());
        }
        segments.push_back(percent_decoded(segment));
    }
    return segments;
}

std::optional<std::string> url_for_value(std::string_view base, std::string_view value,
                                         size_t room) {
    const Scheme scheme = contains(value, ":/") ? scheme_of(value) : Scheme::other;
    if (scheme == Scheme::htdb) {
        // The query has pasted a raw key into the URL, so "?" and "#" are part of the key.
        return normalise(percent_encoded(value, EncodeSet(" ?#")));
    }
    if (scheme != Scheme::other) {
        return normalise(value);
    }

    std::string url(base);
    const std::string_view folder = cut(base, ':').second;
    value.remove_prefix(folder.size() > 1 && value.starts_with(folder) ? folder.size() : 0);
    const bool listing = room > 1 && value.ends_with('/');
    value.remove_suffix(listing ? 1 : 0);
    for (size_t left = listing ? room - 1 : room; left > 1 && contains(value, "/"); --left) {
        url += segment_for(cut(value, '/').first) + "/";
        value = cut(value, '/').second;
    }
    return url + segment_for(value) + (listing ? "/" : "");
}

bool KeyCheck::accepts(std::string_view key) {
    // Only the first keys are compared. Repeated keys show up early, and memory must stay bounded.
    constexpr size_t most_compared = size_t{1} << 19;
    if (key.empty()) {
        ++missing_;
    } else if (hashes_.size() < most_compared) {
        hashes_.push_back(hash64(key));
    }
    return !key.empty();
}

std::vector<std::string> KeyCheck::faults() {
    std::vector<std::string> faults;
    if (missing_ > 0) {
        faults.push_back(counted(missing_, "row") + " left out because the url is empty");
    }
    std::ranges::sort(hashes_);
    if (const size_t repeated = std::ranges::unique(hashes_).size(); repeated > 0) {
        faults.push_back(counted(repeated, "row") +
                         " with the url of an earlier one, which is replaced");
    }
    return faults;
}
}  // namespace ds
