#include "index/write/definitions.hpp"

#include "query/definition.hpp"

namespace ds {
namespace {

constexpr size_t longest_name = 200;

// Leaves out a number such as "19.3." at the start of a heading.
std::string_view without_number(std::string_view heading) {
    const size_t end = heading.find_first_not_of("0123456789.");
    const bool numbered = end > 0 && end != heading.npos && !is_alnum(heading[end]) &&
                          contains(heading.substr(0, end), ".");
    return numbered ? heading.substr(end) : heading;
}

// Returns the name without what describes it, as in "max_size (integer)" or "os — System calls".
std::string_view without_description(std::string_view text) {
    return text.substr(0, std::min({text.find_first_of("(=[<,", 1), text.find(": "),
                                    text.find(" — "), text.find(" – "), text.find(" - ")}));
}

}  // namespace

void each_definition(const Document& document,
                     const std::function<void(const std::string& key, size_t at)>& visit) {
    const auto offer = [&](std::string_view name, size_t at) {
        if (const std::string key = name.size() > longest_name ? "" : definition_key(name);
            !key.empty()) {
            visit(key, at);
        }
    };
    const auto offer_heading = [&](std::string_view text, size_t at) {
        text = without_number(text);
        offer(text, at);
        if (const std::string_view name = without_description(text); name.size() < text.size()) {
            offer(name, at);
        }
    };

    // An id that ends in a digit was numbered by a program, and names nothing.
    for (const Anchor& anchor : document.anchors()) {
        if (!anchor.id.empty() && !is_digit(anchor.id.back())) {
            offer(anchor.id, anchor.at);
            if (const size_t dot = anchor.id.rfind('.'); dot != std::string::npos) {
                offer(std::string_view(anchor.id).substr(dot + 1), anchor.at);
            }
        }
    }
    const std::string_view body = document.first("body");
    const Blocks blocks = blocks_fitting(document.blocks(), body);
    for (size_t i = 0; i < blocks.size(); ++i) {
        if (blocks[i].kind == BlockKind::heading) {
            offer_heading(text_of_block(blocks, i, body), blocks[i].at);
        } else if (blocks[i].kind == BlockKind::term) {
            offer(without_description(text_of_block(blocks, i, body)), blocks[i].at);
        }
    }
    for (const Passage& passage : document.passages) {
        if (passage.section == (blocks.empty() ? "headings" : "title")) {
            offer_heading(passage.text, 0);
        }
    }
}

std::string definition_keys(const Document& document) {
    std::vector<std::string> keys;
    each_definition(document, [&](const std::string& key, size_t /*at*/) { keys.push_back(key); });
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    return join(keys, " ");
}

}  // namespace ds
