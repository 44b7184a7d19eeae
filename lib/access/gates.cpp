#include "access/gates.hpp"

#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

bool is_access_name(std::string_view name) {
    return !name.empty() && name.size() <= longest_access_name && trim(name) == name &&
           name.find_first_of("\t\n") == name.npos && printable(name) == name;
}

// Adds the entries of a text without commas. Returns false if it is malformed.
bool add_entries(std::string_view text, Gate& gate) {
    std::vector<std::string_view> words = split(text, " \t\r\n");
    const auto is_entry = [](std::string_view word) {
        return (is_denial(word) && word.size() > 1) || parse_entry(word);
    };
    if (words.size() > 1 && std::none_of(words.begin() + 1, words.end(), is_entry)) {
        words = {trim(text)};
    }
    for (const std::string_view word : words) {
        auto entry = parse_entry(word);
        if (!entry) {
            return false;
        }
        gate.push_back(std::move(*entry));
    }
    return true;
}

}  // namespace

std::optional<std::string> parse_entry(std::string_view text) {
    const std::string_view principal = principal_of(text);
    const std::string sign(is_denial(text) ? 1 : 0, denial_mark);
    if (equals_nocase(principal, everyone)) {
        return sign + std::string(everyone);
    }
    for (const std::string_view mark : {user_mark, group_mark}) {
        if (starts_with_nocase(principal, mark) && is_access_name(principal.substr(mark.size()))) {
            return (sign + std::string(mark)).append(principal.substr(mark.size()));
        }
    }
    return std::nullopt;
}

std::optional<Gate> parse_gate(std::string_view text) {
    Gate gate;
    const bool is_sound = std::ranges::all_of(
        split(text, ",;"), [&](std::string_view piece) { return add_entries(piece, gate); });
    return is_sound && !gate.empty() && gate.size() <= most_access_entries ? std::optional(gate)
                                                                           : std::nullopt;
}

Gates without_gates(Gates gates, const Gates& taken) {
    for (const Gate& gate : taken) {
        if (const auto found = std::ranges::find(gates, gate); found != gates.end()) {
            gates.erase(found);
        }
    }
    return gates;
}

}  // namespace ds
