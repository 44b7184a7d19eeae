// The settings that decide what an index holds. The index is rebuilt when they change.
#pragma once

#include <map>
#include <string>

#include "index/format/share.hpp"
#include "text/analyser.hpp"

namespace ds {

struct SectionRule {
    uint32_t number = 1;  // 0: not indexed
    uint32_t stored_bytes = 0;

    bool operator==(const SectionRule&) const = default;
};

// Increase this whenever an index would take other text from the same documents. The next writer
// then rebuilds the index, which can be searched until then.
constexpr uint32_t contents_version = 3;

struct IndexSettings {
    uint32_t analyser = analyser_version;
    uint32_t contents = contents_version;
    bool stemming = true;
    Share share;

    // A section without a rule is indexed and stored whole.
    std::map<std::string, SectionRule, std::less<>> sections;

    std::optional<unsigned> number_of(std::string_view section) const {
        const auto rule = sections.find(section);
        return rule == sections.end() ? std::nullopt : std::optional(rule->second.number);
    }

    bool operator==(const IndexSettings&) const = default;
};

}  // namespace ds
