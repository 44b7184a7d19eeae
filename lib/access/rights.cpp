#include "access/rights.hpp"

#include <fmt/core.h>
#include <set>

#include "base/strings.hpp"

namespace ds {
namespace {

using GateTexts = std::vector<std::string_view>;

// Each piece keeps its newline, so a gate without entries is a piece too.
GateTexts gate_texts(std::string_view text) {
    GateTexts gates;
    while (!text.empty()) {
        gates.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(gates.back().size());
    }
    return gates;
}

std::string joined_gates(const GateTexts& gates) {
    std::string text;
    std::ranges::for_each(gates, [&](std::string_view gate) { text += gate; });
    return text;
}

// Returns an empty text if the gate denies nobody.
std::string shortest_form(const Gate& gate) {
    std::vector<std::string_view> entries;
    std::unordered_set<std::string_view> decided;
    bool admits_others = false;
    for (const std::string& entry : gate) {
        if (principal_of(entry) == everyone) {
            admits_others = !is_denial(entry);
            break;
        }
        if (decided.insert(principal_of(entry)).second) {
            entries.emplace_back(entry);
        }
    }
    while (!entries.empty() && is_denial(entries.back()) != admits_others) {
        entries.pop_back();
    }
    if (entries.empty() && admits_others) {
        return {};
    }

    // The order of neighbours with the same sign makes no difference.
    for (auto run = entries.begin(); run != entries.end();) {
        const auto end = std::find_if(run, entries.end(), [&](std::string_view entry) {
            return is_denial(entry) != is_denial(*run);
        });
        std::sort(run, end);
        run = end;
    }
    if (admits_others) {
        entries.push_back(everyone);
    }
    std::string text;
    std::ranges::for_each(entries, [&](std::string_view entry) { text.append(entry) += '\t'; });
    return text + '\n';
}

}  // namespace

Rights::Rights(const Gates& gates) {
    std::set<std::string> texts;
    std::ranges::transform(gates, std::inserter(texts, texts.end()), shortest_form);
    text_ = joined_gates({texts.begin(), texts.end()});
}

Rights Rights::stored(std::string_view text) {
    Rights rights;
    rights.text_ = text;
    return rights;
}

Gates Rights::gates() const {
    Gates gates;
    for (const std::string_view gate : gate_texts(text_)) {
        const std::vector<std::string_view> entries = split(gate, "\t\n");
        gates.emplace_back(entries.begin(), entries.end());
    }
    return gates;
}

Rights Rights::with(const Rights& other) const {
    if (is_public() || other.is_public()) {
        return is_public() ? other : *this;
    }
    GateTexts both;
    std::ranges::set_union(gate_texts(text_), gate_texts(other.text_), std::back_inserter(both));
    return stored(joined_gates(both));
}

Rights Rights::without(const Rights& other) const {
    GateTexts rest;
    std::ranges::set_difference(gate_texts(text_), gate_texts(other.text_),
                                std::back_inserter(rest));
    return stored(joined_gates(rest));
}

std::string Rights::describe() const {
    std::vector<std::string> texts;
    for (const Gate& gate : gates()) {
        if (gate.empty()) {
            return "nobody";
        }
        texts.push_back("[" + join(gate, ", ") + "]");
    }
    return texts.empty() ? std::string(everyone) : join(texts, " and ");
}

AccessRule AccessRule::with(const AccessRule& other) const {
    return {is_stated || other.is_stated, takes_files || other.takes_files, fixed.with(other.fixed),
            origin};
}

std::string AccessRule::text() const {
    return is_stated
               ? fmt::format("{} {}\n{}", origin, takes_files ? "files" : "fixed", fixed.text())
               : "";
}

AccessRule AccessRule::stored(std::string_view text) {
    const auto [head, gates] = cut(text, '\n');
    return {!text.empty(), head.ends_with("files"), Rights::stored(gates),
            to_number<uint64_t>(cut(head, ' ').first).value_or(from_option)};
}

}  // namespace ds
