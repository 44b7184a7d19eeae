// Splits text into words and folds them, the same way for indexing, querying and snippets.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace ds {

// Rises whenever the same text would give other terms, which makes every index rebuild itself.
constexpr uint32_t analyser_version = 1;

// Longer words are cut to this many bytes.
constexpr size_t longest_word = 64;

// Bit i describes byte i of a stretch of at most 64 bytes.
struct ByteClasses {
    uint64_t word = 0;     // ASCII letters and digits, and all other bytes of wider characters
    uint64_t foreign = 0;  // only the latter

    bool operator==(const ByteClasses&) const = default;
};

// Classifies the first 64 bytes and writes them to `lower` with ASCII letters in lower case.
ByteClasses classify(std::string_view text, char* lower);

namespace scalar {
ByteClasses classify(std::string_view text, char* lower);
}

// A word is a run of letters, digits and marks. In scripts written without spaces each character
// is a word, so that any run of them can be found as a phrase. Folding removes differences of
// case, accent and width.
class WordScanner {
public:
    // So many readable bytes start at word(), which lets a hash table load it in whole words.
    static constexpr size_t readable_bytes = 16;

    explicit WordScanner(std::string_view text) : text_(text) {}

    bool next() {
        if (starts_ == 0) {
            return next_slowly();
        }
        take_from_stretch();
        return true;
    }

    // Folded; valid until the next call of next().
    std::string_view word() const { return word_; }

    // Where the word stands in the text.
    size_t begin() const { return begin_; }
    size_t end() const { return end_; }

private:
    static constexpr size_t stretch = 64;

    void take_from_stretch() {
        const auto first = static_cast<size_t>(std::countr_zero(starts_));
        const auto last = static_cast<size_t>(std::countr_zero(ends_));
        starts_ &= starts_ - 1;
        ends_ &= ends_ - 1;
        word_ = {lower_.data() + first, last - first};
        begin_ = base_ + first;
        end_ = base_ + last;
    }

    bool next_slowly();
    bool take_general_word();

    std::string_view text_;
    size_t at_ = 0;  // where scanning goes on after the words of the current stretch

    // The ASCII words that lie wholly in the current stretch, as bits relative to base_.
    size_t base_ = 0;
    uint64_t starts_ = 0;
    uint64_t ends_ = 0;
    std::array<char, stretch + readable_bytes> lower_{};

    std::string folded_;
    std::string_view word_;
    size_t begin_ = 0;
    size_t end_ = 0;
};

}  // namespace ds
