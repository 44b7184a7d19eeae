// Computes how much an occurrence of a word counts in each section, for one query.
#pragma once

#include <array>

#include "index/format/snapshot.hpp"
#include "query/weights.hpp"

namespace ds {

// Returns a section's weight, or 0 if the section does not count. `restriction` is the section that
// the term names, as in title:backup, or is empty.
double section_weight(std::string_view name, const IndexSettings& settings, const Weights& weights,
                      std::string_view restriction);

// Holds the section weights for a whole snapshot. The terms of a query that have the same
// restriction share one Weighting.
class Weighting {
public:
    struct Section {
        double weight = 0;  // 0 if the section does not count
        double average_length = 1;
        const Frequency* table = nullptr;  // value() for each norm, if the section is common

        // Returns the frequency that one occurrence adds in a section whose length has this norm.
        Frequency value(Norm norm) const {
            return static_cast<Frequency>(frequency_unit *
                                          occurrence_value(weight, norm, average_length));
        }
    };

    // `restriction` is a section's name as a query gives it, or empty.
    Weighting(const Snapshot& snapshot, const Weights& weights, std::string restriction)
        : snapshot_(snapshot), weights_(weights), restriction_(std::move(restriction)) {}

    Section find(std::string_view name);

    // Returns how many sections are worth caching. A restriction leaves only a few that count.
    size_t capacity() const { return restriction_.empty() ? 2048 : 64; }

private:
    using Table = std::array<Frequency, 256>;

    const Snapshot& snapshot_;
    const Weights& weights_;
    std::string restriction_;
    std::map<std::string_view, Table> tables_;
};

// Gives access to a Weighting by the section numbers of one segment. A section is set up on first
// use and kept in a cache of limited size, because a segment may have a million sections.
class SegmentWeighting {
public:
    SegmentWeighting(Weighting& weighting, const Segment& segment);

    const Segment& segment() const { return segment_; }

    // Returns the weighted frequency of the entry's occurrences. If the section counts, the lowest
    // bit is set so that the result is never 0.
    [[gnu::always_inline]] Frequency frequency(SectionCount entry, DocId doc) {
        const Slot& slot = slots_[entry.section & slot_mask_];
        if (slot.id == entry.section && slot.section.table != nullptr) [[likely]] {
            return entry.count * slot.section.table[slot.norms[doc]] | 1;
        }
        return slot.id == entry.section && slot.section.weight == 0 ? 0
                                                                    : compute_frequency(entry, doc);
    }

    [[gnu::always_inline]] Frequency frequency(PostingsCursor& cursor) {
        const uint32_t head = cursor.head();
        return (head & head_more) == 0 ? frequency({0, head >> head_count_shift}, cursor.doc())
                                       : sum_of_sections(cursor);
    }

    // Moves the cursor, within its block, past documents before `last` whose frequency is below
    // `least`. It may stop earlier. This is the hottest loop of most searches.
    DocId pass_weak(PostingsCursor& cursor, DocId last, Frequency least) const {
        const Slot& slot = slots_.front();
        if (slot.id != 0 || slot.section.table == nullptr || !slot.norms.dense()) {
            return cursor.doc();
        }
        return cursor.pass_while(
            [=, table = slot.section.table, norms = slot.norms](DocId doc, uint32_t head) {
                return doc < last && (head & head_more) == 0 &&
                       ((head >> head_count_shift) * table[norms.of_dense(doc)] | 1) < least;
            });
    }

    // The bound in a skip entry assumes the segment's own weights and average lengths. The bound
    // for the query's weights and averages is that bound times bound_factor(), plus rounding().
    double bound_factor(SectionMask sections);
    Frequency rounding() const { return segment_.sections().size() + 1; }

private:
    struct Slot {
        uint64_t id = std::numeric_limits<uint64_t>::max();  // an invalid id marks an unused slot
        Weighting::Section section;
        Norms norms;
    };

    const Slot& slot_of(SectionId id);
    Frequency compute_frequency(SectionCount entry, DocId doc);
    Frequency sum_of_sections(PostingsCursor& cursor);
    double factor_of(SectionId id);

    Weighting& weighting_;
    const Segment& segment_;
    std::vector<Slot> slots_;
    size_t slot_mask_;
    // The highest factor among the sections that share the last bit of a SectionMask.
    std::optional<double> further_factor_;
};

}  // namespace ds
