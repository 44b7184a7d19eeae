#include "extract/reader.hpp"

#include "base/utf8.hpp"
#include "extract/archive/unpacker.hpp"
#include "extract/parsers.hpp"
#include "extract/pdf/pdf.hpp"
#include "extract/text/xml.hpp"
#include "record/json.hpp"
#include "url/schemes.hpp"

namespace ds {

namespace {

constexpr size_t deepest_nesting = 16;

MediaType sharpened(const Body& body, const Config& config) {
    MediaType sharp = parse_media_type(second_type(body.name, body.bytes, config));
    sharp.charset = sharp.charset.empty() ? body.type.charset : sharp.charset;
    return sharp;
}

const Converter* converter_for(std::string_view type, const Config& config,
                               std::span<const Converter* const> busy) {
    const auto found = std::ranges::find_if(config.converters, [&](const Converter& converter) {
        return converter.from.matches(type) && std::ranges::count(busy, &converter) == 0;
    });
    return found == config.converters.end() ? nullptr : &*found;
}

// Returns a line that sets the charset of this one file, or else of its whole source.
std::string charset_setting(const Body& body, std::string_view charset) {
    if (body.name.empty() || body.name.find_first_of("\" ") != std::string::npos) {
        return fmt::format("RemoteCharset {}", charset);
    }
    return fmt::format("AddType \"{}; charset={}\" {}", body.type.essence, charset, body.name);
}

std::string describe_bad_bytes(const Body& body, size_t errors, Charset charset, bool declared) {
    const std::string problem =
        fmt::format("{} not valid {}", counted(errors, "byte sequence"), charset.name);
    if (declared) {
        return problem +
               "; that charset is declared for the document, so the declaration must be corrected";
    }
    return fmt::format(
        "{}; name its real charset in a line such as '{}', and the next run reads it again",
        problem,
        charset_setting(body, charset == utf8_charset ? western_charset.name : utf8_charset.name));
}

// The first character of most texts is ASCII, whose NUL comes first in big-endian UTF-16.
std::string describe_nuls(const Body& body) {
    return fmt::format(
        "it holds NUL bytes, as UTF-16 without a byte order mark does; the line '{}' reads it as "
        "UTF-16, if that is what it is",
        charset_setting(body, body.bytes.starts_with('\0') ? "utf-16be" : "utf-16le"));
}

// Runs `leave` however the scope ends.
template <class Leave>
struct OnLeaving {
    Leave leave;
    ~OnLeaving() { leave(); }
};
template <class Leave>
OnLeaving(Leave) -> OnLeaving<Leave>;

}  // namespace

bool is_quickly_read(std::string_view type, const Config& config) {
    return std::holds_alternative<TextParser>(parser_for(type)) &&
           converter_for(type, config, {}) == nullptr;
}

Reader::Reader(const Record& record, const Config& config, const SourceSettings& settings,
               Allowance& allowance)
    : record_(record),
      config_(config),
      settings_(settings),
      allowance_(allowance),
      deadline_(Clock::now() + config.parser_timeout) {}

Conversion Reader::conversion(const Body& body) const {
    return {body.bytes, body.type.essence, body.name, record_.url, deadline_, config_.max_doc_size};
}

void Reader::descend(size_t levels) {
    depth_ += levels;
    if (depth_ > deepest_nesting) {
        unreadable(code::size, "it is packed or attached more than {} deep", deepest_nesting);
    }
}

std::string Reader::unpack_layers(std::string_view bytes) {
    const auto unpack_layer = [&](std::string_view packed) {
        Allowance one_document(config_.max_doc_size);
        std::string layer = decompress(packed, one_document);
        allowance_.take(layer.size());
        return layer;
    };
    std::string unpacked = unpack_layer(bytes);
    while (starts_compressed(unpacked)) {
        descend(1);
        unpacked = unpack_layer(unpacked);
    }
    return unpacked;
}

// A web server may name only the charsets that browsers accept. A page in UTF-7, for example, would
// hold markup that its visitors never see.
std::optional<Charset> Reader::charset_of_type(const Body& body) const {
    const std::string& label = body.type.charset;
    if (const auto charset = find_charset(label); charset || label.empty()) {
        return charset;
    }
    const bool is_served = depth_ <= 1 && traits_of(record_.url).is_web_site &&
                           contains(lowered(first_value(record_.headers, "content-type")), label);
    return is_served ? std::nullopt : find_any_charset(label);
}

Content Reader::read_text(const Body& body, const TextParser& parser) const {
    std::string_view text = body.bytes;
    std::optional<Charset> declared = take_bom(text);
    declared = declared ? declared : charset_of_type(body);
    if (!declared && parser.declared_charset != nullptr) {
        declared = parser.declared_charset(text);
    }
    const auto by_name =
        declared || config_.types.empty()
            ? std::nullopt
            : find_any_charset(parse_media_type(type_by_name(body.name, config_)).charset);
    const Charset charset = declared.value_or(by_name.value_or(settings_.remote_charset));

    Decoded decoded;
    if (charset != utf8_charset || !is_valid_utf8(text)) {
        decoded = decode(text, charset);
        text = decoded.text;
    }
    Content content = parser.extract(
        text, {body.origin == Origin::document, &settings_.content, &settings_.ignored_content});
    content.charset = charset;
    if (!declared && !body.type.charset.empty()) {
        content.warnings.push_back(fmt::format("its charset \"{}\" is unknown, so it is read as {}",
                                               printable(body.type.charset), charset.name));
    }

    // A truncated body may end in the middle of a character, which is no reason to warn.
    const bool has_errors =
        decoded.errors > (record_.truncated && text.ends_with(replacement_utf8) ? 1 : 0);
    if (text.find('\0') != std::string_view::npos) {
        content.warnings.push_back(describe_nuls(body));
    } else if (has_errors) {
        content.warnings.push_back(
            describe_bad_bytes(body, decoded.errors, charset, declared.has_value()));
    }
    return content;
}

Content Reader::read_converted(const Body& body, const Converter& converter) {
    converting_.push_back(&converter);
    const OnLeaving done{[&] { converting_.pop_back(); }};
    MediaType type = parse_media_type(converter.to);
    if (!converter.command) {
        type.charset = type.charset.empty() ? body.type.charset : type.charset;
        return read({body.bytes, type, body.name, 0, body.origin});
    }

    const Converted output = convert(*converter.command, conversion(body));
    if (trim(output.bytes).empty()) {
        unreadable(code::empty, "its converter gave no text ({})", converter.where.text());
    }
    allowance_.take(output.bytes.size());
    Content content = read({output.bytes, type, body.name});
    // The converter may be a browser that has already run the scripts.
    content.has_script = false;
    if (body.type.essence == media::pdf) {
        mark_pages(content);
    }
    if (output.cut) {
        content.warnings.push_back(
            fmt::format("only the first {} bytes from its converter were read (MaxDocSize)",
                        output.bytes.size()));
    }
    return content;
}

bool Reader::can_read(std::string_view type) const {
    return has_parser(type, !settings_.ocr_languages.empty()) ||
           converter_for(type, config_, converting_) != nullptr;
}

Content Reader::read_by_type(const Body& body) {
    const std::string& type = body.type.essence;
    if (const Converter* converter = converter_for(type, config_, converting_)) {
        return read_converted(body, *converter);
    }
    const AnyParser any = can_read(type) ? parser_for(type) : AnyParser();
    if (const auto* parser = std::get_if<TextParser>(&any)) {
        if (const std::string_view actual = type_by_signature(body.bytes); !actual.empty()) {
            unreadable(code::malformed,
                       "its name or type says that it is text, but it looks like {}", actual);
        }
        return read_text(body, *parser);
    }
    if (const auto* parser = std::get_if<ByteParser>(&any)) {
        return (*parser)(body, *this);
    }
    unreadable(code::type, "no parser reads {}", type);
}

Content Reader::read(Body body) {
    const OnLeaving done{[&, before = depth_] { depth_ = before; }};
    descend(1 + body.wrappers);
    if (const std::string_view actual = type_behind(body.type.essence, body.bytes);
        !actual.empty()) {
        body.type.essence = actual;
    }
    if (!can_read(body.type.essence)) {
        MediaType sharp = sharpened(body, config_);
        body.type = can_read(sharp.essence) || body.type.essence == media::binary ? std::move(sharp)
                                                                                  : body.type;
    }
    if (body.bytes.empty() && body.type.essence != media::mbox) {
        unreadable(code::empty, "it is empty");
    }

    Content content = read_by_type(body);
    // These parsers learn the true type only by reading.
    const ParserId parser = format_of(body.type.essence).parser;
    const bool is_found = parser == ParserId::compressed ||
                          (parser == ParserId::ole &&
                           converter_for(body.type.essence, config_, converting_) == nullptr);
    content.type = is_found ? content.type : body.type.essence;
    return content;
}

Content Reader::read_sitemap(Body body) {
    static constexpr TextParser parser{undivided<extract_sitemap>, declared_xml_charset};
    std::string unpacked;
    try {
        if (type_by_signature(body.bytes) == media::gzip) {
            body.bytes = unpacked = unpack_layers(body.bytes);
        }
    } catch (const Unreadable& error) {
        throw BrokenListing(error.what());
    }
    return read_text(body, parser);
}

}  // namespace ds
