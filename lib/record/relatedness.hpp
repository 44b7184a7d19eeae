// Describes how a document stands among the others: which ones it is a copy of, and what the links
// to it say. The ledger works this out, and an index stores it with the document.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/names.hpp"

namespace ds {

// Ledgers and indexes store these numbers.
enum class CopyRole : uint8_t {
    alone,
    original,  // a search prefers it to the identical documents in its source
    copy,      // it is identical to an original in its source
    twin,      // it is identical only to documents in other sources
};
inline constexpr auto copy_role_names = names_for<CopyRole>("", "original", "copy", "twin");

struct Citations {
    static constexpr uint8_t highest_level = 8;

    std::vector<std::string> texts;  // a text that many links have is repeated
    uint8_t level = 0;               // 1 for one link, 2 for two or three, 3 for four to seven

    bool operator==(const Citations&) const = default;
};

struct Relatedness {
    CopyRole role = CopyRole::alone;
    uint64_t text_hash = 0;  // 0 if the role is `alone`
    Citations citations;
};

}  // namespace ds
