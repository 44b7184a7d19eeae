// Extracts the text that a reader of rendered Markdown sees. MD4C parses it.
#include <md4c.h>

#include "base/lazy.hpp"
#include "extract/html/elements.hpp"
#include "extract/html/html.hpp"
#include "extract/prose.hpp"
#include "extract/text/plain.hpp"

namespace ds {
namespace md4c {

DS_LAZY("libmd4c.so.0", md_, parse);

}  // namespace md4c
namespace {

// MD4C knows no footnotes, and would take "[^1]: word" for the definition of a link and drop it.
// This invisible character before such a line prevents that.
constexpr std::string_view footnote_guard = "\u2060";

// Removes the YAML block between two "---" lines from the start of `text`, and returns the YAML.
std::string_view take_front_matter(std::string_view& text) {
    const size_t first_end = std::min(text.find_first_of("\r\n"), text.size());
    const size_t end = trim(text.substr(0, first_end)) == "---"
                           ? std::min(text.find("\n---", first_end), text.find("\r---", first_end))
                           : text.npos;
    const std::string_view matter = text.substr(first_end, end - first_end);
    // The first line may also be a rule across the page.
    const std::string_view first_word = trim(matter).substr(0, trim(matter).find_first_of(" \r\n"));
    if (end == text.npos || !first_word.ends_with(':')) {
        return {};
    }
    text.remove_prefix(std::min(text.find_first_of("\r\n", end + 1), text.size()));
    return matter;
}

// A comment may follow the closing quote. A value with other text there is left as it was typed.
std::string_view without_quotes(std::string_view value) {
    if (!value.starts_with('"') && !value.starts_with('\'')) {
        return value;
    }
    const size_t close = value.rfind(value.front());
    const std::string_view after = trim(value.substr(close + 1));
    return close > 0 && (after.empty() || after.starts_with('#')) ? value.substr(1, close - 1)
                                                                  : value;
}

std::string_view title_in(std::string_view front_matter) {
    for (const std::string_view line : split(front_matter, "\r\n")) {
        if (const auto [key, rest] = cut(line, ':'); key == "title") {
            return without_quotes(trim(rest));
        }
    }
    return {};
}

class MarkdownReader {
public:
    Prose prose;

    void read(std::string_view text) {
        // MD4C passes its callbacks untyped pointers, of which the last is always this reader.
        static constexpr MD_PARSER parser{
            .flags = MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH,
            .enter_block =
                [](MD_BLOCKTYPE type, void* detail, void* self) {
                    const auto* heading =
                        type == MD_BLOCK_H ? static_cast<MD_BLOCK_H_DETAIL*>(detail) : nullptr;
                    static_cast<MarkdownReader*>(self)->enter(
                        type, heading == nullptr ? 0 : heading->level);
                    return 0;
                },
            .leave_block =
                [](MD_BLOCKTYPE type, void*, void* self) {
                    static_cast<MarkdownReader*>(self)->leave(type);
                    return 0;
                },
            .enter_span =
                [](MD_SPANTYPE, void*, void* self) {
                    static_cast<MarkdownReader*>(self)->enter_span();
                    return 0;
                },
            .leave_span =
                [](MD_SPANTYPE, void*, void* self) {
                    static_cast<MarkdownReader*>(self)->leave_span();
                    return 0;
                },
            .text =
                [](MD_TEXTTYPE type, const MD_CHAR* piece, MD_SIZE size, void* self) {
                    static_cast<MarkdownReader*>(self)->add(type, {piece, size});
                    return 0;
                }};
        if (md4c::parse(text.data(), static_cast<MD_SIZE>(text.size()), &parser, this) != 0) {
            unreadable(code::malformed, "its Markdown cannot be parsed");
        }
    }

private:
    void enter(MD_BLOCKTYPE type, size_t heading_level) {
        switch (type) {
        case MD_BLOCK_H:
            return prose.open_heading(heading_level);
        case MD_BLOCK_CODE:
            return prose.open_code();
        case MD_BLOCK_UL:
        case MD_BLOCK_OL:
            return prose.open_list(type == MD_BLOCK_OL);
        case MD_BLOCK_LI:
            return prose.item();
        case MD_BLOCK_TABLE:
            return prose.open_table();
        case MD_BLOCK_TR:
            return prose.row();
        case MD_BLOCK_TH:
        case MD_BLOCK_TD:
            return prose.cell();
        case MD_BLOCK_HTML:
            markup_.emplace();
            break;
        default:
            prose.paragraph();
        }
    }

    void leave(MD_BLOCKTYPE type) {
        if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) {
            prose.close_list();
        } else if (type == MD_BLOCK_TABLE) {
            prose.close_table();
        } else if (type == MD_BLOCK_HTML) {
            const Content inner = extract_html(*std::exchange(markup_, std::nullopt), whole_page);
            prose.add_body_of(inner);
            prose.add(first_value(inner.fields, "alt"));
        }
        prose.close();
    }

    // Two links or images without a space between them may be two words.
    void enter_span() {
        if (span_end_ == prose.size()) {
            prose.mark_seam();
        }
    }

    void leave_span() { span_end_ = prose.size(); }

    void add(MD_TEXTTYPE type, std::string_view piece) {
        if (markup_) {
            *markup_ += piece;
        } else if (type == MD_TEXT_BR) {
            prose.line();
        } else if (type == MD_TEXT_ENTITY) {
            prose.add(html::Attribute{"", piece}.value());
        } else if (type == MD_TEXT_HTML) {
            add_tag(piece);
        } else {
            prose.add(piece.substr(piece.starts_with(footnote_guard) ? footnote_guard.size() : 0));
        }
    }

    // Authors write List<String> and "the <title> element" without escapes, so such tags stay text.
    void add_tag(std::string_view piece) {
        html::Tokenizer tag(piece);
        const html::TokenKind kind = tag.next();
        if (kind != html::TokenKind::start_tag && kind != html::TokenKind::end_tag) {
            return;
        }
        const html::Element element = html::find_element(tag.key());
        if (element.role == html::Role::unknown ||
            is_one_of(tag.data(), {"title", "script", "style", "textarea", "iframe"})) {
            prose.add(piece);
        } else if (element.layout != html::Layout::phrase) {
            prose.separate();
            prose.add(tag.attribute("alt").value_or(""));
            prose.separate();
        } else {
            kind == html::TokenKind::start_tag ? enter_span() : leave_span();
        }
    }

    size_t span_end_ = 0;
    std::optional<std::string> markup_;  // collects a block of HTML
};

}  // namespace

Content extract_markdown(std::string_view text) {
    const std::string_view front_matter = take_front_matter(text);
    MarkdownReader reader;
    reader.read(replaced(text, "\n[^", fmt::format("\n{}[^", footnote_guard)));

    Content rest;
    reader.prose.move_to(rest);
    Content content{.blocks = std::move(rest.blocks), .levels = std::move(rest.levels)};
    const std::string_view title = title_in(front_matter);
    content.add("title", title.empty() ? first_value(rest.fields, "headings") : title);
    std::ranges::move(rest.fields, std::back_inserter(content.fields));
    content.add("meta.front-matter", front_matter);
    return content;
}

}  // namespace ds
