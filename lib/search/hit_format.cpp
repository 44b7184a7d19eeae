#include "search/hit_format.hpp"

#include <fmt/core.h>

#include "base/json_writer.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

// Marks count characters, as jq's slices do.
void format_json(const Hit& hit, const HitStyle& style, std::string& out) {
    JsonWriter json(out);
    json.begin_object().optional("query", style.query);
    json.member("url", hit.url).member("score", hit.score).member("title", hit.title);
    if (style.snippets) {
        const std::string_view text = hit.snippet.text;
        json.member("snippet", text).key("marks").begin_array();
        for (const Mark& mark : hit.snippet.marks) {
            json.begin_array().value(count_code_points(text.substr(0, mark.begin)));
            json.value(count_code_points(text.substr(0, mark.end))).end_array();
        }
        json.end_array();
    }
    json.end_object();
}

void format_text(const Hit& hit, size_t rank, const HitStyle& style, std::string& out) {
    const auto painted = [&](std::string_view text, std::string_view colour) {
        return style.colour ? fmt::format("\033[{}m{}\033[0m", colour, printable(text))
                            : printable(text);
    };
    const std::string number =
        style.query ? fmt::format("{}:{}", *style.query, rank) : std::to_string(rank);
    out +=
        fmt::format("{:>2}. {}\n    {}\n", number,
                    painted(hit.title.empty() ? hit.url : hit.title, "1"), painted(hit.url, "36"));

    const std::string_view text = hit.snippet.text;
    if (!text.empty()) {
        out += "    ";
        size_t done = 0;
        for (const Mark& mark : hit.snippet.marks) {
            out += printable(text.substr(done, mark.begin - done));
            out += painted(text.substr(mark.begin, mark.end - mark.begin), "1;31");
            done = mark.end;
        }
        out += printable(text.substr(done)) + "\n";
    }
}

void format_soif(const Hit& hit, const HitStyle& style, std::string& out) {
    const auto attribute = [&](std::string_view name, std::string_view value) {
        out += fmt::format("{}{{{}}}:\t{}\n", name, value.size(), value);
    };
    out += fmt::format("@DOCUMENT {{ {}\n", printable(hit.url));
    if (style.query) {
        attribute("query", std::to_string(*style.query));
    }
    attribute("title", hit.title);
    attribute("score", fmt::format("{:.7g}", hit.score));
    if (style.snippets) {
        attribute("description", hit.snippet.text);
    }
    out += "}";
}

}  // namespace

void format_hit(const Hit& hit, size_t rank, const HitStyle& style, std::string& out) {
    switch (style.format) {
    case HitFormat::json:
        return format_json(hit, style, out);
    case HitFormat::text:
        return format_text(hit, rank, style, out);
    case HitFormat::soif:
        return format_soif(hit, style, out);
    case HitFormat::url:
        out += (style.query ? fmt::format("{}\t", *style.query) : "") + printable(hit.url);
    }
}

}  // namespace ds
