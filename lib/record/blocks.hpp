// Describes the structure of a body: where each paragraph, heading, list item, table cell and line
// of code starts. ds-record(5) gives the form that a record has.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/names.hpp"

namespace ds {

// The numbers are stored, so a new kind goes at the end.
enum class BlockKind : uint8_t {
    paragraph,  // its level is the depth of the list that it is in
    heading,    // its level is from 1 to 6
    item,       // its level is the depth of its list
    numbered,   // an item of a numbered list
    table,      // the first cell of a table; a cell's level is its column, counted from 0
    row,        // the first cell of a further row
    cell,       // a further cell of the row
    code,       // the first line of a piece of code; its level is its indentation
    line,       // a further line of the block before it; in code, its level is its indentation
    contents,   // a paragraph or item that is only a link, as in a table of contents
    term,       // the term of a definition list; its level is as for a paragraph
};
inline constexpr auto block_kind_names =
    names_for<BlockKind>("p", "h", "li", "ol", "table", "tr", "td", "pre", "br", "toc", "dt");

constexpr bool is_cell(BlockKind kind) {
    return kind == BlockKind::table || kind == BlockKind::row || kind == BlockKind::cell;
}

// A block ends where the next one starts. Only a line of code can be empty.
struct Block {
    uint32_t at = 0;  // in bytes
    BlockKind kind = BlockKind::paragraph;
    uint8_t level = 0;

    bool operator==(const Block&) const = default;
};

using Blocks = std::vector<Block>;

// The text after this many blocks is kept, as part of the last block.
constexpr size_t most_blocks = 1'000'000;

constexpr uint8_t block_level(size_t level) {
    return static_cast<uint8_t>(level < UINT8_MAX ? level : UINT8_MAX);
}

// Returns the text of blocks[index], without the space after it. The blocks must fit the body.
inline std::string_view text_of_block(std::span<const Block> blocks, size_t index,
                                      std::string_view body) {
    const size_t end = index + 1 < blocks.size() ? blocks[index + 1].at : body.size();
    return trim(body.substr(blocks[index].at, end - blocks[index].at));
}

// Converts to and from a text such as "h1:0 p:12 li1:95". Returns nothing if it is malformed.
std::string format_blocks(std::span<const Block> blocks);
std::optional<Blocks> parse_blocks(std::string_view text);

// Converts to and from the stored form. Unpacking throws Damaged.
std::string pack_blocks(std::span<const Block> blocks);
Blocks unpack_blocks(std::string_view bytes);

// Returns the blocks that lie within the body. Returns none if one starts inside a word, which
// means that a stage has changed the body and not its blocks.
Blocks blocks_fitting(Blocks blocks, std::string_view body);

}  // namespace ds
