#include "archie/letter.hpp"

#include "base/base64.hpp"
#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "extract/html/html.hpp"
#include "extract/mail/message.hpp"
#include "media/mbox.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

constexpr size_t longest_address = 254;
constexpr size_t longest_subject = 200;
// Longer lines are split, because mail allows fewer than 1000 bytes in a line. Quoted-printable
// would also keep the limit, but is hard to read.
constexpr size_t longest_mail_line = 990;

// Returns why the message must not be answered, or an empty string. Follows RFC 3834 and the older
// conventions for automatic mail.
std::string why_silent(const Message& message, std::string_view envelope) {
    const std::string automatic = lowered(trim(cut(message.header("auto-submitted"), ';').first));
    const auto is_daemon = [](std::string_view address) {
        const std::string name = lowered(cut(address, '@').first);
        return is_one_of(name, {"mailer-daemon", "postmaster", "<>", "noreply", "no-reply"});
    };
    if (replaced(message.header("return-path"), " ", "") == "<>" || is_daemon(envelope) ||
        is_daemon(address_in(message.header("from"))) ||
        find_nocase(message.header("from"), "mailer-daemon") != std::string::npos ||
        message.type == "multipart/report") {
        return "it is a bounce";
    }
    const auto has = [&](std::string_view name) {
        return find_field(message.headers, name) != nullptr;
    };
    const std::string subject = lowered(message.header("subject"));
    const std::string suppressed = lowered(message.header("x-auto-response-suppress"));
    if ((!automatic.empty() && automatic != "no") || contains(suppressed, "all") ||
        contains(suppressed, "autoreply") || subject.starts_with("automatic reply:") ||
        subject.starts_with("out of office") ||
        is_one_of(lowered(message.header("precedence")), {"bulk", "junk", "list", "auto_reply"}) ||
        std::ranges::any_of(
            std::array{"list-id", "x-autoreply", "x-autorespond", "x-loop", "x-failed-recipients"},
            has)) {
        return "a program sent it";
    }
    return {};
}

std::string lines_of_html(std::string_view markup) {
    constexpr std::string_view mark = "\u2028";
    markup = markup.substr(0, find_nocase(markup, "<blockquote"));
    std::string marked;
    for (size_t at = 0; at < markup.size(); ++at) {
        const auto starts = [&](std::string_view tag) {
            return starts_with_nocase(markup.substr(at), tag);
        };
        marked += markup[at] == '<' &&
                          std::ranges::any_of(
                              std::array{"<br", "<p", "</p", "<div", "</div", "<li", "<tr"}, starts)
                      ? mark
                      : "";
        marked += markup[at];
    }
    return replaced(first_value(extract_html(marked, whole_page).fields, "body"), mark, "\n");
}

std::string text_of(const Message& message, Charset charset) {
    for (const std::string_view type : {media::plain, std::string_view("text/html")}) {
        for (const MessagePart& part : message.parts) {
            if (part.type.essence == type && part.name.empty()) {
                const std::string text =
                    decode(part.bytes, find_any_charset(part.type.charset).value_or(charset)).text;
                return type == media::plain ? text : lines_of_html(text);
            }
        }
    }
    return {};
}

bool ends_own_text(std::string_view line) {
    return line == "--" || line.starts_with("-----") || line.starts_with("_____") ||
           line.starts_with("From: ");
}

bool is_plain_id(std::string_view id) {
    return id.size() <= longest_address && id.starts_with('<') && id.ends_with('>') &&
           std::ranges::all_of(id, [](char c) { return c > ' ' && c < '\x7F'; });
}

std::string encoded_subject(std::string_view subject) {
    constexpr size_t bytes_a_word = 42;
    std::string text = printable(utf8_prefix(subject, longest_subject));
    if (std::ranges::all_of(text, is_ascii) && !contains(text, "=?")) {
        return text;
    }
    std::string words;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view piece = utf8_prefix(rest, bytes_a_word);
        append_base64(words += words.empty() ? "=?utf-8?B?" : "\n =?utf-8?B?", piece);
        words += "?=";
        rest.remove_prefix(piece.size());
    }
    return words;
}

}  // namespace

std::string address_in(std::string_view value) {
    const size_t open = value.find('<', value.starts_with('"') ? value.find('"', 1) : 0);
    const std::string_view address = open != value.npos
                                         ? cut(value.substr(open + 1), '>').first
                                         : trim(value.substr(0, value.find_first_of(",(")));
    const auto is_plain = [](char c) { return is_alnum(c) || contains("@.-_+='#&*", {&c, 1}); };
    const bool fits = !address.empty() && address.size() <= longest_address &&
                      is_alnum(address.front()) && is_alnum(address.back()) &&
                      std::ranges::count(address, '@') <= 1 &&
                      std::ranges::all_of(address, is_plain);
    return fits ? std::string(address) : "";
}

Letter read_letter(std::string_view bytes, Charset charset) {
    bytes = without_bom(bytes);
    const std::string_view envelope =
        bytes.starts_with("From ") ? cut(cut(bytes.substr(5), '\n').first, ' ').first : "";
    const auto message =
        parse_message(bytes.starts_with("From ") ? cut(bytes, '\n').second : bytes, charset);
    if (!message) {
        return {.silence = "it has no headers"};
    }

    Letter letter{.silence = why_silent(*message, envelope),
                  .subject = std::string(message->header("subject")),
                  .id = std::string(message->header("message-id"))};
    for (const std::string_view sender :
         {message->header("reply-to"), message->header("return-path"), message->header("from"),
          envelope}) {
        letter.reply_to = letter.reply_to.empty() && letter.silence.empty() ? address_in(sender)
                                                                            : letter.reply_to;
    }
    if (letter.reply_to.empty() && letter.silence.empty()) {
        letter.silence = "it names no address to answer";
    }

    const std::string text = replaced(text_of(*message, charset), "\u00A0", " ");
    for (const std::string_view given : split(without_bom(text), "\r\n")) {
        const std::string_view line = trim(given);
        if (ends_own_text(line)) {
            break;
        }
        if (!line.empty() && !line.starts_with('>')) {
            letter.lines.emplace_back(line);
        }
    }
    return letter;
}

std::string compose_reply(const Letter& letter, std::string_view from, std::string_view text) {
    std::string reply = fmt::format(
        "From: {}\nTo: {}\nSubject: {}\nDate: {}\nMessage-ID: <{:x}@{}>\n", from, letter.reply_to,
        encoded_subject("Re: " + letter.subject), replaced(format_http_date(now()), "GMT", "+0000"),
        random_id(), contains(from, "@") ? cut(from, '@').second : "localhost");
    if (is_plain_id(letter.id)) {
        reply += fmt::format("In-Reply-To: {0}\nReferences: {0}\n", letter.id);
    }
    reply +=
        "Auto-Submitted: auto-replied\nMIME-Version: 1.0\nContent-Type: text/plain; "
        "charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n";
    while (!text.empty()) {
        const std::string_view line = utf8_prefix(cut(text, '\n').first, longest_mail_line);
        reply.append(line) += '\n';
        text.remove_prefix(line.size() + (text.substr(line.size()).starts_with('\n') ? 1 : 0));
    }
    return reply;
}

}  // namespace ds
