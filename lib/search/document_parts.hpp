// Decides which parts of a stored document a reader is shown, and in which order.
#pragma once

#include "record/document.hpp"
#include "search/sought.hpp"

namespace ds {

struct DocumentPart {
    enum class Kind { title, field, body };

    Kind kind;
    std::string_view section;
    std::string_view text;
    Blocks blocks;  // they cover the whole text

    // Returns the name by which a field is shown.
    std::string_view label() const;
};

// Leaves out the margin, and the sections that repeat others or only describe the document.
std::vector<DocumentPart> parts_of(const Document& document);

// One paragraph, heading, cell or the like, ready to be shown.
struct ShownBlock {
    std::string label;  // set on the first block of a field
    BlockKind kind = BlockKind::paragraph;
    uint8_t level = 0;
    std::string text;
    std::vector<Span> marks;
    bool is_passage = false;  // it answers the query best
};

// `passage` is the place in the body where the snippet is from. Without one, the first block with a
// mark is the passage.
std::vector<ShownBlock> shown_blocks(const Document& document, Sought& sought,
                                     std::optional<size_t> passage);

// Whether the page asks search engines not to show their copy of it.
bool forbids_archive(const Document& document);

}  // namespace ds
