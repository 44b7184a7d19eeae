#include "extract/prose.hpp"

#include "base/scan.hpp"
#include "base/utf8.hpp"
#include "text/script.hpp"

namespace ds {
namespace {

constexpr size_t longest_listed_heading = 1000;
constexpr size_t deepest_heading = 6;
constexpr size_t tab_width = 4;
constexpr size_t widest_with_spans = 32;

// A heading of this length that meets a new paragraph has probably lost its end.
constexpr size_t long_heading = 300;
// A table with cells of this length only lays out a page, so its paragraphs stay paragraphs.
constexpr size_t long_cell = 600;

bool is_blank(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

// Removes and returns the first line. A line ends with LF, CRLF or CR.
std::string_view take_text_line(std::string_view& text) {
    const size_t end = find_any<'\n', '\r'>(text, 0);
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(text.substr(end).starts_with("\r\n") ? end + 2
                                                            : std::min(end + 1, text.size()));
    return line;
}

std::string_view without_permalink(std::string_view heading) {
    for (const std::string_view sign : {"¶", " #"}) {
        heading.remove_suffix(heading.ends_with(sign) ? sign.size() : 0);
    }
    return trim(heading);
}

}  // namespace

void StructuredText::move_to(Content& content) {
    while (!blocks.empty() && blocks.back().at >= text.size()) {
        blocks.pop_back();
    }
    Field headings{.name = "headings", .array = true};
    for (size_t i = 0; i < blocks.size(); ++i) {
        if (blocks[i].kind != BlockKind::heading) {
            continue;
        }
        if (const auto heading = without_permalink(text_of_block(blocks, i, text));
            !heading.empty()) {
            headings.values.emplace_back(utf8_prefix(heading, longest_listed_heading));
            content.levels += static_cast<char>('0' + blocks[i].level);
        }
    }
    if (!headings.values.empty()) {
        content.fields.push_back(std::move(headings));
    }
    if (!text.empty()) {
        add_value(content.fields, "body", std::move(text));
        content.blocks = std::move(blocks);
    }
}

void Prose::add_at_edge(std::string_view text) {
    if (in_code_) {
        return add_code(text);
    }
    const auto* first = std::ranges::find_if_not(text, is_blank);
    if (first != text.end()) {
        start_block(*next_);
        body_.append({first, text.end()});
    }
}

// Until a line has text, `next_` counts its indentation.
void Prose::add_code(std::string_view text) {
    while (!text.empty()) {
        if (text.front() == '\n' || text.front() == '\r') {
            take_text_line(text);
            line();
        } else if (next_ && is_blank(text.front())) {
            next_->level = block_level(next_->level + (text.front() == '\t' ? tab_width : 1));
            text.remove_prefix(1);
        } else {
            if (next_) {
                const Block block = *next_;
                if (std::exchange(empty_code_lines_, 0) > 0) {
                    start_block({.kind = BlockKind::line});
                }
                start_block(block);
            }
            const size_t end = find_any<'\n', '\r'>(text, 0);
            body_.append(text.substr(0, end));
            text.remove_prefix(end);
        }
    }
}

bool Prose::continues_cell() const {
    return !tables_.empty() && tables_.back().cell_start && !blocks_.empty() &&
           body_.size() - *tables_.back().cell_start < long_cell &&
           (is_cell(blocks_.back().kind) || blocks_.back().kind == BlockKind::line);
}

void Prose::start_block(Block block) {
    body_.separate();
    if (is_cell(block.kind) && !tables_.empty()) {
        block.kind = std::exchange(tables_.back().next_cell, BlockKind::cell);
        tables_.back().cell_start = body_.size();
    } else if (block.kind == BlockKind::heading || block.kind == BlockKind::code) {
        if (!tables_.empty()) {
            tables_.back().cell_start.reset();
        }
    } else if (!in_code_ && continues_cell()) {
        block = {.kind = BlockKind::line};
    } else if (block.kind == BlockKind::paragraph || block.kind == BlockKind::term) {
        block.level = block_level(lists_.size());
    }
    block.at = static_cast<uint32_t>(body_.size());
    if (blocks_.size() < most_blocks) {
        blocks_.push_back(block);
    }
    next_.reset();
}

void Prose::add_lines(std::string_view text) {
    for (paragraph(); !text.empty();) {
        const std::string_view one = take_text_line(text);
        add(one);
        trim(one).empty() ? paragraph() : line();
    }
    paragraph();
}

void Prose::add_body_of(const Content& content) {
    const std::string_view body = first_value(content.fields, "body");
    if (content.blocks.empty()) {
        return add_lines(body);
    }
    body_.separate();
    for (Block block : content.blocks) {
        block.at += static_cast<uint32_t>(body_.size());
        if (blocks_.size() < most_blocks) {
            blocks_.push_back(block);
        }
    }
    body_.append(body);
    close();
}

void Prose::mark_seam() {
    const std::string_view text = body_.view();
    if (!next_ && !text.empty() &&
        kind_of(text.substr(utf8_prefix(text, text.size() - 1).size())) == Character::letter) {
        body_.append(doubtful_hyphen);
    }
}

void Prose::paragraph() {
    if (in_code_) {
        return next_ ? void() : line();
    }
    if (heading_start_ && body_.size() - *heading_start_ < long_heading) {
        return body_.separate();
    }
    heading_start_.reset();
    if (!next_ || next_->kind == BlockKind::line) {
        next_ = Block();
    }
}

void Prose::line() {
    if (heading_start_) {
        body_.separate();
    } else if (!next_) {
        next_ = {.kind = BlockKind::line};
    } else if (in_code_) {
        next_->level = 0;
        empty_code_lines_ += next_->kind == BlockKind::line ? 1 : 0;
    } else if (next_->kind == BlockKind::line) {
        next_ = Block();
    }
}

void Prose::open_heading(size_t level) {
    close();
    next_ = {.kind = BlockKind::heading,
             .level = block_level(std::clamp<size_t>(level, 1, deepest_heading))};
    heading_start_ = body_.size();
}

void Prose::term() {
    if (!in_code_ && next_ && next_->kind == BlockKind::paragraph) {
        next_->kind = BlockKind::term;
    }
}

void Prose::close_term() {
    if (next_ && next_->kind == BlockKind::term) {
        next_->kind = BlockKind::paragraph;
    }
}

void Prose::open_code() {
    close();
    next_ = {.kind = BlockKind::code};
    in_code_ = true;
}

void Prose::item(bool numbered, size_t depth) {
    if (in_code_ || heading_start_ || (next_ && is_cell(next_->kind))) {
        return paragraph();
    }
    next_ = {.kind = numbered ? BlockKind::numbered : BlockKind::item, .level = block_level(depth)};
}

void Prose::close() {
    next_ = Block();
    heading_start_.reset();
    in_code_ = false;
    empty_code_lines_ = 0;
}

void Prose::close_list() {
    if (!lists_.empty()) {
        lists_.pop_back();
    }
    paragraph();
}

void Prose::row() {
    if (!tables_.empty()) {
        Table& table = tables_.back();
        table.next_cell = table.next_cell == BlockKind::table ? BlockKind::table : BlockKind::row;
        table.column = 0;
        table.cell_start.reset();
        ++table.row;
    }
    close();
}

void Prose::cell(size_t columns, size_t rows) {
    close();
    if (tables_.empty()) {
        return;
    }
    Table& table = tables_.back();
    while (table.column < table.free_from.size() && table.free_from[table.column] > table.row) {
        ++table.column;
    }
    next_ = {.kind = BlockKind::cell, .level = block_level(table.column)};
    table.cell_start.reset();
    widen_cell(columns);
    if (rows > 1 && table.column <= widest_with_spans) {
        table.free_from.resize(std::max(table.free_from.size(), table.column));
        std::ranges::fill(std::span(table.free_from).first(table.column).subspan(next_->level),
                          table.row + block_level(rows));
    }
}

void Prose::widen_cell(size_t columns) {
    if (!tables_.empty()) {
        tables_.back().column += block_level(columns);
    }
}

void Prose::close_table() {
    if (!tables_.empty()) {
        tables_.pop_back();
    }
    if (!tables_.empty()) {
        tables_.back().cell_start.reset();
    }
    close();
}

StructuredText Prose::take() {
    return {body_.take(), std::move(blocks_)};
}

}  // namespace ds
