#include "index/weighting.hpp"

#include "query/query.hpp"

namespace ds {

double section_weight(std::string_view name, const IndexSettings& settings, const Weights& weights,
                      std::string_view restriction) {
    if (!restriction.empty() && !names_section(restriction, name)) {
        return 0;
    }
    return weights.of(name, settings.number_of(name), settings.number_of("body"))
        .value_or(std::max(default_weight(name), restriction.empty() ? 0.0 : 1.0));
}

const Weighting::Section* Weighting::find(std::string_view name) {
    const auto totals = snapshot_.sections().find(name);
    const double weight =
        section_weight(name, snapshot_.manifest().settings, weights_, restriction_);
    if (totals == snapshot_.sections().end() || weight == 0) {
        return nullptr;
    }

    const auto [entry, is_new] = sections_.try_emplace(totals->first);
    Section& section = entry->second;
    if (is_new) {
        section.weight = weight;
        section.average_length = totals->second.average();
        for (size_t norm = 0; norm < section.values.size(); ++norm) {
            section.values[norm] = static_cast<Frequency>(
                frequency_unit *
                occurrence_value(weight, static_cast<Norm>(norm), section.average_length));
        }
    }
    return &section;
}

const SegmentWeighting::Slot& SegmentWeighting::set_up(SectionId id) {
    if (id >= slots_.size()) {
        malformed_data();
    }
    const Weighting::Section* section = weighting_.find(segment_.sections()[id].name);
    return slots_[id] = {true, section, section == nullptr ? Norms() : segment_.norms(id)};
}

double SegmentWeighting::bound_factor(SectionMask sections) {
    constexpr double float_rounding = 1 + 1e-6;
    double factor = 0;
    for (SectionId id = 0; id < slots_.size(); ++id) {
        const Weighting::Section* section =
            (sections & mask_of(id)) != 0 ? slot_of(id).section : nullptr;
        if (section != nullptr) {
            const SectionInfo& assumed = segment_.sections()[id];
            const double lengthening =
                std::max(1.0, section->average_length / assumed.totals.average());
            factor = std::max(factor, section->weight / assumed.weight * lengthening);
        }
    }
    return factor * frequency_unit * float_rounding;
}

}  // namespace ds
