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
            // A piece of text with a place of its own is another line.
            if (!attribute("y").empty() || !attribute("dy").empty()) {
                prose.line();
            }
        } else if (!is_one_of(name, {"a", "b", "i", "span", "font", "textPath"})) {
            prose.paragraph();
        }
    }

    void text(std::string_view piece) override {
        if (element() == "title" && depth() == 2) {
            title += piece;
        } else {
            prose.add(piece);
        }
    }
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
