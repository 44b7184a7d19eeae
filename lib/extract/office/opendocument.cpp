// Extracts the text of odt, ods and odp files.
#include "extract/office/package.hpp"
#include "extract/prose.hpp"
#include "extract/text/xml_reader.hpp"

namespace ds {
namespace {

class OpenDocumentReader : public XmlReader {
public:
    explicit OpenDocumentReader(Prose& prose) : prose_(prose) {}

private:
    void start(std::string_view name) override {
        if (is_one_of(name, {"tracked-changes", "note-citation", "ruby-text", "page-number",
                             "binary-data"})) {
            return skip();
        }
        if (is_one_of(name, {"p", "h", "s", "tab", "line-break"})) {
            prose_.separate();
        }
        paragraphs_ += name == "p" || name == "h" ? 1 : 0;
        if (heading_depth_ == 0 &&
            (name == "h" || (name == "frame" && attribute("class") == "title"))) {
            heading_depth_ = depth();
            heading_start_ = prose_.size();
        } else if (name == "table" && element(1) == "spreadsheet") {
            prose_.list_heading(attribute("name"));
        }
    }

    // Leave out a comment's author and date, which are nested inside the commented paragraph.
    void text(std::string_view piece) override {
        if ((paragraphs_ > 0 && element(1) != "annotation") || element() == "p") {
            prose_.add(piece);
        }
    }

    void end(std::string_view name) override {
        if (name == "p" || name == "h") {
            --paragraphs_;
            prose_.separate();
        }
        if (depth() == heading_depth_) {
            prose_.mark_heading(heading_start_);
            heading_depth_ = 0;
        }
    }

    Prose& prose_;
    size_t paragraphs_ = 0;  // the number of open paragraphs and headings
    size_t heading_depth_ = 0;
    size_t heading_start_ = 0;
};

}  // namespace

Content extract_opendocument(const Zip& zip) {
    Zip::Files about = zip.unpack([](std::string_view name) {
        return is_one_of(name, {"META-INF/manifest.xml", "mimetype"});
    });
    if (contains(about["META-INF/manifest.xml"], "encryption-data")) {
        unreadable(code::encrypted, "it is encrypted");
    }
    // In a text document, styles.xml holds the headers and footers. In spreadsheets and
    // presentations it holds only placeholders.
    const bool with_styles = contains(about["mimetype"], ".text");
    Zip::Files files = zip.unpack([&](std::string_view name) {
        return is_one_of(name, {"content.xml", "meta.xml"}) ||
               (with_styles && name == "styles.xml");
    });

    Content content;
    add_dublin_core(files["meta.xml"], content);
    Prose prose;
    OpenDocumentReader reader(prose);
    reader.read(files["content.xml"]);
    if (files.contains("styles.xml")) {
        reader.read(files["styles.xml"]);
    }
    prose.move_to(content);
    return content;
}

}  // namespace ds
