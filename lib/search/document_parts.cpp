#include "search/document_parts.hpp"

#include "base/deadline.hpp"
#include "base/utf8.hpp"
#include "search/snippet.hpp"
#include "text/script.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

// Gives plain text the blocks that its line breaks show.
Blocks blocks_of_lines(std::string_view text) {
    Blocks blocks;
    size_t breaks = 2;
    for (size_t at = 0; at < text.size() && blocks.size() < most_blocks; ++at) {
        if (!is_space(text[at]) && breaks > 0) {
            blocks.push_back(
                {static_cast<uint32_t>(at), breaks > 1 ? BlockKind::paragraph : BlockKind::line});
            breaks = 0;
        }
        breaks += text[at] == '\n' || text[at] == '\f' ||
                          (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))
                      ? 1
                      : 0;
    }
    return blocks;
}

Blocks covering(std::string_view text, Blocks blocks) {
    blocks = blocks.empty() ? blocks_of_lines(text) : std::move(blocks);
    if (!blocks.empty() && !trim(text.substr(0, blocks.front().at)).empty()) {
        blocks.insert(blocks.begin(), Block());
    }
    return blocks;
}

// These sections repeat others, or describe the document rather than belong to it.
bool is_left_out(std::string_view section) {
    return is_one_of(section, {"title", "headings", margin_section, "values", "msg.subject",
                               "attributes"}) ||
           section.starts_with("meta.") || section.starts_with("url.");
}

bool is_mail_header(std::string_view section) {
    return section.starts_with("msg.") && section != "msg.attachment";
}

}  // namespace

std::string_view DocumentPart::label() const {
    return is_mail_header(section) ? cut(section, '.').second : section;
}

std::vector<DocumentPart> parts_of(const Document& document) {
    using Kind = DocumentPart::Kind;
    const std::string_view body = document.first("body");
    Blocks blocks = blocks_fitting(document.blocks(), body);

    std::vector<DocumentPart> parts;
    const std::string_view title = document.first("title");
    const bool opens_with_title = !blocks.empty() && blocks.front().kind == BlockKind::heading &&
                                  title.starts_with(text_of_block(blocks, 0, body));
    if (!title.empty() && !opens_with_title) {
        parts.push_back({Kind::title, "title", title, {{0, BlockKind::heading, 1}}});
    }
    for (const auto& [section, text] : document.passages) {
        if (section == "body") {
            parts.push_back({Kind::body, section, text, covering(text, std::exchange(blocks, {}))});
        } else if (!is_left_out(section)) {
            parts.push_back({Kind::field, section, text, covering(text, {})});
        }
    }

    // The headers of a message come before its text, and the other sections after the text.
    std::ranges::stable_sort(parts, {}, [](const DocumentPart& part) {
        return std::tuple(part.kind != Kind::title, !is_mail_header(part.section),
                          part.kind != Kind::body);
    });
    return parts;
}

std::vector<ShownBlock> shown_blocks(const Document& document, Sought& sought,
                                     std::optional<size_t> passage) {
    std::vector<ShownBlock> shown;
    std::optional<size_t> best;
    for (const DocumentPart& part : parts_of(document)) {
        const bool has_passage = passage && part.text.data() == document.first("body").data();
        for (size_t i = 0; i < part.blocks.size(); ++i) {
            const Block& block = part.blocks[i];
            const std::string_view text = text_of_block(part.blocks, i, part.text);
            count_work(text.size());
            Snippet marked = marked_text(printable(replaced(replaced(text, "\n", " "), "\t", " ")),
                                         part.section, sought);
            const bool is_first_mark = !passage && !best && !marked.marks.empty() &&
                                       part.kind != DocumentPart::Kind::title;
            best = is_first_mark || (has_passage && block.at <= *passage) ? shown.size() : best;
            shown.push_back(
                {i == 0 && part.kind == DocumentPart::Kind::field ? printable(part.label()) : "",
                 block.kind, block.level, std::move(marked.text), std::move(marked.marks)});
        }
    }
    if (best) {
        shown[*best].is_passage = true;
    }
    return shown;
}

bool forbids_archive(const Document& document) {
    return std::ranges::any_of(document.passages, [](const Passage& passage) {
        return passage.section == "meta.robots" &&
               find_nocase(passage.text, "noarchive") != std::string_view::npos;
    });
}

}  // namespace ds
