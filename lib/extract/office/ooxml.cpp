// Extracts the text of docx, xlsx and pptx files, by walking from part to part.
#include "base/utf8.hpp"
#include "extract/office/package.hpp"
#include "extract/office/relations.hpp"
#include "extract/office/runs.hpp"
#include "extract/office/sheets.hpp"
#include "record/document.hpp"

namespace ds {
namespace {

// The longest real chain is from the package to a workbook, a sheet, a drawing, a chart and its
// shapes.
constexpr size_t longest_chain = 8;

class PartWalker {
public:
    PartWalker(const Zip& zip, Reader& reader)
        : parts_(zip), reader_(reader), sheets_(prose_, reader.allowance()) {}

    Content walk() {
        read_related("", 0);
        if (has_sheets_) {
            move_sheets_to(prose_, content_);
        } else {
            prose_.move_to(content_);
        }
        content_.add("values", sheets_.plain_values());
        content_.add(margin_section, sheets_.page_margins());
        return std::move(content_);
    }

private:
    // A slide or a sheet is read in its turn, and not where another one links to it.
    void read_related(std::string_view part, size_t depth, PartKind least = PartKind::properties) {
        for (const Relation& relation : parts_.relations_of(part)) {
            if (relation.kind >= least) {
                read(relation, depth + 1);
            }
        }
    }

    void read(const Relation& relation, size_t depth) {
        const std::string bytes = depth > longest_chain ? "" : parts_.take(relation);
        if (bytes.empty()) {
            return;
        }
        switch (relation.kind) {
        case PartKind::properties:
            return add_dublin_core(bytes, content_);
        case PartKind::styles:
            sheets_.read(bytes);
            return styles_.read(bytes);
        case PartKind::numbering:
            return styles_.read(bytes);
        case PartKind::strings:
            return sheets_.read(bytes);
        case PartKind::chunk:
            return read_chunk(bytes, relation.target);
        case PartKind::main:
            return read_main(bytes, relation.target, depth);
        case PartKind::sheet:
            has_sheets_ = true;
            prose_.open_table();
            sheets_.read(bytes);
            prose_.close_table();
            break;
        default:
            RunReader(prose_, styles_, [](auto, auto) {}).read(bytes);
        }
        read_related(relation.target, depth, PartKind::chunk);
    }

    void read_main(std::string_view bytes, std::string_view name, size_t depth) {
        std::unordered_map<std::string_view, const Relation*> by_id;
        for (const Relation& relation : parts_.relations_of(name)) {
            by_id[relation.id] = &relation;
            if (relation.kind < PartKind::sheet) {
                read(relation, depth + 1);
            }
        }
        std::optional<RunReader> runs;
        const auto note_epoch = [&] {
            if (runs->counts_days_from_1904) {
                sheets_.count_days_from_1904();
            }
        };
        runs.emplace(prose_, styles_, [&](std::string_view id, std::string_view title) {
            note_epoch();
            prose_.open_heading(1);
            prose_.add(title);
            prose_.close();
            if (const auto found = by_id.find(id); found != by_id.end()) {
                read(*found->second, depth + 1);
            }
        });
        runs->read(bytes);
        note_epoch();
        read_related(name, depth);
    }

    // Word shows an embedded page, text or document as part of the text.
    void read_chunk(std::string_view bytes, const std::string& name) {
        const std::string_view type = type_by_name(name, reader_.config());
        try {
            Content inner =
                reader_.read({bytes, parse_media_type(type.empty() ? type_by_content(bytes) : type),
                              name, 0, Origin::inner});
            prose_.add_body_of(inner);
            std::ranges::move(inner.warnings, std::back_inserter(content_.warnings));
        } catch (const Error& error) {
            content_.warnings.push_back(fmt::format("the text of its part {} is missing: {}",
                                                    printable(name), error.what()));
        }
    }

    OoxmlParts parts_;
    Reader& reader_;
    Content content_;
    Prose prose_;
    WordStyles styles_;
    SheetReader sheets_;
    bool has_sheets_ = false;
};

}  // namespace

Content extract_ooxml(const Zip& zip, Reader& reader) {
    return PartWalker(zip, reader).walk();
}

}  // namespace ds
