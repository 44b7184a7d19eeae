#include "parse/parse.hpp"

#include "base/utf8.hpp"
#include "parse/gzip.hpp"
#include "parse/html.hpp"
#include "parse/links.hpp"
#include "parse/robots_directives.hpp"
#include "parse/xml.hpp"
#include "record/json.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

Content extract_plain(std::string_view text) {
    Content content;
    add_value(content.fields, "body", std::string(text));
    return content;
}

// XML that lists nothing is not read, but can still be found by its name.
Content extract_xml(std::string_view text) {
    return extract_xml_listing(text).value_or(Content());
}

std::optional<Charset> never_declared(std::string_view /*bytes*/) {
    return std::nullopt;
}

struct Parser {
    std::string_view type;  // "text/" stands for all that start so
    Content (*extract)(std::string_view text);
    std::optional<Charset> (*declared_charset)(std::string_view bytes);
};

constexpr auto parsers = std::to_array<Parser>({
    {"text/html", extract_html, declared_html_charset},
    {"application/xhtml+xml", extract_xhtml, declared_html_charset},
    {"application/xml", extract_xml, declared_xml_charset},
    {"text/xml", extract_xml, declared_xml_charset},
    {"application/rss+xml", extract_xml, declared_xml_charset},
    {"application/rdf+xml", extract_xml, declared_xml_charset},
    {"application/atom+xml", extract_xml, declared_xml_charset},
    {"text/", extract_plain, never_declared},
});

constexpr Parser sitemap_parser{"", extract_sitemap, declared_xml_charset};

// Servers give sitemaps any type and any name, packed or not.
const Parser* find_parser(const Record& record) {
    if (record.rel == rel::sitemap || record.url.ends_with("sitemap.xml.gz")) {
        return &sitemap_parser;
    }
    const auto* found = std::ranges::find_if(parsers, [&](const Parser& parser) {
        return parser.type.ends_with('/') ? record.type.starts_with(parser.type)
                                          : record.type == parser.type;
    });
    return found == parsers.end() ? nullptr : found;
}

Content read_body(std::string bytes, const Parser& parser, Record& record, const Config& config,
                  const SourceSettings& settings) {
    // ds-fetch has decoded what it gets; programs and rows give their bodies as they are.
    if (is_gzip(bytes) && (&parser == &sitemap_parser ||
                           contains(first_value(record.headers, "content-encoding"), "gzip"))) {
        bytes = gunzip(bytes, config.max_doc_size);
    }

    std::string_view text = bytes;
    std::optional<Charset> declared = take_bom(text);
    declared = declared ? declared : find_charset(record.charset);
    declared = declared ? declared : parser.declared_charset(text);
    const Charset charset = declared.value_or(settings.remote_charset);
    record.charset = charset.name;

    Decoded decoded;
    if (charset != utf8_charset || !is_valid_utf8(text)) {
        decoded = decode(text, charset);
        text = decoded.text;
    }
    Content content = parser.extract(text);
    record.links = resolve_links(content, record.url, charset);

    // A body that was cut may well end within a character.
    if (decoded.errors > (record.truncated && text.ends_with(replacement_utf8) ? 1 : 0)) {
        content.warnings.push_back(fmt::format(
            "{} not valid {}; {}", counted(decoded.errors, "byte sequence"), charset.name,
            declared ? "the document declares that charset, which overrides RemoteCharset"
                     : "set RemoteCharset to the charset of this source"));
    }
    return content;
}

// The parts of the URL that a Section line asks for.
void add_url_sections(Record& record, Fields& fields, const Config& config) {
    const auto url = config.sections.empty() ? std::nullopt : parse_url(record.url);
    if (!url) {
        return;
    }
    const auto add = [&](std::string_view section, std::string text) {
        if (config.sections.contains(section) && find_field(fields, section) == nullptr) {
            add_value(fields, section, std::move(text));
        }
    };
    add("url.proto", url->scheme);
    add("url.host", url->host.value_or(""));
    add("url.path", valid_utf8(percent_decoded(url->path.substr(0, url->path.rfind('/') + 1))));
    add("url.file", file_name(record.url));
}

void obey_robots(Record& record, const Fields& fields, const SourceSettings& settings) {
    const RobotsDirectives directives =
        read_robots_directives(fields, record.headers, settings.agent_name());
    record.follow = record.follow && !directives.nofollow;
    if (directives.noindex && record.op == Op::put) {
        record.give_up(Op::remove,
                       because(code::noindex, "the page asks not to be indexed (noindex)"));
    }
}

// Some forms ask for the password only on a second page.
bool has_signin_title(const Fields& fields) {
    const std::string title = lowered(first_value(fields, "title"));
    return std::ranges::any_of(split(title, "|:-"), [](std::string_view part) {
        return is_one_of(trim(part), {"sign in", "log in", "login", "logon"}) ||
               trim(part).starts_with("sign in to ");
    });
}

void take_content(Record& record, Content content, const Config& config,
                  const SourceSettings& settings) {
    record.signin = content.signin || has_signin_title(content.fields);
    std::ranges::move(content.warnings, std::back_inserter(record.warnings));
    for (const std::string& lang : {content.lang, record.lang, settings.default_lang}) {
        if (!trim(lang).empty()) {
            record.lang = trim(lang);
            break;
        }
    }

    if (content.listing) {
        return record.give_up(Op::remove, because(code::listing, "it only lists other URLs"));
    }
    if (content.fields.empty()) {
        add_value(content.fields, "url.file", file_name(record.url));
        if (!record.reason) {
            record.reason = because(
                code::type,
                fmt::format("no parser reads {}, so only its name is indexed", record.type));
        }
    }

    // Sections that an earlier stage set stand.
    Fields fields = std::move(record.fields).value_or(Fields());
    const auto given = std::ssize(fields);
    if (find_field(fields, "body") == nullptr) {
        record.anchors = std::move(content.anchors);
    }
    for (Field& field : content.fields) {
        if (std::ranges::count(fields.begin(), fields.begin() + given, field.name, &Field::name) ==
            0) {
            fields.push_back(std::move(field));
        }
    }
    add_url_sections(record, fields, config);
    record.fields = std::move(fields);
    if (settings.robots) {
        obey_robots(record, *record.fields, settings);
    }

    if (record.links && record.op == Op::put) {
        const auto moved = std::ranges::find(*record.links, rel::redirect, &Link::rel);
        if (moved != record.links->end() && moved->url != record.url) {
            record.give_up(Op::remove,
                           because(code::redirect, "its meta refresh leads to " + moved->url));
        }
    }
}

bool holds_markup(const Field& field, const Config& config) {
    const auto section = config.sections.find(lowered(field.name));
    return section != config.sections.end() && section->second.html;
}

void strip_markup(Fields& fields, const Config& config) {
    for (Field& field : fields) {
        if (holds_markup(field, config)) {
            for (std::string& value : field.values) {
                value = first_value(extract_html(value).fields, "body");
            }
        }
    }
}

// The fields that ds-parse made are text already, and it names their charset.
bool has_markup_fields(const Record& record, const Config& config) {
    return record.fields && (record.body || record.charset.empty()) &&
           std::ranges::any_of(*record.fields,
                               [&](const Field& field) { return holds_markup(field, config); });
}

}  // namespace

bool needs_parsing(const Record& record, const Config& config) {
    return record.body || has_markup_fields(record, config);
}

void parse_record(Record& record, const Config& config, const SourceSettings& settings) {
    if (record.fields && has_markup_fields(record, config)) {
        strip_markup(*record.fields, config);
    }
    if (!record.body) {
        return;
    }
    std::string bytes = std::move(*record.body);
    record.body.reset();

    Content content;
    if (const Parser* parser = find_parser(record)) {
        try {
            content = read_body(std::move(bytes), *parser, record, config, settings);
        } catch (const Error& error) {
            // Only listings and packed bodies can be malformed. What they had must not count as
            // gone.
            return record.give_up(Op::keep, because(code::malformed, error.what()));
        }
    }
    take_content(record, std::move(content), config, settings);
}

}  // namespace ds
