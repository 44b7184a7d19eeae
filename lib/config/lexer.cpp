#include "config/lexer.hpp"

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "config/robot.hpp"

namespace ds {
namespace {

// Removes the first line from the text and returns it. A line ends with LF, CRLF or CR.
std::string_view take_line(std::string_view& text) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(text.substr(end).starts_with("\r\n") ? end + 2
                                                            : std::min(end + 1, text.size()));
    return line;
}

// Word processors and web pages insert these characters, which look like plain quotes and spaces.
void reject_lookalikes(std::string_view word, const Location& where) {
    if (word.starts_with("“") || word.starts_with("‘")) {
        where.reject("the line has a typographic quote; write a plain \" instead");
    }
    if (contains(word, "\u00A0")) {
        where.reject("the line has a no-break space; write a plain space instead");
    }
}

// In a selector, a word such as #main names an id. A comment there needs a space after its #.
enum class Comments { any, spaced };

std::vector<std::string> split_words(std::string_view line, const Location& where,
                                     Comments comments = Comments::any) {
    const auto is_comment = [&] {
        return line.front() == '#' &&
               (comments == Comments::any || line.size() == 1 || is_space(line[1]));
    };
    std::vector<std::string> words;
    for (line = trim(line); !line.empty() && !is_comment(); line = trim(line)) {
        size_t end = 0;
        if (line.front() == '"' || line.front() == '\'') {
            end = line.find(line.front(), 1);
            if (end == std::string_view::npos) {
                where.reject("the quote {} is never closed", line.front());
            }
            words.emplace_back(line.substr(1, end - 1));
            ++end;
        } else {
            end = std::min(line.find_first_of(" \t\f"), line.size());
            reject_lookalikes(words.emplace_back(line.substr(0, end)), where);
        }
        if (valid_utf8(words.back()) != words.back()) {
            where.reject("the line is not valid UTF-8; save the file as UTF-8");
        }
        line.remove_prefix(end);
    }
    return words;
}

// Removes a quoted value from the start of the line, and returns it without the quotes.
std::string take_quoted_value(std::string_view& line, const Location& where) {
    const char quote = line.front();
    std::string value;
    for (size_t at = 1; at < line.size(); ++at) {
        if (line[at] == quote) {
            line.remove_prefix(at + 1);
            return value;
        }
        at += line[at] == '\\' && line.substr(at + 1).starts_with(quote) ? 1 : 0;
        value += line[at];
    }
    where.reject("the quote {} is never closed", quote);
}

// Splits a line into words. Two older formats need special care: robot.conf writes a setting as
// name=value, and a line of filter.conf has a list of name=value pairs.
std::vector<std::string> split_line(std::string_view line, const Location& where) {
    const std::string_view name = line.substr(0, line.find_first_of(" \t="));
    const std::string_view rest = trim(line.substr(name.size()));
    const std::string key = lowered(name);
    if (rest.starts_with('=') &&
        is_one_of(key, {"cmdhook", "cmd-hook", "oncompletion", "enumeration-filter",
                        "generation-filter", "loglevel"})) {
        return split_words(fmt::format("{} {}", name, rest.substr(1)), where);
    }
    if (!filter_phase_names.find(name) && key != "<filter") {
        return split_words(
            line, where,
            is_one_of(key, {"content", "ignorecontent"}) ? Comments::spaced : Comments::any);
    }
    if (valid_utf8(line) != line) {
        where.reject("the line is not valid UTF-8; save the file as UTF-8");
    }
    std::vector<std::string> words =
        key == "<filter" ? std::vector{std::string(rest.substr(0, rest.find('>') + 1))}
                         : split_parameters(rest, where);
    words.emplace(words.begin(), name);
    return words;
}

}  // namespace

std::vector<std::string> split_parameters(std::string_view line, const Location& where) {
    std::vector<std::string> words;
    for (line = trim(line); !line.empty() && line.front() != '#'; line = trim(line)) {
        const auto take_up_to = [&](std::string_view ends) {
            const std::string_view taken = line.substr(0, line.find_first_of(ends));
            reject_lookalikes(taken, where);
            line.remove_prefix(taken.size());
            return std::string(taken);
        };
        std::string& word = words.emplace_back(take_up_to(" \t="));
        if (trim(line).starts_with('=')) {
            const bool spaced = is_space(line.front());
            line = trim(line).substr(1);
            line = spaced || trim(line).starts_with('"') ? trim(line) : line;
            word += '=' + (line.starts_with('"') || line.starts_with('\'')
                               ? take_quoted_value(line, where)
                               : take_up_to(" \t"));
        }
    }
    return words;
}

std::string Location::text() const {
    return line == 0 ? file : fmt::format("{}:{}", file, line);
}

std::vector<Directive> lex_config(std::string_view text, std::string_view file) {
    Location where{valid_utf8(file)};
    if (text.find('\0') != std::string_view::npos) {
        where.reject("this is UTF-16 or not text at all; save the file as UTF-8");
    }

    std::vector<Directive> directives;
    for (size_t number = 1; !text.empty(); ++number) {
        where.line = number;
        std::string line(trim(without_bom(take_line(text))));
        while (!line.starts_with('#') && line.ends_with('\\')) {
            line.pop_back();
            const std::string_view next = take_line(text);
            line += next.substr(0, next.find_last_not_of(" \t") + 1);
            ++number;
        }

        std::vector<std::string> words = split_line(line, where);
        if (!words.empty()) {
            directives.push_back({where, words.front(), {words.begin() + 1, words.end()}});
        }
    }
    return directives;
}

}  // namespace ds
