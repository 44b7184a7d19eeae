#include "extract/prose.hpp"
#include "extract/text/xml.hpp"
#include "extract/text/xml_reader.hpp"

namespace ds {
namespace {

class SvgReader : public XmlReader {
public:
    Prose prose;
    std::string title;

private:
    void start(std::string_view name) override {
        if (is_one_of(name, {"style", "script", "metadata"})) {
            skip();
        } else if (name == "tspan") {
            start_piece();
        } else if (!is_one_of(name, {"a", "b", "i", "span", "font", "textPath"})) {
            prose.paragraph();
        }
    }

    // A piece of text with a place of its own may start a line or a word, or only adjust a letter.
    void start_piece() {
        const std::string_view y = attribute("y");
        if (!is_one_of(attribute("dy"), {"", "0"}) || (!y.empty() && std::exchange(y_, y) != y)) {
            prose.line();
        } else if (!attribute("x").empty() || !attribute("dx").empty()) {
            prose.mark_seam();
        }
    }

    void text(std::string_view piece) override {
        if (element() == "title" && depth() == 2) {
            title += piece;
        } else {
            prose.add(piece);
        }
    }

    std::string y_;
};

}  // namespace

Content extract_svg(std::string_view text) {
    SvgReader reader;
    reader.read_utf8(trim(text));
    Content content;
    content.add("title", reader.title);
    reader.prose.move_to(content);
    return content;
}

}  // namespace ds
