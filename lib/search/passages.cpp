#include "search/passages.hpp"

#include "base/utf8.hpp"
#include "index/format/bm25.hpp"
#include "index/write/indexed.hpp"
#include "query/weights.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// A match counts this many times in a heading, and this little in a table of contents.
constexpr double heading_weight = 2;
constexpr double contents_weight = 0.2;
constexpr size_t longest_heading = 300;

// A stretch of one value of a section.
struct Stretch {
    Span span;
    Span heading;
    size_t characters = 0;
    bool has_prose = false;
    std::vector<double> counts;  // by term
    double score = 0;
};

class Cutter {
public:
    Cutter(const BodyLayout& layout, const Blocks& blocks) : layout_(layout), blocks_(blocks) {}

    // A passage ends before a heading, or before a paragraph that would make it too long.
    std::vector<Stretch> cut() {
        const std::string_view text = layout_.text();
        size_t begin = layout_.skip_spaces(0);
        const auto end_paragraph = [&](size_t end) {
            if (end > begin && (end == text.size() || layout_.starts_paragraph(end))) {
                add({std::exchange(begin, end), end});
            }
        };
        for (const Block& block : blocks_) {
            end_paragraph(block.at);
        }
        for (size_t at = 0;
             blocks_.empty() && (at = text.find_first_of("\r\n", at)) != text.npos;) {
            end_paragraph(at = layout_.skip_spaces(at));
        }
        end_paragraph(text.size());
        return std::move(stretches_);
    }

private:
    // Returns where to cut a paragraph that is too long: after a line or a sentence if possible.
    size_t end_of_piece(Span paragraph) const {
        const std::string_view text = layout_.text();
        size_t limit = paragraph.begin;
        for (size_t left = passage_characters; left > 0 && limit < paragraph.end; --left) {
            next_code_point(text, limit);
        }
        if (limit == paragraph.end) {
            return limit;
        }
        const size_t reach = (limit - paragraph.begin) / 2;
        for (const size_t end :
             {layout_.block_at(limit).begin, layout_.sentence_start(limit, reach).value_or(0),
              text.substr(0, limit).find_last_of(" \n") + 1}) {
            if (end >= limit - reach) {
                return end;
            }
        }
        return limit;
    }

    void add(Span paragraph) {
        const bool is_heading = layout_.kind_at(paragraph.begin) == BlockKind::heading;
        heading_ = is_heading ? paragraph : heading_;
        for (Span piece; paragraph.size() > 0; paragraph.begin = piece.end) {
            piece = {paragraph.begin, end_of_piece(paragraph)};
            const size_t characters = count_code_points(piece.of(layout_.text()));
            if (stretches_.empty() || (stretches_.back().has_prose && is_heading) ||
                stretches_.back().characters + characters >
                    passage_characters +
                        (stretches_.back().has_prose ? 0 : passage_characters / 10)) {
                stretches_.push_back({piece});
            }
            Stretch& last = stretches_.back();
            last.span.end = piece.end;
            last.heading = heading_;
            last.characters += characters;
            last.has_prose = last.has_prose || !is_heading;
        }
    }

    const BodyLayout& layout_;
    const Blocks& blocks_;
    Span heading_;
    std::vector<Stretch> stretches_;
};

// Scores each stretch by BM25, as a document of its own that is of average length.
void score_stretches(std::vector<Stretch>& stretches, const Passage& passage,
                     const BodyLayout& layout, Sought& sought) {
    auto stretch = stretches.begin();
    sought.spotter.each_match(passage.text, passage.section, [&](const Spotter::Match& match) {
        while (stretch != stretches.end() && stretch->span.end < match.span.end) {
            ++stretch;
        }
        if (stretch != stretches.end()) {
            const Fitness fitness = layout.fitness_at(match.span.begin);
            stretch->counts.resize(sought.merits.size());
            stretch->counts[match.term] += fitness == Fitness::contents  ? contents_weight
                                           : fitness == Fitness::heading ? heading_weight
                                                                         : 1;
        }
        return stretch != stretches.end();
    });
    for (Stretch& one : stretches) {
        for (size_t term = 0; term < one.counts.size(); ++term) {
            one.score += static_cast<double>(sought.merits[term]) / Sought::merit_unit *
                         (bm25_k1 + 1) * one.counts[term] / (bm25_k1 + one.counts[term]);
        }
    }
}

std::string without_seams(std::string_view text) {
    return replaced(trim(text), doubtful_hyphen, "");
}

std::string lines_of(Span span, std::string_view text, const Blocks& blocks) {
    std::string lines;
    size_t begin = span.begin;
    for (auto block = std::ranges::upper_bound(blocks, span.begin, {}, &Block::at);
         block != blocks.end() && block->at < span.end; ++block) {
        lines += without_seams(Span{std::exchange(begin, block->at), block->at}.of(text));
        lines += block->kind == BlockKind::cell ? '\t' : '\n';
    }
    return lines + without_seams(Span{begin, span.end}.of(text));
}

// A row of a table has no body, and its text is in other sections.
bool may_give_passages(const Passage& passage, bool has_body, const Sought& sought) {
    if (passage.section == margin_section) {
        return sought.names_margin;
    }
    return passage.section == "body" ||
           (!has_body && !is_one_of(passage.section, {"title", "headings"}) &&
            !passage.section.starts_with("url."));
}

std::string text_without_body(const Document& document) {
    std::string text;
    for (const Passage& passage : document.passages) {
        if (default_weight(passage.section) > 0 &&
            !is_one_of(passage.section, {"title", "headings"}) &&
            !passage.section.starts_with("url.")) {
            text += fmt::format("{}: {}\n", passage.section, passage.text);
        }
    }
    return text;
}

}  // namespace

std::vector<BestPassage> best_passages(const Document& document, Sought& sought, size_t count,
                                       std::optional<size_t> closest) {
    const std::string_view body = document.first("body");
    std::vector<BestPassage> best;
    for (const Passage& passage : document.passages) {
        if (!may_give_passages(passage, !body.empty(), sought)) {
            continue;
        }
        const bool is_body = passage.text.data() == body.data();
        const Blocks blocks = is_body ? blocks_fitting(document.blocks(), body) : Blocks();
        const BodyLayout layout(passage.text, blocks, is_body ? document.first("title") : "");
        std::vector<Stretch> stretches = Cutter(layout, blocks).cut();
        score_stretches(stretches, passage, layout, sought);
        if (is_body && closest && *closest < stretches.size()) {
            stretches[*closest].score += 1 + std::ranges::max(stretches, {}, &Stretch::score).score;
        }

        std::ranges::stable_sort(stretches, std::greater(), &Stretch::score);
        stretches.resize(std::min(stretches.size(), count));
        for (const Stretch& one : stretches) {
            best.push_back(
                {lines_of(one.span, passage.text, blocks),
                 without_seams(utf8_prefix(one.heading.of(passage.text), longest_heading)),
                 is_body ? landing_at(document, layout, one.span.begin) : Landing(),
                 {},
                 one.score});
        }
    }
    std::ranges::stable_sort(best, std::greater(), &BestPassage::score);
    const auto matching =
        std::ranges::count_if(best, [](const auto& one) { return one.score > 0; });
    best.resize(std::min({best.size(), count, std::max<size_t>(matching, 1)}));
    return best;
}

std::vector<std::string> embedded_texts(const Document& document, std::string_view url) {
    std::string title = without_seams(utf8_prefix(shown_title(document), longest_heading));
    title = title.empty() && traits_of(url).has_file_names ? file_name(url) : title;

    const std::string_view body = document.first("body");
    const std::string others = body.empty() ? text_without_body(document) : "";
    const std::string_view text = body.empty() ? others : body;
    const Blocks blocks = blocks_fitting(document.blocks(), body);
    const BodyLayout layout(text, blocks);
    const std::vector<Stretch> stretches = Cutter(layout, blocks).cut();

    std::vector<std::string> texts;
    for (const Stretch& one :
         std::span(stretches).first(std::min(stretches.size(), most_embedded_passages))) {
        const std::string lines = lines_of(one.span, text, blocks);
        const std::string heading =
            one.heading.begin < one.span.begin
                ? without_seams(utf8_prefix(one.heading.of(text), longest_heading))
                : "";
        texts.emplace_back(title.empty() || lines.starts_with(title) ? "" : title + '\n')
            .append(heading.empty() || heading == title ? "" : heading + '\n')
            .append(lines);
    }
    if (texts.empty() && !title.empty()) {
        texts.push_back(title);
    }
    return texts;
}

std::optional<Span> passage_span(const BodyLayout& layout, size_t number) {
    const std::vector<Stretch> stretches = Cutter(layout, layout.blocks()).cut();
    return number < stretches.size() ? std::optional(stretches[number].span) : std::nullopt;
}

}  // namespace ds
