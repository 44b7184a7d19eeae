#include "index/write/definitions.hpp"

#include "base/bytes.hpp"
#include "query/definition.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

constexpr size_t longest_name = 200;

// Leaves out a number such as "19.3." at the start of a heading.
std::string_view without_number(std::string_view heading) {
    const size_t end = heading.find_first_not_of("0123456789.");
    const bool numbered = end > 0 && end != heading.npos && !is_alnum(heading[end]) &&
                          contains(heading.substr(0, end), ".");
    return numbered ? trim(heading.substr(end)) : heading;
}

// Returns the name without what describes it, as in "max_size (integer)" or "os — System calls".
std::string_view without_description(std::string_view text) {
    return text.substr(0, std::min({text.find_first_of("(=[<,", 1), text.find(": "),
                                    text.find(" — "), text.find(" – "), text.find(" - ")}));
}

// An id that ends in a digit was numbered by a program, and names nothing.
template <class Visit>
void each_name_in_ids(const Document& document, Visit visit) {
    for (ByteReader anchors(document.packed_anchors); !anchors.done();) {
        const size_t at = anchors.varint();
        if (const std::string_view id = anchors.string(); !id.empty() && !is_digit(id.back())) {
            visit(id, at);
            visit(contains(id, ".") ? id.substr(id.rfind('.') + 1) : "", at);
        }
    }
}

// Visits each name and its place in the body, but only if `may_start` accepts its first byte.
template <class MayStart, class Visit>
void each_name(const Document& document, const Blocks& blocks, MayStart may_start, Visit visit) {
    const auto offer = [&](std::string_view name, size_t at) {
        if (!name.empty() && name.size() <= longest_name && may_start(name.front())) {
            visit(name, at);
        }
    };
    const auto offer_described = [&](std::string_view text, size_t at, bool whole_too) {
        if (!text.empty() && may_start(text.front())) {
            const std::string_view name = without_description(text.substr(0, longest_name + 1));
            offer(name, at);
            offer(whole_too && name.size() < text.size() ? text : "", at);
        }
    };

    each_name_in_ids(document, offer);
    const std::string_view body = document.first("body");
    for (size_t i = 0; i < blocks.size(); ++i) {
        if (blocks[i].kind == BlockKind::heading) {
            offer_described(without_number(text_of_block(blocks, i, body)), blocks[i].at, true);
        } else if (blocks[i].kind == BlockKind::term) {
            offer_described(text_of_block(blocks, i, body), blocks[i].at, false);
        }
    }
    for (const Passage& passage : document.passages) {
        if (passage.section == (blocks.empty() ? "headings" : "title")) {
            offer_described(without_number(passage.text), 0, true);
        }
    }
}

}  // namespace

std::string definition_keys(const Document& document, std::string_view file_name) {
    std::vector<std::string> keys;
    each_name(
        document, blocks_fitting(document.blocks(), document.first("body")),
        [](char /*first*/) { return true; },
        [&](std::string_view name, size_t /*at*/) { keys.push_back(definition_key(name)); });
    if (!keys.empty()) {
        keys.push_back(definition_key(file_name.substr(0, file_name.rfind('.'))));
    }
    std::erase(keys, "");
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    return join(keys, " ");
}

std::optional<size_t> find_definition(const Document& document, const Blocks& blocks,
                                      std::string_view name) {
    const std::string key = definition_key(name);
    const char initial = fold(name).c_str()[0];
    std::optional<size_t> first;
    each_name(
        document, blocks, [&](char c) { return !is_alnum(c) || to_lower(c) == initial; },
        [&](std::string_view other, size_t at) {
            if (at < first.value_or(at + 1) && definition_key(other) == key) {
                first = at;
            }
        });
    return first;
}

}  // namespace ds
