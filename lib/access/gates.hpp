// Defines access rights as people and stages write them. A reader must pass every gate, and the
// first entry of a gate that matches the reader decides.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

// Each entry is a result of parse_entry(). A gate without entries lets nobody pass.
using Gate = std::vector<std::string>;
using Gates = std::vector<Gate>;

constexpr std::string_view everyone = "everyone";
constexpr std::string_view user_mark = "user:";
constexpr std::string_view group_mark = "group:";
constexpr char denial_mark = '-';

// A name that starts with this character is a numeric id, as in user:#1001.
constexpr char id_mark = '#';

constexpr size_t longest_access_name = 1024;
constexpr size_t most_access_entries = 100'000;

// Returns the entry with its keyword in lower case, or nothing if the text is not an entry.
std::optional<std::string> parse_entry(std::string_view text);

// Parses entries that are separated by commas or spaces. A name may contain spaces, unless another
// entry follows it without a comma. Returns nothing if the text is malformed or has no entry.
std::optional<Gate> parse_gate(std::string_view text);

constexpr bool is_denial(std::string_view entry) {
    return entry.starts_with(denial_mark);
}

// Returns the user or group that the entry is about, as an entry that lets them pass.
constexpr std::string_view principal_of(std::string_view entry) {
    return entry.substr(is_denial(entry) ? 1 : 0);
}

// Removes one gate from `gates` for each equal gate in `taken`.
Gates without_gates(Gates gates, const Gates& taken);

}  // namespace ds
