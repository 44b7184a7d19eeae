#include "extract/html/selection.hpp"

namespace ds::html {
namespace {

bool passes(const Tokenizer& tag, const ElementTest& test) {
    return (test.tag.empty() || test.tag == tag.data()) &&
           std::ranges::all_of(test.attributes, [&](const AttributeTest& wanted) {
               const std::optional<std::string> value = tag.attribute(wanted.name);
               return value && wanted.passes(*value);
           });
}

}  // namespace

// The outermost ancestor that passes a test is always the best choice, so nothing is tried twice.
bool Selection::selects(const Tokenizer& tag, size_t depth) {
    bool selected = false;
    for (size_t i = 0; i < matched_.size(); ++i) {
        const std::vector<ElementTest>& tests = selectors_->all[i];
        std::vector<size_t>& depths = matched_[i];
        while (!depths.empty() && depths.back() >= depth) {
            depths.pop_back();
        }
        if (!passes(tag, tests[depths.size()])) {
            continue;
        }
        if (depths.size() + 1 == tests.size()) {
            selected = true;
        } else {
            depths.push_back(depth);
        }
    }
    return selected;
}

}  // namespace ds::html
