#include "search/excerpt.hpp"

#include "base/utf8.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

constexpr size_t snippet_bytes = 220;
// A snippet may grow to this size so that its sentences stay whole.
constexpr size_t roomy_bytes = 300;
// A shorter snippet goes on into the next paragraph.
constexpr size_t short_bytes = 110;
constexpr size_t longest_word_bytes = 30;
constexpr size_t quoted_bytes = 30;

// Moves a cut at `at` towards `limit` until it is between words, or at least between characters.
size_t cut_near(std::string_view text, size_t at, size_t limit) {
    const int step = limit > at ? 1 : -1;
    for (size_t probe = at, tries = 0; tries < longest_word_bytes; probe += step, ++tries) {
        if (probe == limit || probe == 0 || probe == text.size() || is_space(text[probe])) {
            return probe;
        }
    }
    return utf8_prefix(text, at).size();
}

// Adds whole sentences, first after the span and then before it.
Span with_neighbours(const BodyLayout& layout, Span span) {
    const Fitness own = layout.fitness_at(span.begin);
    for (size_t next = layout.skip_spaces(span.end);
         next < layout.text().size() && span.size() < snippet_bytes;
         next = layout.skip_spaces(span.end)) {
        const bool is_short = span.size() < short_bytes;
        if (layout.starts_paragraph(next) &&
            (!is_short ||
             (layout.fitness_at(next) != Fitness::prose && layout.fitness_at(next) != own))) {
            break;
        }
        const auto end = layout.sentence_end(next + 1, roomy_bytes);
        if (!end || *end - span.begin > (is_short ? roomy_bytes : snippet_bytes)) {
            break;
        }
        span.end = *end;
    }
    while (span.begin > 0 && span.size() < snippet_bytes && !layout.starts_paragraph(span.begin)) {
        const auto start = layout.sentence_start(span.begin - 1, snippet_bytes - span.size());
        if (!start || layout.fitness_at(*start) == Fitness::title) {
            break;
        }
        span.begin = *start;
    }
    return span;
}

std::string on_one_line(std::string_view text) {
    return collapse_spaces(replaced(text, "\u00A0", " "));
}

// A browser finds a quotation only if it is made of whole words within one block. In a script
// without spaces, the ends of the sentence are the only known ends of words.
std::string words_around(const BodyLayout& layout, size_t at) {
    const std::string_view text = layout.text();
    const Span block = layout.block_at(at);
    size_t first = cut_near(text, at - std::min(at - block.begin, quoted_bytes), at);
    size_t last = cut_near(text, std::min(block.end, at + 2 * quoted_bytes), at);
    first = at - block.begin <= quoted_bytes ? block.begin : first;
    last = block.end - at <= 2 * quoted_bytes ? block.end : last;
    if (first > block.begin && text[first] != ' ' && text[first - 1] != ' ') {
        first = std::max(block.begin, layout.sentence_start(at, snippet_bytes).value_or(first));
    }
    if (last < block.end && text[last] != ' ') {
        last = std::min(block.end, layout.sentence_end(at + 1, snippet_bytes).value_or(last));
    }
    return replaced(trim(text.substr(first, last - first)), doubtful_hyphen, "");
}

}  // namespace

std::string excerpt(const BodyLayout& layout, Span core) {
    const std::string_view text = layout.text();
    core.end = std::min(core.end, utf8_prefix(text, core.begin + 4 * snippet_bytes).size());
    const size_t reach = roomy_bytes - std::min(roomy_bytes, core.size());
    const auto start = layout.sentence_start(core.begin, reach);
    const auto end = layout.sentence_end(std::max(core.end, core.begin + 1), reach);
    if (start && end && *end - *start <= roomy_bytes) {
        const Span whole = with_neighbours(layout, {*start, *end});
        // A heading alone says too little, so part of a long sentence after it is better.
        if (layout.fitness_at(whole.end - 1) != Fitness::heading || whole.end == text.size()) {
            return on_one_line(whole.of(text));
        }
    }

    const size_t lowest = start.value_or(0);
    const size_t highest =
        end && layout.fitness_at(core.begin) != Fitness::heading ? *end : text.size();
    const size_t room = snippet_bytes - std::min(snippet_bytes, core.size());
    const size_t after =
        std::min(highest - core.end, room - std::min(core.begin - lowest, room / 3));
    const size_t before = std::min(core.begin - lowest, room - after);
    const size_t first =
        core.begin - before == lowest ? lowest : cut_near(text, core.begin - before, core.begin);
    const size_t last =
        core.end + after == highest ? highest : cut_near(text, core.end + after, core.end);
    const bool more = last < highest && !trim(text.substr(last, snippet_bytes)).empty();
    return (first > lowest ? "… " : "") + on_one_line(text.substr(first, last - first)) +
           (more ? " …" : "");
}

Quotation quotation(const BodyLayout& layout, Span match) {
    Quotation quoted{words_around(layout, match.begin)};
    if (const Span block = layout.block_at(match.begin);
        block.size() < quoted_bytes && block.begin > 1) {
        quoted.before = words_around(layout, block.begin - 2);
    }
    return quoted;
}

}  // namespace ds
