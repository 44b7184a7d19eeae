// How much an occurrence counts in each section, for one query.
#pragma once

#include <array>

#include "index/snapshot.hpp"
#include "query/weights.hpp"

namespace ds {

// 0 if it does not count. `restriction` is the section that a term names, if any.
double section_weight(std::string_view name, const IndexSettings& settings, const Weights& weights,
                      std::string_view restriction);

// Over a whole snapshot, for the terms of a query that share one restriction to a section.
class Weighting {
public:
    struct Section {
        double weight = 0;
        double average_length = 1;
        std::array<Frequency, 256> values;  // by norm
    };

    // `restriction` is a section's name as a query gives it, or empty.
    Weighting(const Snapshot& snapshot, const Weights& weights, std::string restriction)
        : snapshot_(snapshot), weights_(weights), restriction_(std::move(restriction)) {}

    // Null if the section does not count.
    const Section* find(std::string_view name);

private:
    const Snapshot& snapshot_;
    const Weights& weights_;
    std::string restriction_;
    std::map<std::string_view, Section> sections_;
};

// The same by one segment's section numbers. Sections are set up as they are met.
class SegmentWeighting {
public:
    SegmentWeighting(Weighting& weighting, const Segment& segment)
        : weighting_(weighting), segment_(segment), slots_(segment.sections().size()) {}

    const Segment& segment() const { return segment_; }

    // Odd, and so above 0, wherever the section counts.
    Frequency frequency(SectionCount entry, DocId doc) {
        const Slot& slot = slot_of(entry.section);
        return slot.section == nullptr ? 0
                                       : entry.count * slot.section->values[slot.norms[doc]] | 1;
    }

    Frequency frequency(PostingsCursor& cursor) {
        const uint32_t head = cursor.head();
        if ((head & head_more) == 0) {
            return frequency({0, head >> head_count_shift}, cursor.doc());
        }
        Frequency sum = 0;
        for (const SectionCount& entry : cursor.counts()) {
            sum += frequency(entry, cursor.doc());
        }
        return sum;
    }

    // The bound in a skip entry assumes the segment's own weights and averages. Times this, and
    // plus rounding(), it holds for the query's.
    double bound_factor(SectionMask sections);
    Frequency rounding() const { return slots_.size() + 1; }

private:
    struct Slot {
        bool ready = false;
        const Weighting::Section* section = nullptr;
        Norms norms;
    };

    const Slot& slot_of(SectionId id) {
        return id < slots_.size() && slots_[id].ready ? slots_[id] : set_up(id);
    }
    const Slot& set_up(SectionId id);

    Weighting& weighting_;
    const Segment& segment_;
    std::vector<Slot> slots_;
};

}  // namespace ds
