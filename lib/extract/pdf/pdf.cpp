#include "extract/pdf/pdf.hpp"

#include <unicode/uchar.h>

#include "base/utf8.hpp"
#include "extract/html/html.hpp"
#include "extract/html/tokenizer.hpp"
#include "media/media_types.hpp"
#include "text/script.hpp"

namespace ds {
namespace {

// A PDF reader must accept this many bytes before the header.
constexpr size_t longest_preamble = 1024;

// Two words with a smaller gap, in line heights, are one word in which the font changes.
constexpr double narrowest_space = 0.03;

char32_t last_code_point(std::string_view text) {
    size_t at = text.empty() ? 0 : utf8_prefix(text, text.size() - 1).size();
    return text.empty() ? U' ' : next_code_point(text, at);
}

// Joins lines and pages into a body.
class Pages {
public:
    void begin_page() {
        anchors_.push_back({body_.size(), fmt::format("page={}", anchors_.size() + 1)});
    }

    void add_line(std::string_view line) {
        if (line.empty()) {
            return;
        }
        size_t second = 0;
        join_with(next_code_point(line, second));
        body_ += line;
    }

    void move_to(Content& content) {
        std::erase_if(content.fields, [](const Field& field) { return field.name == "body"; });
        if (!body_.empty()) {
            add_value(content.fields, "body", std::move(body_));
            content.anchors = std::move(anchors_);
        }
    }

private:
    void join_with(char32_t next) {
        const char32_t last = last_code_point(body_);
        if (last != U'-' && last != U'‐' && last != U'\u00AD') {
            const bool spaceless =
                is_chinese_or_japanese(kind_of(last)) && is_chinese_or_japanese(kind_of(next));
            body_ += body_.empty() || spaceless ? "" : " ";
            return;
        }
        const std::string_view before = utf8_prefix(body_, body_.size() - 1);
        const auto letter = static_cast<UChar32>(last_code_point(before));
        if (u_isalpha(letter) != 0 &&
            (u_islower(static_cast<UChar32>(next)) != 0 || u_isupper(letter) != 0)) {
            body_.resize(before.size());
            body_ += doubtful_hyphen;
        } else if (u_isalnum(letter) == 0) {
            body_ += ' ';
        }
    }

    std::string body_;
    std::vector<Anchor> anchors_;
};

void add_plain_pages(std::string_view text, Pages& pages) {
    for (; !text.empty(); text = cut(text, '\f').second) {
        pages.begin_page();
        for (const std::string_view line : split(cut(text, '\f').first, "\n")) {
            pages.add_line(collapse_spaces(line));
        }
    }
}

double coordinate(const html::Tokenizer& tag, std::string_view name) {
    const html::Attribute* attribute = tag.find(name);
    return attribute == nullptr ? 0 : to_number<double>(attribute->raw_value).value_or(0);
}

void add_boxed_pages(std::string_view markup, Pages& pages) {
    html::Tokenizer tokens(markup);
    std::string line;
    bool in_word = false;
    double right = 0;
    for (auto kind = tokens.next(); kind != html::TokenKind::end; kind = tokens.next()) {
        const bool opens = kind == html::TokenKind::start_tag;
        if (kind == html::TokenKind::text) {
            line += in_word ? tokens.data() : "";
        } else if (tokens.data() == "page" && opens) {
            pages.begin_page();
        } else if (tokens.data() == "line") {
            pages.add_line(collapse_spaces(std::exchange(line, {})));
        } else if (in_word = opens && tokens.data() == "word"; in_word) {
            const double gap =
                coordinate(tokens, "xmin") - std::exchange(right, coordinate(tokens, "xmax"));
            const double height = coordinate(tokens, "ymax") - coordinate(tokens, "ymin");
            line += std::abs(gap) < narrowest_space * height ? "" : " ";
        }
    }
}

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
    const Fields given = extract_html(head).fields;
    using Property = std::pair<std::string_view, std::string_view>;
    for (const auto& [from, to] :
         {Property{"title", "title"}, Property{"meta.author", "meta.author"},
          Property{"meta.subject", "meta.description"},
          Property{"meta.keywords", "meta.keywords"}}) {
        content.add(to, first_value(given, from));
    }
}

}  // namespace

// Uses the -bbox-layout output, because the plain output drops hyphens at the ends of lines and so
// turns "read-only" into "readonly". Arabic and Hebrew need the plain output, because only that has
// them in reading order.
Content extract_pdf(const Conversion& conversion) {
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

    Pages pages;
    if (head_end == std::string::npos || output.cut || has_right_to_left(output.bytes)) {
        output = run_pdftotext("", conversion);
        add_plain_pages(output.bytes, pages);
    } else {
        add_boxed_pages(output.bytes, pages);
    }
    pages.move_to(content);

    if (output.cut) {
        content.warnings.emplace_back("its text was cut at the limit that follows from MaxDocSize");
    }
    if (find_field(content.fields, "body") == nullptr) {
        content.reason = because(code::empty, "it has no text; a scan needs OCR as its converter");
    }
    return content;
}

void mark_pages(Content& content) {
    if (const std::string_view text = first_value(content.fields, "body"); contains(text, "\f")) {
        Pages pages;
        add_plain_pages(text, pages);
        pages.move_to(content);
    }
}

}  // namespace ds
