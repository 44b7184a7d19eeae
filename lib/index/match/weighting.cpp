#include "index/match/weighting.hpp"

#include "base/deadline.hpp"
#include "query/query.hpp"

namespace ds {

double section_weight(std::string_view name, const IndexSettings& settings, const Weights& weights,
                      std::string_view restriction) {
    if (restriction.empty() ? name == margin_section : !names_section(restriction, name)) {
        return 0;
    }
    return weights.of(name, settings.number_of(name), settings.number_of("body"))
        .value_or(std::max(default_weight(name), restriction.empty() ? 0.0 : 1.0));
}

Weighting::Section Weighting::find(std::string_view name) {
    const double weight =
        section_weight(name, snapshot_.manifest().settings, weights_, restriction_);
    const auto totals = weight == 0 ? snapshot_.sections().end() : snapshot_.sections().find(name);
    if (totals == snapshot_.sections().end()) {
        return {};
    }

    Section section{weight, totals->second.average()};
    auto table = tables_.find(name);
    // A table pays off only if the section occurs in at least as many documents as the table has
    // entries.
    if (table == tables_.end() && totals->second.docs >= std::tuple_size_v<Table> &&
        tables_.size() < capacity()) {
        table = tables_.try_emplace(totals->first).first;
        for (size_t norm = 0; norm < table->second.size(); ++norm) {
            table->second[norm] = section.value(static_cast<Norm>(norm));
        }
    }
    section.table = table == tables_.end() ? nullptr : table->second.data();
    return section;
}

SegmentWeighting::SegmentWeighting(Weighting& weighting, const Segment& segment)
    : weighting_(weighting),
      segment_(segment),
      slots_(std::bit_ceil(std::min(segment.sections().size(), weighting.capacity()))),
      slot_mask_(slots_.size() - 1) {}

const SegmentWeighting::Slot& SegmentWeighting::slot_of(SectionId id) {
    Slot& slot = slots_[id & slot_mask_];
    if (slot.id != id) {
        count_work(1);
        const Weighting::Section section =
            weighting_.find(checked_at(segment_.sections(), id).name);
        slot = {id, section, section.weight == 0 ? Norms() : segment_.norms(id)};
    }
    return slot;
}

// If this were inlined, the loops over postings would become too large to be inlined themselves.
[[gnu::noinline]] Frequency SegmentWeighting::compute_frequency(SectionCount entry, DocId doc) {
    const Slot& slot = slot_of(entry.section);
    return slot.section.weight == 0 ? 0 : entry.count * slot.section.value(slot.norms[doc]) | 1;
}

Frequency SegmentWeighting::sum_of_sections(PostingsCursor& cursor) {
    Frequency sum = 0;
    for (const SectionCount& entry : cursor.counts()) {
        sum += frequency(entry, cursor.doc());
    }
    return sum;
}

double SegmentWeighting::factor_of(SectionId id) {
    const Weighting::Section& section = slot_of(id).section;
    const SectionInfo& assumed = segment_.sections()[id];
    const double lengthening = std::max(1.0, section.average_length / assumed.totals.average());
    return section.weight / assumed.weight * lengthening;
}

double SegmentWeighting::bound_factor(SectionMask sections) {
    constexpr double float_rounding = 1 + 1e-6;
    const size_t count = segment_.sections().size();
    double factor = 0;
    for (SectionId id = 0; id < std::min<size_t>(count, first_further_section); ++id) {
        factor = (sections & mask_of(id)) != 0 ? std::max(factor, factor_of(id)) : factor;
    }

    if ((sections & mask_of(first_further_section)) != 0) {
        if (!further_factor_) {
            double highest = 0;
            for (SectionId id = first_further_section; id < count; ++id) {
                highest = std::max(highest, factor_of(id));
            }
            further_factor_ = highest;
        }
        factor = std::max(factor, *further_factor_);
    }
    return factor * frequency_unit * float_rounding;
}

}  // namespace ds
