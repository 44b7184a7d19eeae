#include "serve/document_markup.hpp"

#include "search/hit_format.hpp"
#include "search/rendering.hpp"
#include "serve/api.hpp"

namespace ds {
namespace {

// Deeper lists and wider tables are squeezed, so that the page stays in proportion to the text.
constexpr size_t deepest_html_list = 10;
constexpr size_t widest_html_table = 64;

class BlockWriter {
public:
    explicit BlockWriter(std::span<const ShownBlock> blocks) : blocks_(blocks) {}

    std::string write() {
        while (next_ < blocks_.size()) {
            const ShownBlock& block = blocks_[next_];
            if (is_cell(block.kind)) {
                close_lists(0);
                table();
            } else if (block.kind == BlockKind::code) {
                element("pre");
            } else if (block.kind == BlockKind::heading) {
                close_lists(0);
                element(fmt::format("h{}", std::clamp<int>(block.level + 1, 2, 6)));
            } else {
                paragraph(block);
            }
        }
        close_lists(0);
        return std::move(out_);
    }

private:
    bool next_is(BlockKind kind) const {
        return next_ < blocks_.size() && blocks_[next_].kind == kind;
    }

    void text(bool is_code) {
        const ShownBlock& block = blocks_[next_++];
        out_ += block.is_passage ? R"(<span id="passage">)" : "";
        out_ += block.label.empty() ? "" : "<b>" + escaped_markup(block.label) + ":</b> ";
        out_.append(is_code ? block.level : 0, ' ');
        size_t done = 0;
        for (const Span& mark : block.marks) {
            out_ += escaped_markup(Span{done, mark.begin}.of(block.text)) + "<mark>" +
                    escaped_markup(mark.of(block.text)) + "</mark>";
            done = mark.end;
        }
        out_ += escaped_markup(std::string_view(block.text).substr(done));
        out_ += block.is_passage ? "</span>" : "";
    }

    // Writes the next block and the further lines that belong to it.
    void lines(bool is_code = false) {
        for (text(is_code); next_is(BlockKind::line); text(is_code)) {
            out_ += is_code ? "\n" : "<br>";
        }
    }

    void element(std::string_view name, std::string_view attributes = "") {
        const bool is_code = name == "pre";
        out_ += fmt::format("<{} {}{}>", name, is_code ? R"(tabindex="0")" : R"(dir="auto")",
                            attributes);
        lines(is_code);
        out_ += fmt::format("</{}>\n", name);
    }

    void close_lists(size_t depth) {
        for (; lists_.size() > depth; lists_.pop_back()) {
            out_ += fmt::format("</li></{}>\n", lists_.back());
        }
    }

    void paragraph(const ShownBlock& block) {
        const bool is_item = block.kind == BlockKind::numbered || block.kind == BlockKind::item ||
                             (block.kind == BlockKind::contents && block.level > 0);
        if (!is_item) {
            close_lists(block.level);
            return element("p", block.kind == BlockKind::term ? R"( class="term")" : "");
        }
        // An item can lie only one level below the item before it.
        const size_t depth =
            std::min({std::max<size_t>(block.level, 1), lists_.size() + 1, deepest_html_list});
        const std::string_view list = block.kind == BlockKind::numbered ? "ol" : "ul";
        close_lists(lists_.size() >= depth && lists_[depth - 1] != list ? depth - 1 : depth);
        out_ += lists_.size() < depth ? fmt::format("<{}>", lists_.emplace_back(list)) : "</li>";
        out_ += R"(<li dir="auto">)";
        lines();
    }

    void table() {
        out_ += R"(<div class="table" tabindex="0"><table><tr>)";
        size_t column = 0;
        do {
            if (next_is(BlockKind::row) && std::exchange(column, 0) > 0) {
                out_ += "</tr>\n<tr>";
            }
            for (; column < std::min<size_t>(blocks_[next_].level, widest_html_table); ++column) {
                out_ += "<td></td>";
            }
            element("td");
            ++column;
        } while (next_is(BlockKind::row) || next_is(BlockKind::cell));
        out_ += "</tr></table></div>\n";
    }

    std::span<const ShownBlock> blocks_;
    size_t next_ = 0;
    std::vector<std::string_view> lists_;  // those that are open, each with an open item
    std::string out_;
};

}  // namespace

std::string blocks_html(std::span<const ShownBlock> blocks) {
    return BlockWriter(blocks).write();
}

std::string document_json(const Hit& hit) {
    std::string out;
    JsonWriter json(out);
    json.begin_object().member("url", hit.url).member("title", hit.title);
    write_hit_labels(hit, json);
    json.member("text", render(unpack_document(hit.document), Rendering::markdown));
    json.key("blocks").begin_array();
    for (const ShownBlock& block : hit.blocks) {
        json.begin_object().member("kind", block_kind_names[block.kind]);
        json.member("level", block.level).optional("label", block.label).member("text", block.text);
        write_marks(block.text, block.marks, json.key("marks"));
        json.optional("passage", block.is_passage ? std::optional(true) : std::nullopt);
        json.end_object();
    }
    json.end_array().end_object();
    return out + '\n';
}

}  // namespace ds
