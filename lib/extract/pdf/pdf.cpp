#include "extract/pdf/pdf.hpp"

#include <unicode/uchar.h>

#include "base/utf8.hpp"
#include "extract/html/html.hpp"
#include "extract/ocr.hpp"
#include "extract/pdf/notes.hpp"
#include "media/media_types.hpp"

namespace ds {
namespace {

// A PDF reader must accept this many bytes before the header.
constexpr size_t longest_preamble = 1024;

bool has_right_to_left(std::string_view text) {
    for (size_t at = 0; at < text.size();) {
        const char32_t code =
            is_ascii(text[at]) ? static_cast<char32_t>(text[at++]) : next_code_point(text, at);
        if (code > 0x7F && u_isalpha(static_cast<UChar32>(code)) != 0) {
            const UCharDirection direction = u_charDirection(static_cast<UChar32>(code));
            if (direction == U_RIGHT_TO_LEFT || direction == U_RIGHT_TO_LEFT_ARABIC) {
                return true;
            }
        }
    }
    return false;
}

Converted run_pdftotext(std::string_view options, const Conversion& conversion) {
    try {
        Converted output = convert(
            {fmt::format("{} -enc UTF-8 {} - -", pdf_program, options), "/", {}}, conversion);
        output.bytes = valid_utf8(output.bytes);
        return output;
    } catch (const Unreadable& error) {
        if (contains(error.what(), "Incorrect password")) {
            unreadable(code::encrypted, "it is encrypted");
        }
        if (error.reason().code == code::converter &&
            !contains(conversion.bytes.substr(conversion.bytes.size() -
                                              std::min(conversion.bytes.size(), longest_preamble)),
                      "%%EOF")) {
            unreadable(code::malformed, "the PDF is cut short");
        }
        throw;
    }
}

void add_properties(std::string_view head, Content& content) {
    const Fields given = extract_html(head, whole_page).fields;
    using Property = std::pair<std::string_view, std::string_view>;
    for (const auto& [from, to] :
         {Property{"title", "title"}, Property{"meta.author", "meta.author"},
          Property{"meta.subject", "meta.description"},
          Property{"meta.keywords", "meta.keywords"}}) {
        content.add(to, first_value(given, from));
    }
}

// Returns the text of all pages, if OCR finds more on any of them than the PDF has.
std::optional<std::string> with_scans(const Conversion& conversion, std::string_view languages) {
    const std::string own = languages.empty() ? "" : run_pdftotext("", conversion).bytes;
    std::string all = with_scanned_pages(own, conversion, languages);
    return all == own ? std::nullopt : std::optional(std::move(all));
}

}  // namespace

// Uses the -bbox-layout output, because the plain output drops hyphens at the ends of lines and so
// turns "read-only" into "readonly". Arabic and Hebrew need the plain output, because only that has
// them in reading order.
Content extract_pdf(const Conversion& conversion, std::string_view ocr_languages) {
    if (!contains(conversion.bytes.substr(0, longest_preamble), "%PDF-")) {
        unreadable(code::malformed, "its name or type says that it is a PDF, but it looks like {}",
                   type_by_content(conversion.bytes));
    }
    Converted output = run_pdftotext("-bbox-layout", conversion);
    const size_t head_end = output.bytes.find("</head>");
    Content content;
    add_properties(
        std::string_view(output.bytes).substr(0, head_end == std::string::npos ? 0 : head_end),
        content);

    Pages pages(read_notes_and_title(conversion, content));
    if (const auto scanned = with_scans(conversion, ocr_languages)) {
        pages.add_plain(*scanned);
    } else if (head_end == std::string::npos || output.cut || has_right_to_left(output.bytes)) {
        output = run_pdftotext("", conversion);
        pages.add_plain(output.bytes);
    } else {
        pages.add_boxed(output.bytes);
    }
    pages.move_to(content);
    content.mend_title();

    if (output.cut) {
        content.warnings.emplace_back("its text was cut at the limit that follows from MaxDocSize");
    }
    if (find_field(content.fields, "body") == nullptr) {
        content.reason =
            because(code::empty, ocr_languages.empty() ? "it has no text, and a scan needs OCR"
                                                       : "it has no text");
    }
    return content;
}

void mark_pages(Content& content) {
    if (const std::string_view text = first_value(content.fields, "body"); contains(text, "\f")) {
        Pages pages;
        pages.add_plain(text);
        pages.move_to(content);
    }
}

}  // namespace ds
