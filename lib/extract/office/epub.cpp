// Extracts the chapters of an EPUB book in reading order, which the book's spine gives.
#include "base/file.hpp"
#include "base/utf8.hpp"
#include "extract/html/html.hpp"
#include "extract/office/package.hpp"
#include "extract/prose.hpp"
#include "extract/text/xml_reader.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// Reads the container, the list of encrypted files and the package file.
class BookReader : public XmlReader {
public:
    std::string package;
    std::vector<std::string> chapters;
    StringSet encrypted;

private:
    void start(std::string_view name) override {
        if (name == "rootfile" && package.empty()) {
            package = attribute("full-path");
        } else if (name == "CipherReference") {
            encrypted.insert(percent_decoded(attribute("URI")));
        } else if (name == "item" && contains(attribute("media-type"), "html")) {
            items_[std::string(attribute("id"))] =
                (Path(package).parent_path() / percent_decoded(attribute("href")))
                    .lexically_normal();
        } else if (name == "itemref") {
            if (auto item = items_.extract(std::string(attribute("idref")))) {
                chapters.push_back(std::move(item.mapped()));
            }
        }
    }

    StringMap<std::string> items_;
};

void add_chapter(std::string_view bytes, Prose& prose, Content& content) {
    const Charset charset = take_bom(bytes).value_or(utf8_charset);
    const Content chapter = extract_xhtml(decode(bytes, charset).text, whole_page);
    prose.add_body_of(chapter);
    content.add("alt", first_value(chapter.fields, "alt"));
}

}  // namespace

Content extract_epub(const Zip& zip) {
    BookReader book;
    for (const auto& [name, xml] : zip.unpack([](std::string_view other) {
             return is_one_of(other, {"META-INF/container.xml", "META-INF/encryption.xml"});
         })) {
        book.read(xml);
    }
    const std::string package = zip.unpack(book.package);
    book.read(package);

    // Only encrypted chapters matter. Even a book without DRM often lists its fonts as encrypted.
    const StringSet wanted(book.chapters.begin(), book.chapters.end());
    if (std::ranges::any_of(book.encrypted,
                            [&](const std::string& name) { return wanted.contains(name); })) {
        unreadable(code::encrypted, "it is encrypted");
    }
    Zip::Files files = zip.unpack([&](std::string_view name) { return wanted.contains(name); });

    Content content;
    add_dublin_core(package, content);
    Prose prose;
    for (const std::string& name : book.chapters) {
        add_chapter(std::exchange(files[name], {}), prose, content);
    }
    prose.move_to(content);
    return content;
}

}  // namespace ds
