#include "extract/text/plain.hpp"

#include "extract/prose.hpp"

namespace ds {
namespace {

// Removes the YAML block between two "---" lines from the start of `text`, and returns the YAML.
std::string_view take_front_matter(std::string_view& text) {
    const auto [first, rest] = cut(text, '\n');
    const size_t end = trim(first) == "---" ? rest.find("\n---") : rest.npos;
    if (end == rest.npos) {
        return {};
    }
    text = cut(rest.substr(end + 1), '\n').second;
    return rest.substr(0, end);
}

// Returns the text of a heading such as "## Heading ##", or an empty string for any other line.
std::string_view marked_heading(std::string_view line) {
    constexpr size_t deepest = 6;
    const size_t level = line.find_first_not_of('#');
    if (level == 0 || level > deepest || !is_space(line[level])) {
        return {};
    }
    const size_t last = line.find_last_not_of('#');
    return trim(line.substr(level, is_space(line[last]) ? last + 1 - level : line.npos));
}

bool is_underline(std::string_view line) {
    return line.size() > 1 && (line.front() == '=' || line.front() == '-') &&
           line.find_first_not_of(line.front()) == line.npos;
}

}  // namespace

Content extract_plain(std::string_view text) {
    Content content;
    add_value(content.fields, "body", std::string(text));
    return content;
}

Content extract_markdown(std::string_view text) {
    Content content;
    Prose prose;
    const std::string_view front_matter = take_front_matter(text);
    std::string title;
    for (const std::string_view line : split(front_matter, "\n")) {
        if (const auto [key, value] = cut(line, ':'); key == "title") {
            const bool quoted = trim(value).size() > 1 && contains("\"'", trim(value).substr(0, 1));
            title = quoted ? trim(value).substr(1, trim(value).size() - 2) : trim(value);
        }
    }

    bool fenced = false;
    for (std::string_view previous; !text.empty(); text = cut(text, '\n').second) {
        const std::string_view line = trim(cut(text, '\n').first);
        fenced = fenced != (line.starts_with("```") || line.starts_with("~~~"));
        const bool underline = !fenced && is_underline(line);
        const std::string_view heading = underline ? previous : fenced ? "" : marked_heading(line);
        prose.list_heading(heading);
        title = title.empty() ? heading : title;
        prose.add(underline ? "" : heading.empty() ? line : heading);
        prose.separate();
        previous = heading.empty() && !underline ? line : "";
    }
    prose.add(front_matter);
    content.add("title", title);
    prose.move_to(content);
    return content;
}

}  // namespace ds
