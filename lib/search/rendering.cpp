#include "search/rendering.hpp"

#include <fmt/core.h>

#include "base/utf8.hpp"
#include "search/document_parts.hpp"
#include "text/script.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

// Deeper lists and wider tables are squeezed, so that the output stays in proportion to the text.
constexpr size_t deepest_list = 10;
constexpr size_t widest_table = 64;

std::string shown(std::string_view text) {
    return printable(replaced(text, doubtful_hyphen, ""));
}

// Escapes what would be markup within a line, or at the start of one.
std::string escaped(std::string_view text) {
    std::string out;
    const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const char next = at + 1 < text.size() ? text[at + 1] : ' ';
        const bool is_markup =
            contains("\\`*[]<|~", {&c, 1}) ||
            (c == '_' && (at == 0 || !is_alnum(text[at - 1]) || !is_alnum(next))) ||
            (c == '&' && (is_alnum(next) || next == '#')) ||
            (c == '#' && (at == 0 || text[at - 1] == ' ')) ||
            (at == 0 && contains(">+-=:", {&c, 1})) ||
            (at == digits && digits > 0 && (c == '.' || c == ')') && next == ' ');
        out += is_markup ? "\\" : "";
        out += c;
    }
    return out;
}

class Renderer {
public:
    explicit Renderer(Rendering rendering) : markdown_(rendering == Rendering::markdown) {}

    void heading(size_t level, std::string_view text) {
        begin_paragraph();
        out_ += (markdown_ ? std::string(std::clamp<size_t>(level, 1, 6), '#') + ' ' : "") +
                inline_text(text) + '\n';
    }

    void field(std::string_view name, std::string_view text) {
        begin_paragraph();
        out_ += inline_text(fmt::format("{}: {}", name, text)) + '\n';
    }

    void body(std::string_view text, Blocks blocks) {
        text_ = text;
        blocks_ = std::move(blocks);
        for (next_ = 0; next_ < blocks_.size();) {
            const Block block = blocks_[next_];
            if (is_cell(block.kind)) {
                table();
            } else if (block.kind == BlockKind::code) {
                code();
            } else if (block.kind == BlockKind::heading) {
                heading(block.level, text_of_block(blocks_, next_++, text_));
            } else {
                paragraph(block);
            }
        }
    }

    std::string take() { return std::move(out_); }

private:
    std::string inline_text(std::string_view text) const {
        const std::string plain = shown(collapse_spaces(text));
        return markdown_ ? escaped(plain) : plain;
    }

    bool next_is(BlockKind kind) const {
        return next_ < blocks_.size() && blocks_[next_].kind == kind;
    }

    // Takes the next block and the further lines that belong to it.
    std::string take_lines(std::string_view between) {
        std::string text = inline_text(text_of_block(blocks_, next_++, text_));
        while (next_is(BlockKind::line)) {
            text.append(between) += inline_text(text_of_block(blocks_, next_++, text_));
        }
        return text;
    }

    void begin_paragraph() {
        out_ += out_.empty() ? "" : "\n";
        items_.clear();
    }

    void paragraph(Block block) {
        const bool numbered = block.kind == BlockKind::numbered;
        const bool is_item = numbered || block.kind == BlockKind::item ||
                             (block.kind == BlockKind::contents && block.level > 0);
        // An item can lie only one level below the item before it.
        const size_t depth = std::min({std::max<size_t>(block.level, is_item ? 1 : 0),
                                       items_.size() + (is_item ? 1 : 0), deepest_list});
        out_ += out_.empty() || (is_item && !items_.empty()) ? "" : "\n";
        items_.resize(depth);

        std::string marker;
        if (is_item) {
            Item& item = items_.back();
            item.number = numbered ? item.number + 1 : 0;
            marker = numbered ? fmt::format("{}. ", item.number) : "- ";
            item.indent = (depth > 1 ? items_[depth - 2].indent : 0) + marker.size();
        }
        const std::string indent(depth == 0 ? 0 : items_.back().indent, ' ');
        out_ += indent.substr(marker.size()) + marker +
                take_lines((markdown_ ? "  \n" : "\n") + indent) + '\n';
    }

    void code() {
        const size_t first = next_;
        for (++next_; next_is(BlockKind::line);) {
            ++next_;
        }
        // Code belongs to the item before it if the list goes on afterwards.
        const bool in_list = !items_.empty() && next_ < blocks_.size() &&
                             blocks_[next_].level > 0 &&
                             (next_is(BlockKind::paragraph) || next_is(BlockKind::term) ||
                              next_is(BlockKind::item) || next_is(BlockKind::numbered));
        const std::string indent(in_list ? items_.back().indent : 0, ' ');
        std::string lines;
        for (size_t i = first; i < next_; ++i) {
            lines += indent + std::string(blocks_[i].level, ' ') +
                     shown(text_of_block(blocks_, i, text_)) + '\n';
        }

        // The fence is longer than any row of backticks in the code.
        size_t longest = 2;
        for (size_t at = 0; (at = lines.find('`', at)) != std::string::npos;) {
            const size_t end = lines.find_first_not_of('`', at);
            longest = std::max(longest, end - std::exchange(at, end));
        }
        const std::string fence = markdown_ ? indent + std::string(longest + 1, '`') + '\n' : "";
        in_list ? out_.push_back('\n') : begin_paragraph();
        out_ += fence + lines + fence;
    }

    void table() {
        std::vector<std::vector<std::string>> rows;
        size_t width = 0;
        do {
            if (rows.empty() || next_is(BlockKind::row)) {
                rows.emplace_back();
            }
            std::vector<std::string>& row = rows.back();
            row.resize(
                std::min(std::max<size_t>(blocks_[next_].level, row.size()) + 1, widest_table));
            row.back() += (row.back().empty() ? "" : " ") + take_lines(" ");
            width = std::max(width, row.size());
        } while (next_is(BlockKind::row) || next_is(BlockKind::cell));

        begin_paragraph();
        if (!markdown_ || (width == 1 && rows.size() == 1)) {
            for (const std::vector<std::string>& row : rows) {
                out_ += join(row, "\t") + '\n';
            }
            return;
        }
        rows.insert(rows.begin() + 1, std::vector<std::string>(width, "---"));
        for (std::vector<std::string>& row : rows) {
            row.resize(width);
            out_ += "| " + join(row, " | ") + " |\n";
        }
    }

    // The last item at one depth of the open list.
    struct Item {
        size_t number = 0;
        size_t indent = 0;  // of its text
    };

    bool markdown_;
    std::string out_;
    std::string_view text_;
    Blocks blocks_;
    size_t next_ = 0;
    std::vector<Item> items_;
};

}  // namespace

std::string render(const Document& document, Rendering rendering) {
    Renderer renderer(rendering);
    for (DocumentPart& part : parts_of(document)) {
        if (part.kind == DocumentPart::Kind::title) {
            renderer.heading(1, part.text);
        } else if (part.kind == DocumentPart::Kind::field) {
            renderer.field(part.label(), part.text);
        } else {
            renderer.body(part.text, std::move(part.blocks));
        }
    }
    return renderer.take();
}

}  // namespace ds
