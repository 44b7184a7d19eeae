#include "extract/parsers.hpp"

#include "extract/archive/contents.hpp"
#include "extract/html/html.hpp"
#include "extract/mail/mail.hpp"
#include "extract/media/mp3.hpp"
#include "extract/ocr.hpp"
#include "extract/office/binary.hpp"
#include "extract/office/package.hpp"
#include "extract/pdf/pdf.hpp"
#include "extract/text/plain.hpp"
#include "extract/text/soif.hpp"
#include "extract/text/xml.hpp"
#include "record/json.hpp"

namespace ds {
namespace {

Content read_pdf(const Body& body, Reader& reader) {
    Conversion conversion = reader.conversion(body);
    conversion.output_limit *= unpacked_sizes;
    return extract_pdf(conversion, reader.settings().ocr_languages);
}

Content read_mp3(const Body& body, Reader& reader) {
    return extract_mp3(body.bytes, reader.settings().remote_charset);
}

}  // namespace

AnyParser parser_for(std::string_view type) {
    switch (format_of(type).parser) {
    case ParserId::none:
        break;
    case ParserId::html:
        return TextParser{extract_html, declared_html_charset};
    case ParserId::xhtml:
        return TextParser{extract_xhtml, declared_html_charset};
    case ParserId::xml:
        return TextParser{undivided<extract_xml>, declared_xml_charset};
    case ParserId::svg:
        return TextParser{undivided<extract_svg>, declared_xml_charset};
    case ParserId::json:
        return TextParser{undivided<extract_json>};
    case ParserId::markdown:
        return TextParser{undivided<extract_markdown>};
    case ParserId::plain:
        return TextParser{undivided<extract_plain>};
    case ParserId::pdf:
        return read_pdf;
    case ParserId::package:
        return extract_package;
    case ParserId::ole:
        return extract_ole;
    case ParserId::rtf:
        return extract_rtf;
    case ParserId::picture:
        return extract_picture;
    case ParserId::archive:
        return extract_archive;
    case ParserId::compressed:
        return extract_compressed;
    case ParserId::mp3:
        return read_mp3;
    case ParserId::message:
        return extract_message;
    case ParserId::saved_page:
        return extract_saved_page;
    case ParserId::mbox:
        return extract_mbox;
    case ParserId::soif:
        return extract_soif;
    }
    return {};
}

}  // namespace ds
