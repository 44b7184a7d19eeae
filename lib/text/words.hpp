// Splits text into words, the same way for indexing, querying and snippets.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.hpp"
#include "text/script.hpp"

namespace ds {

// A range of bytes from `begin` up to, but not including, `end`.
struct Span {
    size_t begin = 0;
    size_t end = 0;

    size_t size() const { return end - begin; }
    std::string_view of(std::string_view text) const { return text.substr(begin, size()); }
    bool operator==(const Span&) const = default;
};

// Bit i describes byte i of a stretch of at most 64 bytes.
struct ByteClasses {
    uint64_t capital = 0;
    uint64_t small = 0;
    uint64_t digit = 0;
    uint64_t sign = 0;     // + and #
    uint64_t foreign = 0;  // not ASCII

    bool operator==(const ByteClasses&) const = default;
};

// Classifies the first 64 bytes and writes them to `lower` with ASCII letters in lower case.
ByteClasses classify(std::string_view text, char* lower);

namespace scalar {
ByteClasses classify(std::string_view text, char* lower);
}

// A word is a run of letters, digits and marks, or one letter with ++ or # after it. In Chinese,
// Japanese, Korean and Thai each character is a word, so that any run of them is found as a phrase.
class WordScanner {
public:
    // The number of readable bytes after spelling(). A hash table can therefore load the spelling
    // in whole machine words.
    static constexpr size_t readable_bytes = 16;

    explicit WordScanner(std::string_view text) : text_(text) {}

    bool next() {
        previous_end_ = span_.end;
        if (starts_ == 0) {
            return next_slowly();
        }
        take_from_stretch();
        return true;
    }

    // Makes next() go on at `at`, which must be a space after the current word.
    void skip_to(size_t at) {
        at_ = at;
        starts_ = 0;
        span_ = {at, at};
    }

    // Returns the current word with its ASCII letters in lower case, but not yet folded. The view
    // is valid until the next call of next().
    std::string_view spelling() const { return spelling_; }
    Span span() const { return span_; }
    std::string_view text() const { return text_; }

    // Rules out, quickly, most words for which Aliases would find nothing.
    bool may_have_aliases() const {
        if (spelling_.data() == copy_.data()) {
            return humped_;
        }
        const char before = text_[previous_end_];
        return span_.begin - previous_end_ == 1 ? before != ' ' : !is_ascii(before);
    }

    // Returns true if the current word is joined to the previous word, as in max_size, 1.2, a@b,
    // std::map or 図書.
    bool joined() const {
        const size_t gap = span_.begin - previous_end_;
        const char first = text_[previous_end_];
        if (gap == 1) {
            return first != ' ' && previous_end_ > 0 &&
                   (first == '_' || first == '.' || first == '-' || first == '@');
        }
        return gap == 0 ? glued_at_ == span_.begin
                        : gap == 2 && (first == ':' || first == '_') && previous_end_ > 0 &&
                              text_[previous_end_ + 1] == first;
    }

    // Returns the spans of the current word's parts, as in getUserName, ZT9020 or the python3 of
    // python3.11. Most words have no parts.
    std::span<const Span> parts() { return humped_ ? find_parts() : std::span<const Span>(); }
    // Like parts(), but adds runs of parts that people type as one word, such as username in
    // getUserName and iphone in iPhone15.
    std::span<const Span> parts_and_runs() {
        return humped_ ? find_runs() : std::span<const Span>();
    }
    std::string_view spelling(Span part) const {
        return spelling_.substr(part.begin - span_.begin, part.size());
    }

private:
    static constexpr size_t stretch = 64;

    void take_from_stretch() {
        const auto first = static_cast<size_t>(std::countr_zero(starts_));
        const auto last = static_cast<size_t>(std::countr_zero(ends_));
        starts_ &= starts_ - 1;
        ends_ &= ends_ - 1;
        humped_ = (humps_ & ((uint64_t{1} << last) - 1)) >> first != 0;
        spelling_ = {lower_.data() + first, last - first};
        span_ = {base_ + first, base_ + last};
    }

    bool next_slowly();
    bool take_general_word();
    void take_signs();
    bool goes_on(Character kind);
    std::span<const Span> find_parts();
    std::span<const Span> find_runs();

    std::string_view text_;
    size_t at_ = 0;  // where scanning goes on after the words of the current stretch

    // The ASCII words that lie wholly in the current stretch, as bits relative to base_.
    size_t base_ = 0;
    uint64_t starts_ = 0;
    uint64_t ends_ = 0;
    uint64_t humps_ = 0;  // where a part may start
    std::array<char, stretch + readable_bytes> lower_{};

    std::string_view spelling_;
    Span span_;
    size_t previous_end_ = 0;
    bool humped_ = false;
    std::string copy_;
    std::vector<Span> parts_;

    // The state for scripts in which each character is a word; see stands_alone().
    Character last_kind_ = Character::separator;
    size_t last_alone_end_ = 0;
    size_t glued_at_ = std::string_view::npos;
    size_t thai_begin_ = 0;
    std::vector<size_t> thai_ends_;
};

}  // namespace ds
