#include "index/write/vocabulary.hpp"

#include <utility>

#include "base/hash.hpp"
#include "base/pages.hpp"

namespace ds {
namespace {

constexpr unsigned first_bits = 8;

}  // namespace

constexpr std::array<Vocabulary::Key, Vocabulary::longest_short + 1> Vocabulary::masks = [] {
    std::array<Key, longest_short + 1> all;
    for (size_t size = 1; size < all.size(); ++size) {
        all[size] = size <= sizeof(uint64_t) ? Key{all[size - 1].head << 8 | 0xFF, 0}
                                             : Key{UINT64_MAX, all[size - 1].tail << 8 | 0xFF};
    }
    return all;
}();

Vocabulary::Vocabulary() : shift_(64 - first_bits), slots_(size_t{1} << first_bits) {}

size_t Vocabulary::memory() const {
    return entries_.size() * (3 * sizeof(Slot) + sizeof(Entry)) + text_.size();
}

// No text has the byte FF, so the key of a long spelling differs from every short one.
WordId Vocabulary::add_long(std::string_view spelling, TermSet set) {
    const Key key{hash64(spelling) | 1,
                  static_cast<uint32_t>(set.mark() << mark_shift | spelling.size() << 8 | 0xFF)};
    Slot& slot =
        slot_for(key, [&](WordId id) { return spelling_of(id, spelling.size()) == spelling; });
    return slot.head != 0 ? slot.id : insert(slot, key, spelling, set);
}

WordId Vocabulary::insert_short(Slot& slot, Key key, TermSet set) {
    std::array<char, longest_short + 1> spelling{};
    std::memcpy(spelling.data(), &key, longest_short);
    return insert(slot, key, spelling.data(), set);
}

WordId Vocabulary::insert(Slot& slot, Key key, std::string_view spelling, TermSet set) {
    const auto id = static_cast<WordId>(entries_.size());
    slot = {key.head, key.tail, id};
    const Analysis analysis = analyse(spelling, stemming_in(set));
    const std::string stem = ds::stem_term(set, analysis.stem);
    const std::string form = analysis.word == analysis.stem ? "" : ds::form_term(set, analysis);
    entries_.push_back({text_.size() & ((uint64_t{1} << 48) - 1), static_cast<uint8_t>(stem.size()),
                        static_cast<uint8_t>(form.size())});
    text_ += stem;
    text_ += form;
    text_ += spelling.size() > longest_short ? spelling : "";

    if (2 * entries_.size() > slots_.size()) {
        grow();
    }
    return id;
}

void Vocabulary::grow() {
    const std::vector<Slot> old = std::exchange(slots_, {});
    slots_.reserve(2 * old.size());
    prefer_huge_pages(std::as_bytes(std::span(slots_.data(), slots_.capacity())));
    slots_.resize(2 * old.size());
    --shift_;
    for (const Slot& slot : old) {
        if (slot.head != 0) {
            slot_for({slot.head, slot.tail}, [](WordId /*id*/) { return false; }) = slot;
        }
    }
}

}  // namespace ds
