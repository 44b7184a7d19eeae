// Finds the elements that CSS selectors select, as a page's start tags go by.
#pragma once

#include "config/selector.hpp"
#include "extract/html/tokenizer.hpp"

namespace ds::html {

class Selection {
public:
    // `selectors` may be null, and must outlive this object.
    explicit Selection(const Selectors* selectors)
        : selectors_(selectors), matched_(selectors == nullptr ? 0 : selectors->all.size()) {}

    bool is_used() const { return !matched_.empty(); }

    // Must be called for every element with content, with the tokenizer at its start tag.
    bool selects(const Tokenizer& tag, size_t depth);

private:
    const Selectors* selectors_;
    // For each selector, the depths of the open elements that have passed its first tests.
    std::vector<std::vector<size_t>> matched_;
};

}  // namespace ds::html
