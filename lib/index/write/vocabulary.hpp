// Numbers the distinct spellings of a batch, and analyses each of them once for each language.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "index/format/terms.hpp"

namespace ds {

using WordId = uint32_t;

class Vocabulary {
public:
    Vocabulary();

    // A spelling of up to this many bytes is its own key.
    static constexpr size_t longest_short = 11;

    struct Key {
        uint64_t head = 0;  // the first eight bytes, or a long spelling's hash; never 0
        uint32_t tail = 0;  // the next three bytes, or a long spelling's size; then the set's mark

        bool operator==(const Key&) const = default;
    };

    // Twelve bytes must be readable from the start of the short spelling, which
    // WordScanner::spelling() guarantees. The key's place in the table starts to load at once.
    Key prepare_short(std::string_view spelling, TermSet set) const {
        const Key mask = masks[spelling.size()];
        const Key key{load<uint64_t>(spelling.data()) & mask.head,
                      (load<uint32_t>(spelling.data() + sizeof key.head) & mask.tail) |
                          set.mark() << mark_shift};
        __builtin_prefetch(&slots_[home_of(key.head, key.tail)]);
        return key;
    }

    // Both return the spelling's id, and add the spelling if it is new.
    WordId add_short(Key key, TermSet set) {
        Slot& slot = slot_for(key, [](WordId /*id*/) { return true; });
        return slot.head != 0 ? slot.id : insert_short(slot, key, set);
    }
    WordId add_long(std::string_view spelling, TermSet set);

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
        uint64_t head = 0;  // 0 in an empty slot
        uint32_t tail = 0;
        WordId id = 0;
    };

    static constexpr unsigned mark_shift = 24;
    static const std::array<Key, longest_short + 1> masks;  // by the size of the spelling

    // Starting at `offset`, text_ holds the word's stem term, its form term and, if the spelling is
    // long, the spelling.
    struct Entry {
        uint64_t offset : 48;
        uint8_t stem_size;
        uint8_t form_size;
    };

    std::string_view spelling_of(WordId id, size_t size) const {
        return {form_term(id).end(), size};
    }
    size_t home_of(uint64_t head, uint32_t tail) const {
        return ((head ^ head >> 29) + uint64_t{tail} * 0x85EBCA77C2B2AE63) * 0x9E3779B97F4A7C15 >>
               shift_;
    }

    // Returns the slot that has the key and whose word passes the test, or else an empty slot.
    template <class Test>
    Slot& slot_for(Key key, Test is_right) {
        for (size_t at = home_of(key.head, key.tail);; at = (at + 1) & (slots_.size() - 1)) {
            Slot& slot = slots_[at];
            if ((Key{slot.head, slot.tail} == key && is_right(slot.id)) || slot.head == 0) {
                return slot;
            }
        }
    }

    WordId insert_short(Slot& slot, Key key, TermSet set);
    WordId insert(Slot& slot, Key key, std::string_view spelling, TermSet set);
    void grow();

    unsigned shift_;
    std::vector<Slot> slots_;
    std::vector<Entry> entries_;
    std::string text_;
};

}  // namespace ds
