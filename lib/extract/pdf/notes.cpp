#include "extract/pdf/notes.hpp"

#include "base/utf8.hpp"
#include "extract/text/xml_reader.hpp"
#include "process/guard.hpp"
#include "process/programs.hpp"

namespace ds {
namespace {

class XmpTitleReader : public XmlReader {
public:
    std::string title;

private:
    // A title may come in several languages, of which the first is the default.
    void text(std::string_view piece) override {
        if (element() == "li" && element(2) == "title") {
            title += piece;
        }
    }

    void end(std::string_view name) override {
        if (name == "li" && !title.empty()) {
            stop();
        }
    }
};

std::string title_in_xmp(std::string_view xmp) {
    XmpTitleReader reader;
    try {
        reader.read(xmp);
    } catch (const Unreadable&) {
        return {};
    }
    return std::move(reader.title);
}

bool lacks_title(const Content& content) {
    const std::string_view title = first_value(content.fields, "title");
    return title.empty() || is_made_up_title(title);
}

}  // namespace

PdfNotes read_notes_and_title(const Conversion& conversion, Content& content) {
    // Any object may be hidden in a compressed stream of objects.
    if (!contains(conversion.bytes, "/ObjStm") && !contains(conversion.bytes, "/Annots") &&
        !(lacks_title(content) && contains(conversion.bytes, "/Metadata"))) {
        return {};
    }
    const Fd input = file_in_memory(conversion.bytes);
    const ProgramResult result = run_program(
        {.words = {helper_program("ds-pdf-notes")},
         .time_limit =
             std::max(Seconds(1), std::chrono::ceil<Seconds>(conversion.deadline - Clock::now())),
         .output_limit = conversion.output_limit,
         .input = input.get(),
         .time_directive = "ParserTimeOut"});
    if (!result.failure.empty()) {
        content.warnings.push_back("any notes on its pages are missing: " +
                                   valid_utf8(result.failure));
    }
    return read_printed_notes(result.output, content);
}

PdfNotes read_printed_notes(std::string_view output, Content& content) {
    PdfNotes notes;
    for (const std::string_view entry : split(output, {"\0", 1})) {
        const auto [number, text] = cut(entry, ' ');
        if (const size_t page = to_number<size_t>(number).value_or(0); page > 0) {
            notes.emplace(page, valid_utf8(text));
        } else if (const std::string better = lacks_title(content) ? title_in_xmp(text) : "";
                   !trim(better).empty()) {
            std::erase_if(content.fields, [](const Field& field) { return field.name == "title"; });
            content.add("title", better);
        }
    }
    return notes;
}

}  // namespace ds
