#include "extract/parse.hpp"

#include "base/utf8.hpp"
#include "extract/html/html.hpp"
#include "extract/http_headers.hpp"
#include "extract/links.hpp"
#include "extract/reader.hpp"
#include "extract/wiki.hpp"
#include "record/json.hpp"
#include "response/media_type.hpp"
#include "scope/actions.hpp"
#include "scope/robots_directives.hpp"
#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

bool is_sitemap(const Record& record) {
    return record.kind == PageKind::sitemap || record.url.ends_with("sitemap.xml.gz");
}

// Throws BrokenListing.
Content read_body(Body body, const Record& record, const Config& config,
                  const SourceSettings& settings, Allowance& allowance) {
    Reader reader(record, config, settings, allowance);
    if (is_sitemap(record)) {
        return reader.read_sitemap(body);
    }
    Content content;
    try {
        // The fetchers undo Content-Encoding, but a user's own stage may not.
        std::string unpacked;
        if (type_by_signature(body.bytes) == media::gzip &&
            contains(first_value(record.headers, "content-encoding"), "gzip")) {
            body.bytes = unpacked = reader.unpack_layers(body.bytes);
        }
        content = reader.read(body);
    } catch (const Unreadable& error) {
        content.reason = error.reason();
    }
    if (record.truncated && content.reason && content.reason->code == code::malformed) {
        content.reason = because(
            code::size, content.parts.empty()
                            ? "it is larger than MaxDocSize, and cannot be read in part"
                            : "it is larger than MaxDocSize, and only its first members were read");
    }
    return content;
}

// Adds the parts of the URL that Section lines ask for.
void add_url_sections(Record& record, Fields& fields, const Config& config) {
    for (const char* section : {"url.proto", "url.host", "url.path", "url.file"}) {
        if (config.sections.contains(section) && find_field(fields, section) == nullptr &&
            parse_url(record.url)) {
            add_value(fields, section, url_section(record.url, section));
        }
    }
}

void obey_robots(Record& record, const Fields& fields, const SourceSettings& settings) {
    const RobotsDirectives directives =
        read_robots_directives(fields, record.headers, settings.agent_name());
    record.follow = record.follow && !directives.nofollow;
    if (directives.noindex && record.op == Op::put) {
        record.give_up(Op::remove, noindex_reason());
    }
    // Forget the validators. The noindex header may be removed while the body stays the same, and
    // the server would then answer 304 for ever.
    if (read_robots_directives({}, record.headers, settings.agent_name()).noindex) {
        record.etag.clear();
        record.modified.reset();
    }
}

// A search knows only the stored sections, so a noarchive from elsewhere goes into meta.robots.
void note_noarchive(Fields& fields, const Fields& headers, const SourceSettings& settings) {
    if (read_robots_directives(fields, headers, settings.agent_name()).noarchive &&
        !read_robots_directives(fields, {}, "robots").noarchive) {
        add_value(fields, "meta.robots", "noarchive");
    }
}

// The title counts too, because some sign-in forms ask for the password only on a second page.
bool has_signin_title(const Fields& fields) {
    const std::string title = lowered(first_value(fields, "title"));
    return std::ranges::any_of(split(title, "|:-"), [](std::string_view part) {
        return is_one_of(trim(part), {"sign in", "log in", "login", "logon"}) ||
               trim(part).starts_with("sign in to ");
    });
}

// A control character takes six bytes in JSON. A space takes one, and separates words just as well.
void blank_controls_if_long(std::string& value) {
    constexpr size_t long_value = size_t{1} << 20;
    const auto is_control = [](char c) { return c >= 0 && c < ' ' && !is_space(c); };
    if (value.size() > long_value) {
        std::ranges::replace_if(value, is_control, ' ');
    }
}

// Sections that an earlier stage has set are not replaced.
void take_fields(Record& record, Content& content, const Config& config) {
    Fields fields = std::move(record.fields).value_or(Fields());
    const auto given = std::ssize(fields);
    if (find_field(fields, "body") == nullptr) {
        record.anchors = std::move(content.anchors);
        record.blocks = std::move(content.blocks);
        record.levels = std::move(content.levels);
    }
    for (Field& field : content.fields) {
        std::ranges::for_each(field.values, blank_controls_if_long);
        if (std::ranges::count(fields.begin(), fields.begin() + given, field.name, &Field::name) ==
            0) {
            fields.push_back(std::move(field));
        }
    }
    add_url_sections(record, fields, config);
    record.fields = std::move(fields);
}

// The body's own links come first, so that its canonical link wins over one in a header.
void take_links(Record& record, Content& content) {
    std::ranges::move(links_in_headers(record), std::back_inserter(content.links));
    if (content.charset || !content.links.empty()) {
        record.links = resolve_links(content, record.url, content.charset.value_or(utf8_charset));
    }
    if (record.depth == 0 && content.has_script && (!record.links || record.links->empty())) {
        content.warnings.emplace_back(
            "it has a script and no links, so a script may make its links; "
            "pipelines/javascript.conf shows how to index such a site");
    }
}

// The ledger does not keep the text of every link, so the text is judged here.
void mark_actions(std::vector<Link>& links) {
    for (Link& link : links) {
        if (link.rel != LinkRel::canonical && link.rel != LinkRel::redirect &&
            action_of(link.url, link.text) >= LinkAction::log_out) {
            link.rel = LinkRel::tool;
        }
    }
}

// A wiki's own noindex and nofollow are meant for strangers, and hide its newest pages. So they
// give way to what ds knows about the wiki, if ds has a login there or is told to ignore them.
WikiView view_of_wiki(Record& record, const Content& content, std::string_view bytes,
                      const SourceSettings& settings) {
    const std::string_view generator = first_value(content.fields, "meta.generator");
    const bool is_own =
        !generator.empty() && traits_of(record.url).is_web_site &&
        without_part(record.url) == record.url &&
        (settings.credentials.identify_to(record.url) || !settings.obeys_robots_meta());
    return is_own && !record.signin ? sort_wiki_links(record, generator, bytes) : WikiView::none;
}

void obey_refresh(Record& record) {
    if (!record.links || record.op != Op::put) {
        return;
    }
    const auto moved = std::ranges::find(*record.links, LinkRel::redirect, &Link::rel);
    if (moved != record.links->end() && moved->url != record.url) {
        const char* means =
            find_field(record.headers, "refresh") != nullptr ? "Refresh header" : "meta refresh";
        record.give_up(Op::remove, because(code::redirect,
                                           fmt::format("its {} leads to {}", means, moved->url)));
    }
}

void take_content(Record& record, Content content, std::string_view bytes, const Config& config,
                  const SourceSettings& settings) {
    record.type = content.type.empty() ? record.type : content.type;
    record.modified = content.modified ? content.modified : record.modified;
    take_links(record, content);
    record.charset = content.charset.value_or(utf8_charset).name;
    record.signin =
        content.signin || (contains(record.type, "html") && has_signin_title(content.fields));
    std::ranges::move(content.warnings, std::back_inserter(record.warnings));
    for (const std::string& lang :
         {content.lang, record.lang, language_in_headers(record), settings.default_lang}) {
        if (!trim(lang).empty()) {
            record.lang = trim(lang);
            break;
        }
    }

    if (record.links && traits_of(record.url).is_web_site &&
        settings.credentials.identify_to(record.url)) {
        mark_actions(*record.links);
    }
    const WikiView view = view_of_wiki(record, content, bytes, settings);
    if (view == WikiView::other) {
        return record.give_up(
            Op::remove,
            because(code::listing,
                    "it is a list or a function of the wiki, or a page that does not exist"));
    }
    if (content.listing) {
        return record.give_up(Op::remove,
                              because(code::listing, record.parts || !content.parts.empty()
                                                         ? "each of its parts is a document"
                                                         : "it only lists other URLs"));
    }
    if (content.fields.empty()) {
        content.reason = content.reason.value_or(because(code::empty, "it has no text"));
        content.reason->message += ", so only its name is indexed";
    }
    if (const std::string name = download_name(record); !name.empty()) {
        content.add("url.file", name);
    } else if (content.reason && find_field(content.fields, "body") == nullptr) {
        add_value(content.fields, "url.file", file_name(record.url));
    }
    record.reason = record.reason ? record.reason : content.reason;

    take_fields(record, content, config);
    note_noarchive(*record.fields, record.headers, settings);
    if (settings.obeys_robots_meta() && view == WikiView::none) {
        obey_robots(record, *record.fields, settings);
    }

    obey_refresh(record);
}

bool holds_markup(const Field& field, const Config& config) {
    const auto section = config.sections.find(lowered(field.name));
    return section != config.sections.end() && section->second.html;
}

void strip_markup(Fields& fields, const Config& config) {
    for (Field& field : fields) {
        if (holds_markup(field, config)) {
            for (std::string& value : field.values) {
                value = first_value(extract_html(value, whole_page).fields, "body");
            }
        }
    }
}

// Whether the record has fields whose HTML must still be stripped. A record with a charset and no
// body has been through ds-parse, so its fields are plain text already.
bool has_markup_fields(const Record& record, const Config& config) {
    return record.fields && (record.body || record.charset.empty()) &&
           std::ranges::any_of(*record.fields,
                               [&](const Field& field) { return holds_markup(field, config); });
}

// Parses one record, and the parts within it however deeply they are nested.
class Parsing {
public:
    Parsing(const Record& whole, const Config& config, const SourceSettings& settings)
        : config_(config), settings_(settings), maker_(whole), wanted_(whole.url) {}

    // `box` is the URL that the body has by itself. `wrappers` is the number of levels of packing
    // that enclosed the body.
    void parse(Record& record, std::string_view box, size_t wrappers, Allowance& allowance) {
        if (record.fields && has_markup_fields(record, config_)) {
            strip_markup(*record.fields, config_);
        }
        if (!record.body) {
            return;
        }

        const std::string bytes = *std::exchange(record.body, std::nullopt);
        Content content;
        try {
            content = read_body({bytes, {record.type, record.charset}, std::string(box), wrappers},
                                record, config_, settings_, allowance);
        } catch (const BrokenListing& error) {
            return record.give_up(Op::keep, because(code::malformed, error.what()));
        }

        const size_t before = parts_.size();
        for (Part& part : content.parts) {
            take(std::move(part), box, content.levels_around_parts, allowance);
        }
        if (parts_.size() > before && parts_.back().url == record.url) {
            record = std::move(parts_.back());
            return parts_.clear();
        }
        if (parts_.size() > before && without_part(record.url) == record.url) {
            record.parts = std::ssize(parts_);
        }
        take_content(record, std::move(content), bytes, config_, settings_);
    }

    std::vector<Record> take_parts() { return std::move(parts_); }

private:
    // All that an archive holds shares one allowance, but each message of a mailbox has its own.
    void take(Part given, std::string_view box, size_t wrappers, Allowance& shared) {
        const bool is_member = given.member.has_value();
        const std::string name = is_member ? name_in_own_charset(*given.member) : "";
        std::optional<Record> part = maker_.make(std::move(given), box);
        if (!part) {
            return;
        }
        if (is_member && part->op == Op::put) {
            const std::string_view named = type_by_name(part->url, config_);
            assign_type(*part,
                        named.empty()
                            ? type_by_content(part->body ? *part->body : std::string_view())
                            : named,
                        config_, settings_);
            if (!part->body) {
                const Content unread{.reason = std::exchange(part->reason, std::nullopt)};
                take_content(*part, unread, {}, config_, settings_);
            }
        }

        Allowance own(unpacked_sizes * config_.max_doc_size);
        parse(*part, std::string(part->url), wrappers,
              contains(part->url, member_mark) ? shared : own);
        if (is_member) {
            // A member's links would be taken to start from the archive's folder.
            part->links.reset();
        }
        if (part->fields && !name.empty()) {
            add_value(*part->fields, "url.file", name);
        }
        if (part->part || part->url == wanted_) {
            parts_.push_back(std::move(*part));
        }
    }

    // Returns the member's file name, if only RemoteCharset tells how to read it.
    std::string name_in_own_charset(const Member& member) const {
        if (settings_.remote_charset == utf8_charset || is_valid_utf8(member.raw_name)) {
            return {};
        }
        const std::string path = decode(member.raw_name, settings_.remote_charset).text;
        return path.substr(path.rfind('/') + 1);
    }

    const Config& config_;
    const SourceSettings& settings_;
    PartMaker maker_;
    std::string wanted_;
    std::vector<Record> parts_;
};

}  // namespace

bool needs_parsing(const Record& record, const Config& config) {
    return record.body || has_markup_fields(record, config);
}

bool is_slow_to_parse(const Record& record, const Config& config) {
    return record.body && !is_sitemap(record) && !is_quickly_read(record.type, config);
}

std::vector<Record> parse_record(Record& record, const Config& config,
                                 const SourceSettings& settings) {
    // A fetcher gives the whole file, even if the URL names only one of its parts.
    Allowance allowance(unpacked_sizes * config.max_doc_size);
    Parsing parsing(record, config, settings);
    parsing.parse(record, std::string(without_part(record.url)), 0, allowance);
    return parsing.take_parts();
}

}  // namespace ds
