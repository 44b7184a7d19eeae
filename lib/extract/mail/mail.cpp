#include "extract/mail/mail.hpp"

#include "extract/mail/message.hpp"
#include "extract/prose.hpp"
#include "media/mbox.hpp"
#include "url/percent.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

// Returns the last id in angle brackets, without the brackets.
std::string_view last_id(std::string_view ids) {
    const size_t open = ids.rfind('<');
    return open == ids.npos ? "" : cut(ids.substr(open + 1), '>').first;
}

void link_to_parent(const Message& message, std::string_view url, Content& content) {
    const auto own = parse_url(url);
    std::string_view parent = last_id(message.header("references"));
    parent = parent.empty() ? last_id(message.header("in-reply-to")) : parent;
    if (!own || protocol_of(url) != Protocol::news || !contains(parent, "@")) {
        return;
    }
    const Url target{.scheme = "news",
                     .host = own->host,
                     .port = own->port,
                     .path = "/" + percent_encoded(parent, file_name_set)};
    content.links.push_back({target.text(), LinkRel::parent});
    content.add("msg.parent", parent);
}

// Returns nothing if the part cannot be read. The rest of the message is still indexed.
std::optional<Content> read_part(const MessagePart& part, Reader& reader, Content& content) {
    try {
        Content inner =
            reader.read({part.bytes, part.type, part.name, part.forwardings, Origin::inner});
        std::ranges::move(inner.warnings, std::back_inserter(content.warnings));
        return inner;
    } catch (const BrokenListing&) {
        return std::nullopt;
    } catch (const Unreadable& error) {
        Reason reason = error.reason();
        reason.message = part.name.empty()
                             ? "a part of it: " + reason.message
                             : fmt::format("its attachment {}: {}", part.name, reason.message);
        if (may_be_mended(reason)) {
            content.reason = std::move(reason);
        } else if (!is_one_of(reason.code, {code::type, code::empty}) &&
                   (content.warnings.empty() || content.warnings.back() != reason.message)) {
            content.warnings.push_back(std::move(reason.message));
        }
        return std::nullopt;
    }
}

void add_parts(const Message& message, Reader& reader, Content& content) {
    Prose prose;
    for (const MessagePart& part : message.parts) {
        if (part.is_stand_in && prose.size() > 0) {
            continue;
        }
        content.add("msg.attachment", part.name);
        const std::optional<Content> inner = read_part(part, reader, content);
        if (inner && part.name.empty()) {
            prose.add_body_of(*inner);
            content.add("alt", first_value(inner->fields, "alt"));
        }
        if (!inner || part.name.empty()) {
            continue;
        }
        for (const Field& field : inner->fields) {
            content.add("msg.attachment", field.name == "headings" ? "" : join(field.values, " "));
        }
    }
    prose.move_to(content);
}

// Classic Mac programs end a line with CR alone, which GMime does not know.
std::string_view with_line_feeds(std::string_view bytes, std::string& buffer) {
    if (contains(bytes, "\n")) {
        return bytes;
    }
    buffer = replaced(bytes, "\r", "\n");
    return buffer;
}

Message read_message(const Body& body, const Reader& reader) {
    std::string buffer;
    std::string_view bytes = with_line_feeds(without_bom(body.bytes), buffer);
    bytes = starts_mbox_entry(bytes) ? cut(bytes, '\n').second : bytes;
    bytes.remove_prefix(std::min(bytes.find_first_not_of("\r\n"), bytes.size()));
    auto message = parse_message(bytes, reader.settings().remote_charset);
    if (!message) {
        unreadable(code::malformed,
                   "its name or type says that it is a message, but it has no headers");
    }
    return std::move(*message);
}

}  // namespace

Content extract_saved_page(const Body& body, Reader& reader) {
    const Message message = read_message(body, reader);
    Content content;
    Prose prose;
    bool is_first = true;
    // Each frame and each sheet of a workbook is a part of its own.
    for (const MessagePart& part : message.parts) {
        if (!contains(part.type.essence, "html")) {
            continue;
        }
        Content page = reader.read({part.bytes, part.type});
        prose.add_body_of(page);
        std::ranges::move(page.warnings, std::back_inserter(content.warnings));
        content.lang = is_first ? page.lang : content.lang;
        for (const Field& field : page.fields) {
            if (!is_one_of(field.name, {"body", "headings"}) &&
                (is_first || field.name != "title")) {
                content.add(field.name, join(field.values, " "));
            }
        }
        is_first = false;
    }
    prose.move_to(content);
    if (find_field(content.fields, "title") == nullptr) {
        content.add("title", message.header("subject"));
    }
    return content;
}

Content extract_message(const Body& body, Reader& reader) {
    const Message message = read_message(body, reader);
    Content content{.modified = message.date};
    using Header = std::pair<std::string_view, std::string_view>;
    for (const auto& [name, section] :
         {Header{"subject", "title"}, Header{"subject", "msg.subject"}, Header{"from", "msg.from"},
          Header{"to", "msg.to"}, Header{"cc", "msg.to"}, Header{"newsgroups", "msg.newsgroups"}}) {
        const Field* header = find_field(message.headers, name);
        content.add(section, header == nullptr ? "" : join(header->values, ", "));
    }
    if (message.date) {
        content.add("msg.date", cut(format_rfc3339(*message.date), 'T').first);
    }
    if (reader.settings().news_extensions) {
        link_to_parent(message, reader.record().url, content);
    }
    if (message.encrypted) {
        content.reason = because(code::encrypted, "its text is encrypted");
    }
    add_parts(message, reader, content);
    return content;
}

Content extract_mbox(const Body& body, Reader& reader) {
    std::string buffer;
    std::string_view rest = with_line_feeds(without_bom(body.bytes), buffer);
    rest.remove_prefix(std::min(rest.find_first_not_of("\r\n"), rest.size()));
    if (!rest.empty() && !rest.starts_with("From ")) {
        unreadable(
            code::malformed,
            "its name or type says that it is an mbox, but it does not start with \"From \"");
    }

    Content content{.listing = true, .levels_around_parts = reader.levels_around()};
    while (!rest.empty()) {
        const size_t end = std::min(find_mbox_entry(rest), rest.size());
        content.parts.push_back({.message = message_in(rest.substr(0, end))});
        rest.remove_prefix(end);
    }
    return content;
}

}  // namespace ds
