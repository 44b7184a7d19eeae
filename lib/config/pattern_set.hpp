// Matches a URL against a list of patterns in one pass, however long the list is.
#pragma once

#include <vector>

#include "config/pattern.hpp"

namespace ds {

class PatternSet {
public:
    // The patterns must outlive the set.
    explicit PatternSet(std::vector<const Pattern*> patterns);
    PatternSet(const PatternSet&) = delete;
    PatternSet& operator=(const PatternSet&) = delete;
    ~PatternSet();

    // Returns the indexes of the patterns whose matches_url() is true, in ascending order.
    std::vector<size_t> matching(std::string_view url) const;

private:
    struct Automaton;

    // Appends the automaton's matches to `places`. Returns false if the automaton ran out of
    // memory.
    bool find(std::string_view url, std::vector<size_t>& places) const;

    std::vector<const Pattern*> patterns_;
    std::vector<size_t> negated_;
    std::unique_ptr<Automaton> automaton_;  // null if the list is empty or too large
};

}  // namespace ds
