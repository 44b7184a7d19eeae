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
            skip();
        } else if (name == "p" || name == "h") {
            start_paragraph(name);
        } else if (name == "s" || name == "tab") {
            prose_.add(name == "s" ? std::string(block_level(count_in("c")), ' ') : "\t");
        } else if (name == "line-break") {
            prose_.line();
        } else if (name == "frame" && attribute("class") == "title") {
            open(Open::heading, 1);
        } else if (name == "list-style") {
            list_style_ = attribute("name");
        } else if (name == "list-level-style-number" && attribute("level") == "1") {
            numbered_styles_.insert(list_style_);
        } else if (name == "list") {
            list_style_ = attribute("style-name").empty() ? list_style_ : attribute("style-name");
            prose_.open_list(numbered_styles_.contains(list_style_));
        } else if (name == "list-item") {
            prose_.item();
        } else {
            start_in_table(name);
        }
    }

    size_t count_in(std::string_view name) const {
        return to_number<size_t>(attribute(name)).value_or(1);
    }

    enum class Open { heading, code };

    void open(Open kind, size_t level) {
        if (open_depth_ == 0) {
            open_depth_ = depth();
            kind == Open::heading ? prose_.open_heading(level) : prose_.open_code();
        }
    }

    void start_paragraph(std::string_view name) {
        ++paragraphs_;
        prose_.paragraph();
        if (name == "h") {
            open(Open::heading, count_in("outline-level"));
        } else if (attribute("style-name").starts_with("Preformatted")) {
            open(Open::code, 0);
        }
    }

    void start_in_table(std::string_view name) {
        if (name == "table") {
            if (element(1) == "spreadsheet") {
                prose_.open_heading(1);
                prose_.add(attribute("name"));
                prose_.close();
            }
            prose_.open_table();
        } else if (name == "table-row") {
            prose_.row();
        } else if (name == "table-cell" || name == "covered-table-cell") {
            prose_.cell(count_in("number-columns-repeated"));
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
            prose_.paragraph();
        } else if (name == "list") {
            prose_.close_list();
        } else if (name == "table") {
            prose_.close_table();
        }
        if (depth() == open_depth_) {
            prose_.close();
            open_depth_ = 0;
        }
    }

    Prose& prose_;
    size_t paragraphs_ = 0;  // the number of open paragraphs and headings
    size_t open_depth_ = 0;  // of the heading or the code that is open
    std::string list_style_;
    StringSet numbered_styles_;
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
        return is_one_of(name, {"content.xml", "meta.xml"}) || name.ends_with("/content.xml") ||
               (with_styles && name == "styles.xml");
    });

    Content content;
    add_dublin_core(files["meta.xml"], content);
    Prose prose;
    OpenDocumentReader reader(prose);
    reader.read(files["content.xml"]);
    // Each chart is a document in a folder of its own.
    for (const auto& [name, xml] : files) {
        if (!is_one_of(name, {"content.xml", "meta.xml"})) {
            reader.read(xml);
        }
    }
    if (contains(about["mimetype"], ".spreadsheet")) {
        move_sheets_to(prose, content);
    } else {
        prose.move_to(content);
    }
    return content;
}

}  // namespace ds
