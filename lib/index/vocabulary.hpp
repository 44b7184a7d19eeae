// Numbers the distinct words of a batch, and stems each of them once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "text/stemmer.hpp"

namespace ds {

using WordId = uint32_t;

class Vocabulary {
public:
    explicit Vocabulary(Stemming stemming);

    // Eight bytes must be readable at the word's start, as they are for a WordScanner's.
    WordId add(std::string_view word) {
        const bool is_short = word.size() <= sizeof(uint64_t);
        const uint64_t key =
            is_short ? load<uint64_t>(word.data()) << (64 - 8 * word.size()) : hash64(word);
        for (size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
            const Slot& slot = slots_[at];
            if (slot.key == key && slot.size == word.size() &&
                (is_short || this->word(slot.id) == word)) {
                return slot.id;
            }
            if (slot.size == 0) {
                return insert(at, key, word);
            }
        }
    }

    size_t size() const { return entries_.size(); }
    size_t memory() const;

    // The word behind form_mark, which is its term if it differs from its stem.
    std::string_view form(WordId id) const {
        return {text_.data() + entries_[id].offset, entries_[id].word_size + 1U};
    }
    std::string_view word(WordId id) const { return form(id).substr(1); }

    std::string_view stem(WordId id) const {
        const std::string_view own = word(id);
        return is_plain(id) ? own : std::string_view(own.end(), entries_[id].stem_size);
    }

    // Whether the word is its own stem.
    bool is_plain(WordId id) const { return entries_[id].stem_size == 0; }

private:
    struct Slot {
        uint64_t key = 0;  // a short word itself, or a long one's hash
        WordId id = 0;
        uint32_t size = 0;
    };

    struct Entry {
        uint64_t offset : 48;
        uint8_t word_size;
        uint8_t stem_size;
    };

    size_t home_of(uint64_t key) const { return (key ^ key >> 29) * 0x9E3779B97F4A7C15 >> shift_; }
    WordId insert(size_t at, uint64_t key, std::string_view word);
    void grow();

    Stemmer stemmer_;
    unsigned shift_;
    std::vector<Slot> slots_;
    std::vector<Entry> entries_;
    std::string text_;
};

}  // namespace ds
