// How much an occurrence counts in each section, for one query.
#pragma once

#include <array>

#include "index/format/snapshot.hpp"
#include "query/weights.hpp"

namespace ds {

// 0 if it does not count. `restriction` is the section that a term names, if any.
double section_weight(std::string_view name, const IndexSettings& settings, const Weights& weights,
                      std::string_view restriction);

// Over a whole snapshot, for the terms of a query that share one restriction to a section.
class Weighting {
public:
    struct Section {
        double weight = 0;  // 0 if it does not count
        double average_length = 1;
        const Frequency* table = nullptr;  // value() for each norm, if the section is common

        // What one occurrence counts for.
        Frequency value(Norm norm) const {
            return static_cast<Frequency>(frequency_unit *
                                          occurrence_value(weight, norm, average_length));
        }
    };

    // `restriction` is a section's name as a query gives it, or empty.
    Weighting(const Snapshot& snapshot, const Weights& weights, std::string restriction)
        : snapshot_(snapshot), weights_(weights), restriction_(std::move(restriction)) {}

    Section find(std::string_view name);

    // How many sections are worth remembering. Few count for a term that names one.
    size_t capacity() const { return restriction_.empty() ? 2048 : 64; }

private:
    using Table = std::array<Frequency, 256>;

    const Snapshot& snapshot_;
    const Weights& weights_;
    std::string restriction_;
    std::map<std::string_view, Table> tables_;
};

// The same by one segment's section numbers. Sections are set up as they are met, and only so many
// are kept, since a segment may have a million.
class SegmentWeighting {
public:
    SegmentWeighting(Weighting& weighting, const Segment& segment);

    const Segment& segment() const { return segment_; }

    // Odd, and so above 0, wherever the section counts.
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

    // The bound in a skip entry assumes the segment's own weights and averages. Times this, and
    // plus rounding(), it holds for the query's.
    double bound_factor(SectionMask sections);
    Frequency rounding() const { return segment_.sections().size() + 1; }

private:
    struct Slot {
        uint64_t id = std::numeric_limits<uint64_t>::max();  // no section's, until it is set up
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
    std::optional<double> further_factor_;  // the highest of those that share a mask's last bit
};

}  // namespace ds
