#include "extract/mail/message.hpp"

#include <mutex>

#include "base/base64.hpp"
#include "base/utf8.hpp"
#include "extract/mail/gmime.hpp"
#include "extract/mail/signed_data.hpp"
#include "text/text_builder.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

constexpr size_t most_header_names = 200;
constexpr size_t longest_encoded_word = 8192;
constexpr size_t most_signatures = 8;

struct EncodedWord {
    std::optional<Charset> charset;
    std::string bytes;
    size_t size;  // the length of the encoded form
};

// Programs write us-ascii when they know no better, so that label declares nothing.
std::string_view declared_label(std::string_view label) {
    return equals_nocase(trim(label), "us-ascii") ? "" : label;
}

// `text` must start with "=?". Returns nothing if no valid encoded word starts there.
std::optional<EncodedWord> encoded_word_at(std::string_view text) {
    text = text.substr(0, longest_encoded_word);
    const auto [label, rest] = cut(text.substr(2), '?');
    const size_t end = rest.find("?=", 2);
    if (end == rest.npos || rest[1] != '?' || !contains("bBqQ", rest.substr(0, 1))) {
        return std::nullopt;
    }
    const std::string_view payload = rest.substr(2, end - 2);
    auto bytes = to_lower(rest[0]) == 'b'
                     ? decode_base64(payload)
                     : percent_decoded(
                           replaced(replaced(replaced(payload, "%", "%25"), "_", " "), "=", "%"));
    if (!bytes) {
        return std::nullopt;
    }
    return EncodedWord{find_any_charset(declared_label(cut(label, '*').first)), std::move(*bytes),
                       label.size() + end + 5};
}

std::string_view view_of(const char* text) {
    return text == nullptr ? "" : text;
}

Fields headers_of(GMimeMessage* message, Charset charset) {
    Fields headers;
    GMimeHeaderList* list = gmime::object_get_header_list(&message->parent_object);
    for (int i = 0; i < gmime::header_list_get_count(list) && headers.size() < most_header_names;
         ++i) {
        GMimeHeader* header = gmime::header_list_get_header_at(list, i);
        add_value(headers, valid_utf8(lowered(view_of(gmime::header_get_name(header)))),
                  decode_header(view_of(gmime::header_get_raw_value(header)), charset));
    }
    return headers;
}

std::string essence_of(GMimeObject* object) {
    GMimeContentType* type = gmime::object_get_content_type(object);
    return valid_utf8(
        lowered(fmt::format("{}/{}", view_of(gmime::content_type_get_media_type(type)),
                            view_of(gmime::content_type_get_media_subtype(type)))));
}

std::string content_of(GMimePart* part) {
    GMimeDataWrapper* content = gmime::part_get_content(part);
    const gmime::Owned<GMimeStream> stream(gmime::stream_mem_new());
    if (content == nullptr || gmime::data_wrapper_write_to_stream(content, stream.get()) <= 0) {
        return {};
    }
    const GByteArray* bytes =
        gmime::stream_mem_get_byte_array(reinterpret_cast<GMimeStreamMem*>(stream.get()));
    return {reinterpret_cast<const char*>(bytes->data), bytes->len};
}

std::string_view label_of(GMimeObject* object) {
    return declared_label(view_of(gmime::object_get_content_type_parameter(object, "charset")));
}

// A program that writes raw bytes into headers uses the charset of the message's first text.
Charset header_charset(GMimeMessage* message, Charset otherwise) {
    GMimeObject* object = gmime::message_get_mime_part(message);
    while (auto* several = object == nullptr
                               ? nullptr
                               : gmime::as<GMimeMultipart>(object, gmime::multipart_get_type())) {
        object = gmime::multipart_get_count(several) == 0 ? nullptr
                                                          : gmime::multipart_get_part(several, 0);
    }
    const auto charset = object == nullptr ? std::nullopt : find_any_charset(label_of(object));
    return !charset ? otherwise : charset->name.starts_with("utf-") ? utf8_charset : *charset;
}

gmime::Owned<GMimeParser> parser_of(std::string_view bytes) {
    const gmime::Owned<GMimeStream> stream(
        gmime::stream_mem_new_with_buffer(bytes.data(), bytes.size()));
    return gmime::Owned<GMimeParser>(gmime::parser_new_with_stream(stream.get()));
}

// The recursion is safe, because GMime limits how deeply parts nest.
class PartCollector {
public:
    PartCollector(Message& message, Charset charset) : message_(message), charset_(charset) {}

    void collect(GMimeObject* object) {
        if (object == nullptr) {
            return;
        }
        const std::string type = essence_of(object);
        if (type == "multipart/encrypted") {
            message_.encrypted = true;
        } else if (is_one_of(type, {"application/pkcs7-mime", "application/x-pkcs7-mime"})) {
            collect_signed(gmime::as<GMimePart>(object, gmime::part_get_type()));
        } else if (auto* several = gmime::as<GMimeMultipart>(object, gmime::multipart_get_type())) {
            collect_several(several, type);
        } else if (auto* inner =
                       gmime::as<GMimeMessagePart>(object, gmime::message_part_get_type())) {
            collect_forwarded(gmime::message_part_get_message(inner));
        } else if (auto* part = gmime::as<GMimePart>(object, gmime::part_get_type());
                   part != nullptr && !type.ends_with("-signature")) {
            add({{type, valid_utf8(label_of(object))},
                 valid_utf8(view_of(gmime::part_get_filename(part))),
                 content_of(part)});
            // RFC 3676: with delsp=yes, the space at the end of a flowed line is not part of the
            // text.
            if (equals_nocase(view_of(gmime::object_get_content_type_parameter(object, "delsp")),
                              "yes")) {
                std::string& text = message_.parts.back().bytes;
                text = replaced(replaced(text, " \r\n", ""), " \n", "");
            }
        }
    }

private:
    void add(MessagePart part) {
        part.forwardings = forwardings_;
        message_.parts.push_back(std::move(part));
    }

    void collect_several(GMimeMultipart* several, std::string_view type) {
        const int count = gmime::multipart_get_count(several);
        if (count == 0) {
            // The boundary never appeared, so all the text is in the prologue.
            add({{std::string(media::plain)},
                 "",
                 std::string(view_of(gmime::multipart_get_prologue(several)))});
        }
        if (type != "multipart/alternative" || count == 0) {
            for (int i = 0; i < count; ++i) {
                collect(gmime::multipart_get_part(several, i));
            }
            return;
        }
        // Prefer HTML, because the plain alternative may only say that the message is in HTML.
        GMimeObject* best = gmime::multipart_get_part(several, 0);
        for (int i = 1; i < count; ++i) {
            GMimeObject* other = gmime::multipart_get_part(several, i);
            const std::string kind = essence_of(other);
            best = kind == "text/html" || kind.starts_with("multipart/") ? other : best;
        }
        collect(best);
        const size_t before = message_.parts.size();
        if (GMimeObject* first = gmime::multipart_get_part(several, 0); first != best) {
            collect(first);
        }
        for (MessagePart& part : std::span(message_.parts).subspan(before)) {
            part.is_stand_in = true;
        }
    }

    void collect_signed(GMimePart* part) {
        const auto text = part == nullptr || ++signatures_ > most_signatures
                              ? std::nullopt
                              : signed_content(content_of(part));
        if (!text) {
            message_.encrypted = true;
            return;
        }
        // The signed text should be a MIME part, but openssl signs a bare file as it is.
        const std::string_view head =
            std::string_view(*text).substr(0, std::min(text->find("\n\n"), text->find("\n\r\n")));
        const gmime::Owned<GMimeObject> inner(
            find_nocase(head, "content-type:") == head.npos
                ? nullptr
                : gmime::parser_construct_part(parser_of(*text).get(), nullptr));
        inner ? collect(inner.get()) : add({{std::string(media::plain)}, "", *text});
    }

    void collect_forwarded(GMimeMessage* inner) {
        if (inner != nullptr) {
            const Fields headers = headers_of(inner, header_charset(inner, charset_));
            ++forwardings_;
            add({{std::string(media::plain), "utf-8"},
                 "",
                 fmt::format("{} {}", first_value(headers, "from"),
                             first_value(headers, "subject"))});
            collect(gmime::message_get_mime_part(inner));
            --forwardings_;
        }
    }

    Message& message_;
    Charset charset_;
    size_t forwardings_ = 0;
    size_t signatures_ = 0;
};

}  // namespace

// GMime's own decoder is not used. It loses text between padded words, and does not know the
// charset labels of the web.
std::string decode_header(std::string_view raw, Charset charset) {
    std::string text;
    // A character may be split between two words.
    std::string pending;
    Charset pending_charset = charset;
    const auto add = [&](std::string_view bytes, Charset in) {
        if (in != pending_charset || in.name.starts_with("iso-2022") || in.name == "utf-7") {
            text += decode(std::exchange(pending, {}), std::exchange(pending_charset, in)).text;
        }
        pending += bytes;
    };

    for (bool after_word = false; !raw.empty();) {
        const size_t start = std::min(raw.find("=?"), raw.size());
        const auto word = start < raw.size() ? encoded_word_at(raw.substr(start)) : std::nullopt;
        const std::string_view plain = raw.substr(0, word ? start : start + 2);
        if (!(word && after_word && trim(plain).empty())) {
            add(plain, charset);
        }
        if (word) {
            add(word->bytes, word->charset.value_or(charset));
        }
        raw.remove_prefix(plain.size() + (word ? word->size : 0));
        after_word = word.has_value();
    }
    return collapse_spaces(text + decode(pending, pending_charset).text);
}

std::optional<Message> parse_message(std::string_view bytes, Charset charset) {
    static std::once_flag started;
    std::call_once(started, gmime::init);

    const gmime::Owned<GMimeMessage> parsed(
        gmime::parser_construct_message(parser_of(bytes).get(), nullptr));
    if (!parsed) {
        return std::nullopt;
    }

    Message message{headers_of(parsed.get(), header_charset(parsed.get(), charset))};
    if (GDateTime* date = gmime::message_get_date(parsed.get())) {
        message.date = from_unix(gmime::date_time_to_unix(date));
    }
    GMimeObject* top = gmime::message_get_mime_part(parsed.get());
    message.type = top == nullptr ? "" : essence_of(top);
    PartCollector(message, charset).collect(top);
    return message;
}

}  // namespace ds
