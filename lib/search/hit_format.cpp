#include "search/hit_format.hpp"

#include <fmt/core.h>

#include <set>

#include "base/utf8.hpp"

namespace ds {
namespace {

void write_explanation(std::span<const ScorePart> parts, JsonWriter& json) {
    json.begin_array();
    for (const ScorePart& part : parts) {
        json.begin_object().member("kind", score_part_names[part.kind]).member("text", part.text);
        json.member("score", part.score).member("idf", part.idf).member("share", part.share);
        json.key("sections").begin_array();
        for (const SectionShare& section : part.sections) {
            json.begin_object().member("name", section.name).member("count", section.count);
            json.member("length", section.length).member("average", section.average_length);
            json.member("weight", section.weight).end_object();
        }
        json.end_array().end_object();
    }
    json.end_array();
}

void write_strings(std::span<const std::string> texts, JsonWriter& json) {
    json.begin_array();
    std::ranges::for_each(texts, [&](const std::string& text) { json.value(text); });
    json.end_array();
}

void write_passages(std::span<const BestPassage> passages, JsonWriter& json) {
    json.begin_array();
    for (const BestPassage& passage : passages) {
        json.begin_object().member("text", passage.text).member("heading", passage.heading);
        json.optional("link", passage.link).member("score", passage.score).end_object();
    }
    json.end_array();
}

void write_relatives(const Hit& hit, JsonWriter& json) {
    if (!hit.copies.empty()) {
        write_strings(hit.copies, json.key("copies"));
    }
    if (!hit.translations.empty()) {
        json.key("translations").begin_array();
        for (const OtherLanguage& other : hit.translations) {
            json.begin_object().member("url", other.url).optional("lang", other.language);
            json.end_object();
        }
        json.end_array();
    }
}

// Adds a line each for the missing words, the copies and the translations, and then the passages.
void format_details(const Hit& hit, std::string& out) {
    constexpr size_t most_shown_copies = 3;
    const auto line = [&](std::string_view label, std::span<const std::string> values) {
        if (!values.empty()) {
            out += fmt::format("    {}: {}\n", label, printable(join(values, ", ")));
        }
    };
    line("Missing", hit.findings.missing);
    std::vector<std::string> copies = hit.copies;
    if (copies.size() > most_shown_copies) {
        copies.resize(most_shown_copies);
        copies.emplace_back("and others");
    }
    line("Copies", copies);
    line("Other languages", other_languages(hit));
    for (const BestPassage& passage : hit.passages) {
        out += fmt::format("\n    {}\n", printable(passage.link));
        for (const std::string_view text : split(passage.text, "\r\n")) {
            out += fmt::format("    | {}\n", printable(replaced(text, "\t", "  ")));
        }
    }
}

void format_explanation(const Hit& hit, std::string& out) {
    out += fmt::format("    {:7.3f}  score\n", hit.score);
    for (const ScorePart& part : hit.explanation) {
        out += fmt::format("    {:7.3f}  {} \"{}\"", part.score, score_part_names[part.kind],
                           printable(part.text));
        out += part.idf > 0 ? fmt::format(": idf {:.2f}", part.idf) : "";
        out += part.share < 1 ? fmt::format(", share {:.2f}", part.share) : "";
        for (const SectionShare& section : part.sections) {
            out +=
                fmt::format("; {} in {} of {}, weight {:g}", section.count, printable(section.name),
                            counted(section.length, "word"), section.weight);
        }
        out += '\n';
    }
}

std::string query_column(const HitStyle& style) {
    return style.query ? fmt::format("{}\t", *style.query) : "";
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
                    painted(hit.title.empty() ? hit.url : hit.title, "1"), painted(hit.link, "36"));

    if (hit.is_pinned) {
        out.insert(out.size() - 1, "  (pinned)");
    }
    if (!hit.domain.empty()) {
        out.insert(out.size() - 1, fmt::format("  ({})", hit.domain));
    }

    const std::string_view text = hit.snippet.text;
    if (!text.empty()) {
        out += "    ";
        size_t done = 0;
        for (const Span& mark : hit.snippet.marks) {
            out += printable(text.substr(done, mark.begin - done));
            out += painted(mark.of(text), "1;31");
            done = mark.end;
        }
        out += printable(text.substr(done)) + "\n";
    }
    format_details(hit, out);
    if (style.explain) {
        format_explanation(hit, out);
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
    if (!hit.domain.empty()) {
        attribute("domain", hit.domain);
    }
    attribute("title", hit.title);
    attribute("score", fmt::format("{:.7g}", hit.score));
    if (style.snippets) {
        attribute("description", hit.snippet.text);
    }
    out += "}";
}

}  // namespace

std::vector<std::string> other_languages(const Hit& hit) {
    std::set<std::string> languages;
    for (const OtherLanguage& other : hit.translations) {
        if (!other.language.empty() && other.language != hit.labels[Facet::lang]) {
            languages.emplace(other.language);
        }
    }
    return {languages.begin(), languages.end()};
}

// Marks count characters, as jq's slices do.
void write_marks(std::string_view text, std::span<const Span> marks, JsonWriter& json) {
    size_t done = 0;
    size_t characters = 0;
    const auto place = [&](size_t at) {
        return characters += count_code_points(Span{std::exchange(done, at), at}.of(text));
    };
    json.begin_array();
    for (const Span& mark : marks) {
        json.begin_array().value(place(mark.begin));
        json.value(place(mark.end)).end_array();
    }
    json.end_array();
}

void write_hit_labels(const Hit& hit, JsonWriter& json) {
    for (const Facet facet : {Facet::type, Facet::lang, Facet::source}) {
        json.optional(facet_names[facet], hit.labels[facet]);
    }
    json.optional("domain", hit.domain);
    if (hit.modified) {
        json.member("modified", format_rfc3339(*hit.modified));
    }
}

void write_hit(const Hit& hit, const HitStyle& style, JsonWriter& json) {
    json.begin_object().optional("query", style.query);
    json.member("url", hit.url).member("score", hit.score).member("title", hit.title);
    if (style.snippets) {
        write_marks(hit.snippet.text, hit.snippet.marks,
                    json.member("snippet", hit.snippet.text).key("marks"));
        json.optional("link", hit.link);
    }
    write_hit_labels(hit, json);
    if (hit.is_pinned) {
        json.member("pinned", true);
    }
    if (hit.findings.closest) {
        json.member("by_meaning", true);
    }
    if (style.loose) {
        write_strings(hit.findings.missing, json.key("missing"));
    }
    write_relatives(hit, json);
    if (style.passages) {
        write_passages(hit.passages, json.key("passages"));
    }
    if (style.explain) {
        write_explanation(hit.explanation, json.key("explain"));
    }
    json.end_object();
}

void format_hit(const Hit& hit, size_t rank, const HitStyle& style, std::string& out) {
    switch (style.format) {
    case HitFormat::json: {
        JsonWriter json(out);
        return write_hit(hit, style, json);
    }
    case HitFormat::text:
        return format_text(hit, rank, style, out);
    case HitFormat::soif:
        return format_soif(hit, style, out);
    case HitFormat::url:
        out += query_column(style) + printable(hit.url);
    }
}

void format_facet(Facet facet, const FacetCount& count, const HitStyle& style, std::string& out) {
    if (style.format == HitFormat::json) {
        JsonWriter json(out);
        json.begin_object().optional("query", style.query).member("facet", facet_names[facet]);
        json.member("value", count.value).member("count", count.count).end_object();
    } else {
        out += fmt::format("{}{}\t{}:{}", query_column(style), count.count, facet_names[facet],
                           printable(count.value));
    }
}

void format_count(uint64_t count, const HitStyle& style, std::string& out) {
    if (style.query && style.format == HitFormat::json) {
        JsonWriter json(out);
        json.begin_object().member("query", *style.query).member("count", count).end_object();
    } else {
        out += query_column(style) + std::to_string(count);
    }
}

}  // namespace ds
