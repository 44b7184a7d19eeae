// Translates an Outlook message into MIME, which ds then reads like any other mail.
#include <map>

#include "base/base64.hpp"
#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/time.hpp"
#include "base/utf8.hpp"
#include "extract/ole/documents.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

enum class Property : uint16_t {
    subject = 0x0037,
    sent = 0x0039,
    recipient_kind = 0x0C15,
    sender_name = 0x0C1A,
    sender_address = 0x0C1F,
    delivered = 0x0E06,
    plain_body = 0x1000,
    rtf_body = 0x1009,
    html_body = 0x1013,
    name = 0x3001,
    address = 0x3003,
    attached = 0x3701,
    short_file_name = 0x3704,
    file_name = 0x3707,
    media_type = 0x370E,
    mail_address = 0x39FE,
    html_code_page = 0x3FDE,
    code_page = 0x3FFD,
    sender_mail_address = 0x5D01,
};

// The bytes before the list of properties of a fixed size.
constexpr size_t head_of_file = 32;
constexpr size_t head_of_attached_message = 24;
constexpr size_t head_of_item = 8;

constexpr size_t deepest_message = 32;

// A message, a recipient or an attachment.
class Item {
public:
    Item(const Storage& storage, size_t head, uint32_t code_page) : storage_(storage) {
        constexpr size_t entry_bytes = 16;
        constexpr uint16_t short_integer = 3;
        const std::string list = storage.read("__properties_version1.0");
        for (size_t at = head; at + entry_bytes <= list.size(); at += entry_bytes) {
            const bool is_short = load<uint16_t>(&list[at]) == short_integer;
            numbers_[load<Property>(&list[at + 2])] =
                is_short ? load<uint32_t>(&list[at + 8]) : load<uint64_t>(&list[at + 8]);
        }
        code_page_ = static_cast<uint32_t>(
            number(Property::code_page)
                .value_or(number(Property::html_code_page).value_or(code_page)));
    }

    const Storage& storage() const { return storage_; }
    uint32_t code_page() const { return code_page_; }

    std::optional<uint64_t> number(Property property) const {
        const auto found = numbers_.find(property);
        return found == numbers_.end() ? std::nullopt : std::optional(found->second);
    }

    std::string bytes(Property property) const { return storage_.read(stream(property, "0102")); }
    std::optional<Storage> folder(Property property) const {
        return storage_.folder(stream(property, "000D"));
    }

    // Returns the first of these properties that has a text.
    std::string text(std::initializer_list<Property> properties) const {
        for (const Property property : properties) {
            std::string text =
                from_code_page(storage_.read(stream(property, "001F")), utf16_code_page) +
                from_code_page(storage_.read(stream(property, "001E")), code_page_);
            if (std::erase(text, '\0'); !trim(text).empty()) {
                return text;
            }
        }
        return {};
    }

private:
    static std::string stream(Property property, std::string_view type) {
        return fmt::format("__substg1.0_{:04X}{}", static_cast<uint16_t>(property), type);
    }

    const Storage& storage_;
    std::map<Property, uint64_t> numbers_;
    uint32_t code_page_ = 0;
};

// Undoes the compression of [MS-OXRTFCP], whose window starts with words that are common in RTF.
std::string unpacked_rtf(std::string_view packed) {
    constexpr std::string_view start =
        R"({\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript )"
        R"(\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0)"
        "\r\n"
        R"(\par \pard\plain\f0\fs20\b\i\u\tab\tx)";
    constexpr size_t window = 4096;
    constexpr size_t head_bytes = 16;

    ByteReader rest(packed);
    if (rest.take(head_bytes).substr(8, 4) != "LZFu") {
        return std::string(rest.rest());
    }
    std::string text(start);
    for (unsigned flags = 1; !rest.done(); flags >>= 1) {
        flags = flags == 1 ? rest.fixed<uint8_t>() | 0x100U : flags;
        if ((flags & 1) == 0) {
            text += rest.take(1);
            continue;
        }
        const size_t high = rest.fixed<uint8_t>();
        const size_t low = rest.fixed<uint8_t>();
        const size_t back = (text.size() - (high << 4 | low >> 4)) % window;
        if (back == 0) {
            break;
        }
        for (size_t left = (low & 0xF) + 2; left > 0; --left) {
            text += back <= text.size() ? text[text.size() - back] : ' ';
        }
    }
    return text.substr(start.size());
}

std::string base64_encoded(std::string_view bytes) {
    std::string text;
    append_base64(text, bytes);
    return text;
}

// Returns the text as an encoded word of RFC 2047, so that it can never end its header.
std::string header_word(std::string_view text) {
    return text.empty() ? "" : fmt::format("=?utf-8?B?{}?=", base64_encoded(text));
}

// Exchange knows its own people by an address that is of no use to a search.
std::string mailbox(const std::string& name, const std::string& address) {
    if (!contains(address, "@") || name == address) {
        return header_word(name);
    }
    return header_word(name.empty() ? address : fmt::format("{} <{}>", name, address));
}

std::string leaf(std::string_view type, std::string_view bytes, std::string_view name = {}) {
    static constexpr EncodeSet name_set(" \"%'()*,/:;<=>?@[\\]");
    const std::string disposition = fmt::format(
        "Content-Disposition: attachment; filename*=utf-8''{}\n", percent_encoded(name, name_set));
    return fmt::format("Content-Type: {}\n{}Content-Transfer-Encoding: base64\n\n{}\n",
                       printable(type), name.empty() ? "" : disposition, base64_encoded(bytes));
}

std::string body_of(const Item& message) {
    if (const std::string text = message.text({Property::plain_body}); !text.empty()) {
        return leaf("text/plain; charset=utf-8", text);
    }
    const auto code_page = message.number(Property::html_code_page).value_or(message.code_page());
    const std::string html =
        message.text({Property::html_body}) +
        from_code_page(message.bytes(Property::html_body), static_cast<uint32_t>(code_page));
    if (const std::string rtf = message.bytes(Property::rtf_body); html.empty() && !rtf.empty()) {
        return leaf("text/rtf", unpacked_rtf(rtf));
    }
    return leaf("text/html; charset=utf-8", html);
}

template <class Visit>
void each_item(const Item& message, std::string_view prefix, Visit visit) {
    for (const std::string& name : message.storage().names()) {
        if (const auto folder =
                name.starts_with(prefix) ? message.storage().folder(name) : std::nullopt) {
            visit(Item(*folder, head_of_item, message.code_page()));
        }
    }
}

// Blind copies are left out, as they are in the mail that the recipients get.
std::string headers_of(const Item& message) {
    using enum Property;
    std::string headers = fmt::format(
        "Subject: {}\nFrom: {}\n", header_word(message.text({subject})),
        mailbox(message.text({sender_name}), message.text({sender_mail_address, sender_address})));
    each_item(message, "__recip_", [&](const Item& recipient) {
        if (const uint64_t kind = recipient.number(recipient_kind).value_or(1) & 0xF; kind < 3) {
            headers += fmt::format(
                "{}: {}\n", kind == 2 ? "Cc" : "To",
                mailbox(recipient.text({name}), recipient.text({mail_address, address})));
        }
    });

    constexpr uint64_t ticks_in_second = 10'000'000;
    constexpr int64_t seconds_before_1970 = 11'644'473'600;
    if (const uint64_t ticks =
            message.number(sent).value_or(message.number(delivered).value_or(0))) {
        const auto seconds = static_cast<int64_t>(ticks / ticks_in_second);
        headers += "Date: " + format_http_date(from_unix(seconds - seconds_before_1970)) + "\n";
    }
    return headers;
}

std::string mime_of(const Item& message, size_t depth) {
    if (depth > deepest_message) {
        fail("its messages are attached more than {} deep", deepest_message);
    }
    const std::string boundary = fmt::format("level{}.", depth);
    std::string mime = fmt::format(
        "{0}MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"{1}\"\n\n--{1}\n{2}",
        headers_of(message), boundary, body_of(message));

    each_item(message, "__attach_", [&](const Item& attachment) {
        using enum Property;
        mime += fmt::format("\n--{}\n", boundary);
        if (const auto folder = attachment.folder(attached)) {
            mime += "Content-Type: message/rfc822\n\n" +
                    mime_of({*folder, head_of_attached_message, message.code_page()}, depth + 1);
            return;
        }
        const std::string type = attachment.text({media_type});
        const std::string title = attachment.text({file_name, short_file_name, name});
        mime += leaf(type.empty() ? "application/octet-stream" : type, attachment.bytes(attached),
                     title.empty() ? "attachment" : title);
    });
    return mime + fmt::format("\n--{}--\n", boundary);
}

}  // namespace

void print_message(const Storage& file) {
    print_entry(OleEntry::message, mime_of({file, head_of_file, western_code_page}, 0));
}

}  // namespace ds
