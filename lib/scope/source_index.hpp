// Finds the sources that may cover a URL, without looking at all of them.
#pragma once

#include "config/config.hpp"
#include "config/pattern_set.hpp"

namespace ds {

class SourceIndex {
public:
    // The sources must outlive the index.
    explicit SourceIndex(const std::vector<Source>& sources);

    // Places among the sources, in rising order. Every source that covers the URL is one of them.
    std::vector<size_t> candidates(std::string_view url) const;

    // The first source that is spelled out for this URL's origin and is no Disallow, or null.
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
