// Collects a body with its blocks, from the events that any format's parser meets.
#pragma once

#include "extract/content.hpp"
#include "text/text_builder.hpp"

namespace ds {

struct StructuredText {
    std::string text;
    Blocks blocks;

    // Gives the content its body, its blocks and the list of its headings.
    void move_to(Content& content);
};

// A block starts only when it gets text, so the events may come in any number and order.
class Prose {
public:
    void add(std::string_view text) {
        if (in_code_ || next_) {
            add_at_edge(text);
        } else {
            body_.append(text);
        }
    }

    // Adds plain text, in which an empty line separates paragraphs.
    void add_lines(std::string_view text);
    // Adds the body of a chapter or of another part, with its blocks.
    void add_body_of(const Content& content);

    void separate() { body_.separate(); }
    // Marks a place that may or may not be the end of a word, as before a raised number. A search
    // finds both the whole and the halves. Does nothing unless a word has begun.
    void mark_seam();
    void paragraph();
    void line();

    void open_heading(size_t level);
    void open_code();
    // Makes the next paragraph the term of a definition list.
    void term();
    void close_term();
    void item(bool numbered, size_t depth);
    // Ends a heading, a piece of code, an item or a cell.
    void close();

    // For formats in which lists enclose their items.
    void open_list(bool numbered) { lists_.push_back(numbered); }
    void item() { item(!lists_.empty() && lists_.back(), std::max<size_t>(lists_.size(), 1)); }
    void close_list();

    void open_table() { tables_.emplace_back(); }
    void row();
    void cell(size_t columns = 1, size_t rows = 1);
    // Makes the current cell span more columns.
    void widen_cell(size_t columns);
    void close_table();

    size_t size() const { return body_.size(); }
    std::string_view view() const { return body_.view(); }
    std::string_view since(size_t start) const { return body_.since(start); }
    void reserve(size_t bytes) {
        body_.reserve(bytes);
        blocks_.reserve(bytes / 48);
    }
    // Whether the next text will start a block. White space is dropped until then.
    bool is_between_blocks() const { return next_ && !in_code_; }

    StructuredText take();
    void move_to(Content& content) { take().move_to(content); }

private:
    struct Table {
        BlockKind next_cell = BlockKind::table;
        size_t column = 0;  // of the next cell
        std::optional<size_t> cell_start;
        size_t row = 0;
        std::vector<size_t> free_from;  // by column, the first row that no cell above reaches into
    };

    void add_at_edge(std::string_view text);
    void add_code(std::string_view text);
    void start_block(Block block);
    bool continues_cell() const;

    TextBuilder body_;
    Blocks blocks_;
    std::optional<Block> next_ = Block();
    std::optional<size_t> heading_start_;
    bool in_code_ = false;
    size_t empty_code_lines_ = 0;
    std::vector<bool> lists_;  // whether each is numbered
    std::vector<Table> tables_;
};

}  // namespace ds
