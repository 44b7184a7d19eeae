#include "index/vocabulary.hpp"

#include <utility>

#include "index/format.hpp"

namespace ds {
namespace {

constexpr unsigned first_bits = 8;

}  // namespace

Vocabulary::Vocabulary(Stemming stemming)
    : stemmer_(stemming), shift_(64 - first_bits), slots_(size_t{1} << first_bits) {}

size_t Vocabulary::memory() const {
    return entries_.size() * (3 * sizeof(Slot) + sizeof(Entry)) + text_.size();
}

WordId Vocabulary::insert(size_t at, uint64_t key, std::string_view word) {
    const auto id = static_cast<WordId>(entries_.size());
    slots_[at] = {key, id, static_cast<uint32_t>(word.size())};

    std::string_view stem = stemmer_.stem(word);
    stem = stem == word ? std::string_view() : stem;
    entries_.push_back({text_.size() & ((uint64_t{1} << 48) - 1), static_cast<uint8_t>(word.size()),
                        static_cast<uint8_t>(stem.size())});
    text_ += form_mark;
    text_ += word;
    text_ += stem;

    if (2 * entries_.size() > slots_.size()) {
        grow();
    }
    return id;
}

void Vocabulary::grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    --shift_;
    for (const Slot& slot : old) {
        if (slot.size != 0) {
            size_t at = home_of(slot.key);
            while (slots_[at].size != 0) {
                at = (at + 1) & (slots_.size() - 1);
            }
            slots_[at] = slot;
        }
    }
}

}  // namespace ds
