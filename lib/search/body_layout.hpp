// Finds the sentences of a stored text, and tells prose from a title and a table of contents.
#pragma once

#include "record/blocks.hpp"
#include "text/words.hpp"

namespace ds {

// How well a place suits a snippet. A later value suits it better.
enum class Fitness { title, contents, heading, prose };

class BodyLayout {
public:
    // `text` must outlive the layout. Without blocks, an empty line separates paragraphs.
    explicit BodyLayout(std::string_view text, Blocks blocks = {}, std::string_view title = {});

    std::string_view text() const { return text_; }
    const Blocks& blocks() const { return blocks_; }
    Fitness fitness_at(size_t at) const;
    BlockKind kind_at(size_t at) const;

    // Returns where a snippet starts that shows no match: at the first prose after the title.
    size_t opening() const;

    // These two look at most `reach` bytes far. An end is the place before the space that follows.
    std::optional<size_t> sentence_start(size_t at, size_t reach) const;
    std::optional<size_t> sentence_end(size_t at, size_t reach) const;

    // Whether a paragraph, a heading, an item, a row or a piece of code starts here.
    bool starts_paragraph(size_t at) const;
    // Returns the stretch around this place that a browser shows without any break.
    Span block_at(size_t at) const;
    size_t skip_spaces(size_t at) const;

private:
    Blocks::const_iterator block_after(size_t at) const;
    bool starts_sentence(size_t at) const;

    std::string_view text_;
    Blocks blocks_;
    size_t title_end_ = 0;  // where the text after a repetition of the title starts
};

}  // namespace ds
