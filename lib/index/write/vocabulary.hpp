// Numbers the distinct spellings of a batch, and analyses each of them once for each language.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "index/format/terms.hpp"

namespace ds {

using WordId = uint32_t;

class Vocabulary {
public:
    Vocabulary();

    // Returns the spelling's id, adding the spelling if it is new. Eight bytes must be readable
    // from the start of `spelling`, which WordScanner::spelling() guarantees.
    WordId add(std::string_view spelling, TermSet set) {
        const bool is_short = spelling.size() <= sizeof(uint64_t);
        const uint64_t key = is_short
                                 ? load<uint64_t>(spelling.data()) << (64 - 8 * spelling.size())
                                 : hash64(spelling);
        const auto kind = static_cast<uint32_t>(spelling.size() << 8 | set.mark());
        for (size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
            const Slot& slot = slots_[at];
            if (slot.key == key && slot.kind == kind &&
                (is_short || spelling_of(slot.id, spelling.size()) == spelling)) {
                return slot.id;
            }
            if (slot.kind == 0) {
                slots_[at] = {key, static_cast<WordId>(entries_.size()), kind};
                return insert(spelling, set);
            }
        }
    }

    size_t size() const { return entries_.size(); }
    size_t memory() const;

    std::string_view stem_term(WordId id) const {
        return {text_.data() + entries_[id].offset, entries_[id].stem_size};
    }

    // Returns an empty string if the word is its own stem.
    std::string_view form_term(WordId id) const {
        return {stem_term(id).end(), entries_[id].form_size};
    }

private:
    struct Slot {
        uint64_t key = 0;  // a short spelling itself, or a long one's hash
        WordId id = 0;
        uint32_t kind = 0;  // the spelling's size and term set; 0 in an empty slot
    };

    // Starting at `offset`, text_ holds the word's stem term, its form term and, if the spelling is
    // longer than eight bytes, the spelling.
    struct Entry {
        uint64_t offset : 48;
        uint8_t stem_size;
        uint8_t form_size;
    };

    std::string_view spelling_of(WordId id, size_t size) const {
        return {form_term(id).end(), size};
    }
    size_t home_of(uint64_t key) const { return (key ^ key >> 29) * 0x9E3779B97F4A7C15 >> shift_; }
    WordId insert(std::string_view spelling, TermSet set);
    void grow();

    Analyser analyser_;
    unsigned shift_;
    std::vector<Slot> slots_;
    std::vector<Entry> entries_;
    std::string text_;
};

}  // namespace ds
