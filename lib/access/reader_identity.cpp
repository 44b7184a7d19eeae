#include "access/reader_identity.hpp"

#include "base/strings.hpp"

namespace ds {
namespace {

bool is_unknowable(const ReaderIdentity& reader, std::string_view principal) {
    if (cut(principal, ':').second.starts_with(id_mark)) {
        return !reader.knows_ids;
    }
    return principal.starts_with(group_mark) && !reader.knows_groups;
}

bool passes(const ReaderIdentity& reader, std::string_view gate) {
    while (!gate.empty()) {
        const auto [entry, rest] = cut(gate, '\t');
        const std::string_view principal = principal_of(entry);
        if (principal == everyone || std::ranges::binary_search(reader.principals, principal) ||
            (is_denial(entry) && is_unknowable(reader, principal))) {
            return !is_denial(entry);
        }
        gate = rest;
    }
    return false;
}

}  // namespace

bool ReaderIdentity::may_read(std::string_view rights) const {
    while (!rights.empty()) {
        const auto [gate, rest] = cut(rights, '\n');
        if (name.empty() || !passes(*this, gate)) {
            return false;
        }
        rights = rest;
    }
    return true;
}

Rights ReaderIdentity::refusals(const Rights& rights) const {
    Gates gates = rights.gates();
    std::erase_if(gates, [&](const Gate& gate) { return may_read(Rights({gate}).text()); });
    return Rights(gates);
}

}  // namespace ds
