#include "media/mbox.hpp"

#include "base/strings.hpp"

namespace ds {

std::string_view header_name(std::string_view line) {
    const std::string_view name = cut(line, ':').first;
    const auto fits = [](char c) { return is_alnum(c) || c == '-' || c == '_' || c == '.'; };
    return name.size() < line.size() && std::ranges::all_of(name, fits) ? name : "";
}

// Not every program escapes "From " in a body, so the line must have a time and precede a header.
bool starts_mbox_entry(std::string_view text) {
    const auto [line, rest] = cut(text.substr(0, mbox_lookahead), '\n');
    const size_t colon = line.rfind(':');
    const bool timed = colon != line.npos && colon > 0 && is_digit(line[colon - 1]);
    return line.starts_with("From ") && (timed || split(line, " \r").size() <= 2) &&
           !header_name(cut(rest, '\n').first).empty();
}

// Notes and memos start with From: and Subject: too, but lack what a mail program adds.
bool looks_like_message(std::string_view text) {
    constexpr size_t longest_head = size_t{64} << 10;
    text = text.substr(0, longest_head);
    bool from = false;
    bool stamped = false;
    for (bool first = true; !text.empty(); first = false) {
        const auto [line, rest] = cut(text, '\n');
        const std::string name = lowered(header_name(line));
        if (name.empty() && (first || trim(line).empty() || !is_space(line.front()))) {
            break;
        }
        from |= name == "from";
        stamped |=
            is_one_of(name, {"date", "message-id", "received", "mime-version", "return-path"});
        text = rest;
    }
    return from && stamped;
}

size_t find_mbox_entry(std::string_view text, size_t from) {
    size_t at = text.find("\nFrom ", from);
    while (at != text.npos && !starts_mbox_entry(text.substr(at + 1))) {
        at = text.find("\nFrom ", at + 1);
    }
    return at == text.npos ? at : at + 1;
}

std::string message_in(std::string_view entry) {
    return std::string(trim(cut(entry, '\n').second)) + '\n';
}

}  // namespace ds
