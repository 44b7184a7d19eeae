#include "extract/office/package.hpp"

#include "extract/archive/contents.hpp"
#include "extract/archive/unpacker.hpp"
#include "extract/office/binary.hpp"
#include "extract/text/xml_reader.hpp"
#include "media/media_types.hpp"

namespace ds {
namespace {

class DublinCoreReader : public XmlReader {
public:
    explicit DublinCoreReader(Content& content) : content_(content) {}

private:
    void start(std::string_view /*name*/) override { text_.clear(); }
    void text(std::string_view piece) override { text_ += piece; }

    // The stated language is ignored, because an office program records the language of its menus.
    void end(std::string_view name) override {
        if (name == "title") {
            content_.add("title", text_);
        } else if (is_one_of(name, {"creator", "initial-creator"})) {
            content_.add("meta.author",
                         text_ == first_value(content_.fields, "meta.author") ? "" : text_);
        } else if (is_one_of(name, {"description", "subject"})) {
            content_.add("meta.description", text_);
        } else if (is_one_of(name, {"keyword", "keywords"})) {
            content_.add("meta.keywords", text_);
        }
    }

    Content& content_;
    std::string text_;
};

bool is_package(std::string_view bytes) {
    Unpacker unpacker(bytes, Packing::zip);
    for (size_t left = most_members; left > 0; --left) {
        const std::optional<ArchiveEntry> entry = unpacker.next();
        if (!entry) {
            break;
        }
        if (is_one_of(entry->name, {"[Content_Types].xml", "META-INF/container.xml",
                                    "META-INF/manifest.xml", "mimetype"})) {
            return true;
        }
    }
    return false;
}

Content extract_by_members(const Zip& zip, Reader& reader) {
    if (zip.has("[Content_Types].xml")) {
        return extract_ooxml(zip, reader);
    }
    if (zip.has("META-INF/container.xml")) {
        return extract_epub(zip);
    }
    if (zip.has("content.xml") || zip.has("encrypted-package")) {
        return extract_opendocument(zip);
    }
    unreadable(code::type, "it is a zip that holds no Office, OpenDocument or EPUB document");
}

}  // namespace

void add_dublin_core(std::string_view xml, Content& content) {
    if (!xml.empty()) {
        DublinCoreReader(content).read(xml);
    }
}

void move_sheets_to(Prose& prose, Content& content) {
    prose.move_to(content);
    Blocks& blocks = content.blocks;
    const auto sheets = std::ranges::count(blocks, BlockKind::heading, &Block::kind);
    if (sheets == std::ssize(blocks)) {
        std::erase_if(content.fields, [](const Field& field) { return field.name == "body"; });
        blocks.clear();
    } else if (sheets == 1 && blocks.front().kind == BlockKind::heading) {
        blocks.erase(blocks.begin());
        const uint32_t name_size = blocks.front().at;
        std::ranges::find(content.fields, "body", &Field::name)->values.front().erase(0, name_size);
        std::ranges::for_each(blocks, [&](Block& block) { block.at -= name_size; });
    }
}

Content extract_package(const Body& body, Reader& reader) {
    if (type_by_signature(body.bytes) == media::old_office) {
        return extract_ole(body, reader);
    }
    if (type_by_signature(body.bytes) != media::zip) {
        unreadable(code::malformed, "its name or type says that it is a zip, but it looks like {}",
                   type_by_content(body.bytes));
    }
    if (format_of(body.type.essence).holds_bodies && !is_package(body.bytes)) {
        return extract_archive(body, reader);
    }
    Content content = extract_by_members(Zip(body.bytes, reader.allowance()), reader);
    content.mend_title();
    if (find_field(content.fields, "body") == nullptr) {
        content.reason = because(code::empty, "it is empty, or holds only pictures");
    }
    return content;
}

}  // namespace ds
