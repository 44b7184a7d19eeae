// Finds the sources that may cover a URL, without looking at all of them.
#pragma once

#include "config/config.hpp"
#include "config/pattern_set.hpp"

namespace ds {

class SourceIndex {
public:
    // The sources must outlive the index.
    explicit SourceIndex(const std::vector<Source>& sources);

    // Returns indexes into the sources, in ascending order. They include every source that covers
    // the URL, and may include others.
    std::vector<size_t> candidates(std::string_view url) const;

    // Returns the first source whose prefix has this URL's origin and whose method is not Disallow,
    // or null if there is none.
    const Source* first_on_site(std::string_view url) const;

private:
    StringMap<std::vector<size_t>> by_prefix_;  // Server lines, by their URL in lower case
    std::vector<size_t> prefix_lengths_;
    std::vector<size_t> realms_;
    std::optional<PatternSet> realm_patterns_;
    std::vector<size_t> unbounded_;  // Subnet and "Server world" lines
    StringMap<const Source*> by_origin_;
};

}  // namespace ds
