#include "index/write/vocabulary.hpp"

#include <utility>

#include "base/pages.hpp"

namespace ds {
namespace {

constexpr unsigned first_bits = 8;

}  // namespace

Vocabulary::Vocabulary() : shift_(64 - first_bits), slots_(size_t{1} << first_bits) {}

size_t Vocabulary::memory() const {
    return entries_.size() * (3 * sizeof(Slot) + sizeof(Entry)) + text_.size();
}

WordId Vocabulary::insert(std::string_view spelling, TermSet set) {
    const auto id = static_cast<WordId>(entries_.size());
    const Analysis analysis = analyser_.analyse(spelling, stemming_in(set));
    const std::string stem = ds::stem_term(set, analysis.stem);
    const std::string form = analysis.word == analysis.stem ? "" : ds::form_term(set, analysis);
    entries_.push_back({text_.size() & ((uint64_t{1} << 48) - 1), static_cast<uint8_t>(stem.size()),
                        static_cast<uint8_t>(form.size())});
    text_ += stem;
    text_ += form;
    text_ += spelling.size() > sizeof(uint64_t) ? spelling : "";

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
        if (slot.kind != 0) {
            size_t at = home_of(slot.key);
            while (slots_[at].kind != 0) {
                at = (at + 1) & (slots_.size() - 1);
            }
            slots_[at] = slot;
        }
    }
}

}  // namespace ds
