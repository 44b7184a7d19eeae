// Maps an enumeration's values to the words used in records, files and messages, and back.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/strings.hpp"

namespace ds {

// The words must be in the order of the enumeration's values, which must count up from zero.
template <class Enum, size_t count>
struct Names {
    std::array<std::string_view, count> words;

    constexpr std::string_view operator[](Enum value) const {
        return words[static_cast<size_t>(value)];
    }

    // Returns the value that the word names, or nothing. Ignores letter case.
    constexpr std::optional<Enum> find(std::string_view word) const {
        for (size_t i = 0; i < count; ++i) {
            if (equals_nocase(words[i], word)) {
                return static_cast<Enum>(i);
            }
        }
        return std::nullopt;
    }

    constexpr std::optional<Enum> find_exact(std::string_view word) const {
        for (size_t i = 0; i < count; ++i) {
            if (is_same_word(words[i], word)) {
                return static_cast<Enum>(i);
            }
        }
        return std::nullopt;
    }
};

template <class Enum, class... Words>
constexpr Names<Enum, sizeof...(Words)> names_for(Words... words) {
    return {{words...}};
}

}  // namespace ds
