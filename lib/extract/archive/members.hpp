// Takes the files out of a zip, tar or 7z archive. They stay in memory, and their names are only
// ever a part of a URL.
#pragma once

#include "extract/archive/unpacker.hpp"
#include "record/parts.hpp"

namespace ds {

// Returns the kind of archive that the bytes start like, if any.
std::optional<Packing> packing_of(std::string_view bytes);

struct MemberRules {
    size_t largest = 0;

    // Returns the reason not to unpack a member, if there is one.
    std::function<std::optional<Reason>(const std::string& name)> refusal;
};

struct Members {
    std::vector<Member> files;
    std::optional<Reason> damage;  // why the rest of the archive could not be read
};

// Throws Unreadable if the members exceed the allowance, or if none can be read.
Members unpack_members(std::string_view bytes, Packing packing, const MemberRules& rules,
                       Allowance& allowance);

// Returns the bytes of the member that `url` names within the archive, however deeply it is nested.
// Returns nothing if there is no such member.
std::optional<std::string> unpack_member(std::string_view archive, std::string_view url,
                                         size_t largest);

}  // namespace ds
