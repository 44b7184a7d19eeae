// The words that stand for an enumeration's values in records, files and messages.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/strings.hpp"

namespace ds {

// The words are given in the order of the values, which count from zero.
template <class Enum, size_t count>
struct Names {
    std::array<std::string_view, count> words;

    constexpr std::string_view operator[](Enum value) const {
        return words[static_cast<size_t>(value)];
    }

    // Ignores letter case.
    constexpr std::optional<Enum> find(std::string_view word) const {
        for (size_t i = 0; i < count; ++i) {
            if (equals_nocase(words[i], word)) {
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
