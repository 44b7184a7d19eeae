#include "record/blocks.hpp"

#include "base/bytes.hpp"
#include "base/scan.hpp"

namespace ds {
namespace {

constexpr unsigned kind_bits = 4;

// Removes the digits at the start of the text and returns their value, which is at most `limit`.
uint64_t take_digits(std::string_view& text, uint64_t limit) {
    uint64_t number = 0;
    for (; !text.empty() && is_digit(text.front()); text.remove_prefix(1)) {
        number = std::min(10 * number + static_cast<uint64_t>(text.front() - '0'), limit);
    }
    return number;
}

std::optional<Block> take_block(std::string_view& text) {
    const auto letters =
        static_cast<size_t>(std::ranges::find_if_not(text, is_alpha) - text.begin());
    const auto kind = block_kind_names.find_exact(text.substr(0, letters));
    text.remove_prefix(letters);
    const auto level = static_cast<uint8_t>(take_digits(text, UINT8_MAX));
    if (!kind || text.size() < 2 || text[0] != ':' || !is_digit(text[1])) {
        return std::nullopt;
    }
    text.remove_prefix(1);
    return Block{static_cast<uint32_t>(take_digits(text, UINT32_MAX)), *kind, level};
}

}  // namespace

std::string format_blocks(std::span<const Block> blocks) {
    constexpr size_t longest_block = std::string_view("table255:4294967295 ").size();
    std::string text(blocks.size() * longest_block, ' ');
    char* out = text.data();
    char* const end = out + text.size();
    for (const Block& block : blocks) {
        out = std::ranges::copy(block_kind_names[block.kind], out).out;
        out = block.level == 0 ? out : std::to_chars(out, end, block.level).ptr;
        *out++ = ':';
        out = std::to_chars(out, end, block.at).ptr + 1;
    }
    text.resize(blocks.empty() ? 0 : static_cast<size_t>(out - text.data()) - 1);
    return text;
}

std::optional<Blocks> parse_blocks(std::string_view text) {
    Blocks blocks;
    blocks.reserve(std::min(count_of(text, ' ') + 1, most_blocks));
    while (!text.empty()) {
        const std::optional<Block> block = take_block(text);
        if (!block || (!blocks.empty() && block->at < blocks.back().at) ||
            blocks.size() == most_blocks) {
            return std::nullopt;
        }
        blocks.push_back(*block);
        text.remove_prefix(text.starts_with(' ') ? 1 : 0);
    }
    return blocks;
}

std::string pack_blocks(std::span<const Block> blocks) {
    std::string bytes;
    uint32_t previous = 0;
    for (const Block& block : blocks) {
        put_varint(bytes, uint64_t{block.level} << kind_bits | static_cast<uint64_t>(block.kind));
        put_varint(bytes, block.at - std::exchange(previous, block.at));
    }
    return bytes;
}

// A kind that a later release has added is read as a paragraph.
Blocks unpack_blocks(std::string_view bytes) {
    Blocks blocks;
    blocks.reserve(bytes.size() / 2);
    uint32_t at = 0;
    for (ByteReader reader(bytes); !reader.done();) {
        const uint64_t head = reader.varint();
        const uint64_t kind = head % (1U << kind_bits);
        const uint32_t distance = reader.varint32();
        if (distance > UINT32_MAX - at) {
            malformed_data();
        }
        at += distance;
        blocks.push_back(
            kind < block_kind_names.words.size()
                ? Block{at, static_cast<BlockKind>(kind), block_level(head >> kind_bits)}
                : Block{at});
    }
    return blocks;
}

Blocks blocks_fitting(Blocks blocks, std::string_view body) {
    while (!blocks.empty() && blocks.back().at >= body.size()) {
        blocks.pop_back();
    }
    const auto splits_word = [&](const Block& block) {
        return block.at > 0 && !is_space(body[block.at - 1]);
    };
    if (std::ranges::any_of(blocks, splits_word)) {
        blocks.clear();
    }
    return blocks;
}

}  // namespace ds
