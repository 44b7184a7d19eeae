#include "extract/office/binary.hpp"

#include <unicode/utf16.h>

#include "base/utf8.hpp"
#include "extract/html/html.hpp"
#include "extract/mail/mail.hpp"
#include "extract/office/ole_entries.hpp"
#include "extract/office/package.hpp"
#include "extract/office/rtf_unicode.hpp"
#include "extract/office/sheets.hpp"
#include "process/guard.hpp"
#include "record/document.hpp"

namespace ds {
namespace {

std::string run_reader(std::string command, const Body& body, Reader& reader) {
    Conversion conversion = reader.conversion(body);
    conversion.output_limit *= unpacked_sizes;
    conversion.memory_limit = converter_memory;
    Converted output = convert({std::move(command), "/", {}}, conversion);
    reader.allowance().take(output.bytes.size() + (output.cut ? 1 : 0));
    return std::move(output.bytes);
}

// catdoc prints the code of a link before its text.
std::string without_link_codes(std::string_view line) {
    constexpr std::string_view code = " HYPERLINK ";
    std::string text;
    for (size_t at = 0; (at = line.find(code)) != line.npos;) {
        text += line.substr(0, at);
        line = trim(line.substr(at + code.size()));
        while (line.starts_with('"') || line.starts_with('\\')) {
            line = trim(cut(line.substr(1), line.starts_with('"') ? '"' : ' ').second);
        }
    }
    return text.append(line);
}

// catdoc prints a line for each paragraph, and writes a character beyond U+FFFF as two halves.
void add_word_text(const Body& body, Reader& reader, Prose& prose) {
    constexpr Charset halved_utf8{"cesu-8", "CESU-8"};
    const std::string output =
        run_reader(fmt::format("{} -w -s cp1252 -d utf-8 $1", word_program), body, reader);
    const std::string text = decode(output, halved_utf8).text;
    for (const std::string_view line : split(text, "\n\f")) {
        prose.paragraph();
        prose.add(without_link_codes(line));
    }
}

// unrtf writes a character beyond U+FFFF as two references, one for each half.
std::string with_whole_characters(std::string_view html) {
    constexpr size_t size = std::string_view("&#55296;").size();
    const auto half_at = [&](size_t at) {
        const std::string_view reference = html.substr(std::min(at, html.size()), size);
        return reference.size() == size && reference.starts_with("&#") && reference.ends_with(';')
                   ? to_number<uint32_t>(reference.substr(2, size - 3)).value_or(0)
                   : 0;
    };

    std::string whole;
    for (size_t at = 0; (at = html.find("&#5")) != html.npos;) {
        const bool is_pair = U16_IS_LEAD(half_at(at)) && U16_IS_TRAIL(half_at(at + size));
        whole += html.substr(0, is_pair ? at : at + 1);
        if (is_pair) {
            append_code_point(whole, U16_GET_SUPPLEMENTARY(half_at(at), half_at(at + size)));
        }
        html.remove_prefix(at + (is_pair ? 2 * size : 1));
    }
    return whole.append(html);
}

void require_text(Content& content) {
    content.mend_title();
    if (find_field(content.fields, "body") == nullptr) {
        content.reason = because(code::empty, "it is empty, or holds only pictures");
    }
}

class OleReader {
public:
    OleReader(const Body& body, Reader& reader)
        : body_(body), reader_(reader), sheets_(prose_, reader.allowance()) {}

    Content read() {
        const std::string entries = run_helper();
        for (const std::string_view entry : split(entries, {"\0", 1})) {
            const auto [name, text] = cut(entry, ' ');
            const std::optional<OleEntry> kind = ole_entry_names.find(name);
            if (kind == OleEntry::message) {
                Content message = extract_message({text, {}, body_.name}, reader_);
                message.type = media::outlook;
                return message;
            }
            if (kind) {
                take(*kind, text);
            }
        }
        if (content_.type.empty()) {
            unreadable(code::type, "it holds no Word, Excel, PowerPoint or Outlook document");
        }

        content_.type == media::excel ? move_sheets_to(prose_, content_) : prose_.move_to(content_);
        content_.add("values", sheets_.plain_values());
        content_.add(margin_section, sheets_.page_margins());
        require_text(content_);
        return std::move(content_);
    }

private:
    std::string run_helper() {
        try {
            return run_reader(shell_word(helper_program("ds-ole").native()), body_, reader_);
        } catch (const Unreadable& error) {
            if (error.reason().code != code::converter) {
                throw;
            }
            unreadable(code::malformed, "it is cut short or damaged ({})", error.what());
        }
    }

    void take(OleEntry kind, std::string_view text) {
        switch (kind) {
        case OleEntry::title:
            return content_.add("title", text);
        case OleEntry::author:
            return content_.add("meta.author", text);
        case OleEntry::description:
            return content_.add("meta.description", text);
        case OleEntry::keywords:
            return content_.add("meta.keywords", text);
        case OleEntry::encrypted:
            unreadable(code::encrypted, "it is encrypted");
        case OleEntry::word:
            content_.type = media::word;
            return add_word_text(body_, reader_, prose_);
        case OleEntry::slides:
            content_.type = media::powerpoint;
            return prose_.add_body_of(extract_html(text, whole_page));
        case OleEntry::workbook:
            content_.type = media::excel;
            return sheets_.read(text);
        case OleEntry::from_1904:
            return sheets_.count_days_from_1904();
        case OleEntry::sheet_name:
            prose_.open_heading(1);
            prose_.add(text);
            return prose_.close();
        case OleEntry::sheet:
            prose_.open_table();
            sheets_.read(text);
            return prose_.close_table();
        case OleEntry::message:
            break;
        }
    }

    const Body& body_;
    Reader& reader_;
    Content content_;
    Prose prose_;
    SheetReader sheets_;
};

}  // namespace

// Office opens RTF, text and its newer formats under the old names too, so people save them so.
Content extract_ole(const Body& body, Reader& reader) {
    const std::string_view actual = type_by_content(body.bytes);
    if (actual == media::old_office) {
        return OleReader(body, reader).read();
    }
    if (actual == media::binary) {
        unreadable(code::malformed,
                   "its name or type says that it is a file of Office, but it is not");
    }
    const std::string_view named = type_by_name(body.name, reader.config());
    const bool is_text = actual == media::plain && named.starts_with("text/");
    MediaType type = parse_media_type(is_text ? named : actual);
    type.charset = type.charset.empty() ? body.type.charset : type.charset;
    return reader.read({body.bytes, type, body.name, 0, body.origin});
}

Content extract_rtf(const Body& body, Reader& reader) {
    if (const std::string_view actual = type_by_content(body.bytes); actual != media::rtf) {
        return extract_ole(body, reader);
    }
    Body plain = body;
    const std::string prepared = with_single_stand_ins(trim(without_bom(body.bytes)));
    plain.bytes = prepared;
    const std::string html =
        run_reader(fmt::format("{} --html --nopict --quiet", rtf_program), plain, reader);

    // The end of a paragraph is a line break to unrtf.
    Content content =
        extract_html(replaced(with_whole_characters(valid_utf8(html)), "<br>", "<p>"), whole_page);
    content.links.clear();
    require_text(content);
    return content;
}

}  // namespace ds
