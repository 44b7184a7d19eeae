// Finds the places in a text where a word with one of a few starts may be, much faster than the
// text can be split into words.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace ds {

class StartFinder {
public:
    // `start` must be in lower case. Only its first three bytes count.
    void add(std::string_view start);

    // Whether the starts are few and long enough for a search to skip much.
    bool is_selective() const;

    // Returns the first place from `at` on that has a start in any case, or a byte outside ASCII.
    // Punctuation may stand for any later byte of a start, as in e-mail. Returns the size of the
    // text if there is no such place.
    size_t find(std::string_view text, size_t at) const;
    size_t scalar_find(std::string_view text, size_t at) const;

private:
    // A byte is 0 beyond the end of a short start.
    std::vector<std::array<char, 3>> starts_;
};

}  // namespace ds
