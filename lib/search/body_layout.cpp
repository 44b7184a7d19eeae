#include "search/body_layout.hpp"

namespace ds {
namespace {

constexpr size_t longest_title = 300;
// How many blocks are searched for the title, and for the first prose.
constexpr size_t first_blocks = 3;
constexpr size_t opening_blocks = 60;
constexpr size_t shortest_opening = 50;

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> ends) {
    return std::ranges::any_of(ends, [&](std::string_view end) { return text.ends_with(end); });
}

// Recognises "Dr.", "e.g.", an initial and the number of an item.
bool ends_with_abbreviation(std::string_view text) {
    text = text.substr(text.size() - std::min<size_t>(text.size(), 6));
    const std::string_view word = text.substr(text.find_last_of(" (\n") + 1);
    const bool has_inner_dot = word.size() == 4 && word[1] == '.';
    return has_inner_dot || (word.size() == 2 && is_alnum(word[0])) ||
           is_one_of(word, {"Dr.", "Mr.", "Mrs.", "Ms.", "Prof.", "St.", "No.", "Nr.", "vs.", "cf.",
                            "Fig.", "bzw.", "ca."});
}

// `before` has no space at its end, and `next` is the byte after the space.
bool ends_sentence(std::string_view before, char next) {
    for (const std::string_view closer : {")", "\"", "'", "”", "’", "»"}) {
        before.remove_suffix(before.ends_with(closer) ? closer.size() : 0);
    }
    if (before.ends_with('.')) {
        const bool stands_alone = before.ends_with(" .");
        return stands_alone || ((next < 'a' || next > 'z') && !ends_with_abbreviation(before));
    }
    return ends_with_any(before, {"!", "?", "।", "؟"});
}

// A page's title often has the site's name as well.
bool repeats(std::string_view title, std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" .\n\r") + 1);
    return !text.empty() && (starts_with_nocase(title, text) || title.ends_with(text)) &&
           (2 * text.size() >= title.size() || title.find_first_of("|-:—–·") != title.npos);
}

}  // namespace

BodyLayout::BodyLayout(std::string_view text, Blocks blocks, std::string_view title)
    : text_(text), blocks_(std::move(blocks)) {
    size_t at = skip_spaces(0);
    for (size_t count = 0; count < first_blocks && at < text_.size() && !title.empty(); ++count) {
        const size_t end =
            blocks_.empty() ? sentence_end(at + 1, longest_title).value_or(at) : block_at(at).end;
        if (end > at && end - at <= longest_title && repeats(title, text_.substr(at, end - at))) {
            title_end_ = skip_spaces(end);
        } else if (end == at || end - at >= shortest_opening) {
            break;
        }
        at = skip_spaces(end);
    }
    // If there is nothing but the title, the title is better than no snippet.
    title_end_ = title_end_ == text_.size() ? 0 : title_end_;
}

size_t BodyLayout::skip_spaces(size_t at) const {
    while (at < text_.size() && is_space(text_[at])) {
        ++at;
    }
    return at;
}

Blocks::const_iterator BodyLayout::block_after(size_t at) const {
    return std::ranges::upper_bound(blocks_, at, {}, &Block::at);
}

Span BodyLayout::block_at(size_t at) const {
    const auto next = block_after(at);
    return {next == blocks_.begin() ? 0 : std::prev(next)->at,
            next == blocks_.end() ? text_.size() : next->at};
}

Fitness BodyLayout::fitness_at(size_t at) const {
    const BlockKind kind = kind_at(at);
    if (at < title_end_ && (blocks_.empty() || block_at(at).end >= title_end_)) {
        return Fitness::title;
    }
    return kind == BlockKind::contents  ? Fitness::contents
           : kind == BlockKind::heading ? Fitness::heading
                                        : Fitness::prose;
}

BlockKind BodyLayout::kind_at(size_t at) const {
    const auto next = block_after(at);
    return next == blocks_.begin() ? BlockKind::paragraph : std::prev(next)->kind;
}

size_t BodyLayout::opening() const {
    auto block = std::ranges::lower_bound(blocks_, title_end_, {}, &Block::at);
    std::optional<size_t> first_prose;
    for (size_t count = 0; count < opening_blocks && block != blocks_.end(); ++count, ++block) {
        if (fitness_at(block->at) != Fitness::prose) {
            continue;
        }
        const std::string_view own = trim(block_at(block->at).of(text_));
        if (own.size() >= shortest_opening || own.ends_with('.')) {
            return block->at;
        }
        first_prose = first_prose.value_or(block->at);
    }
    return first_prose.value_or(skip_spaces(title_end_));
}

bool BodyLayout::starts_paragraph(size_t at) const {
    if (!blocks_.empty()) {
        const auto block = std::ranges::lower_bound(blocks_, at, {}, &Block::at);
        return block != blocks_.end() && block->at == at && block->kind != BlockKind::line &&
               block->kind != BlockKind::cell;
    }
    size_t breaks = 0;
    for (; at > 0 && is_space(text_[at - 1]) && breaks < 2; --at) {
        breaks += text_[at - 1] == '\n' || (text_[at - 1] == '\r' && text_[at] != '\n') ? 1 : 0;
    }
    return breaks == 2;
}

bool BodyLayout::starts_sentence(size_t at) const {
    if (at == 0) {
        return true;
    }
    if (is_space(text_[at]) || (is_ascii(text_[at - 1]) && !is_space(text_[at - 1]))) {
        return false;
    }
    std::string_view before = text_.substr(0, at);
    while (!before.empty() && is_space(before.back())) {
        before.remove_suffix(1);
    }
    if (before.empty() || (!is_ascii(before.back()) && ends_with_any(before, {"。", "！", "？"}))) {
        return true;
    }
    return before.size() < at &&
           (starts_paragraph(at) || (!is_alnum(before.back()) && ends_sentence(before, text_[at])));
}

std::optional<size_t> BodyLayout::sentence_start(size_t at, size_t reach) const {
    for (size_t distance = 0; distance <= std::min(at, reach) && at < text_.size(); ++distance) {
        if (starts_sentence(at - distance)) {
            return at - distance;
        }
    }
    return std::nullopt;
}

std::optional<size_t> BodyLayout::sentence_end(size_t at, size_t reach) const {
    size_t next = at;
    while (next < text_.size() && !starts_sentence(next)) {
        if (++next - at > reach) {
            return std::nullopt;
        }
    }
    for (next = std::min(next, text_.size()); next > at && is_space(text_[next - 1]);) {
        --next;
    }
    return next;
}

}  // namespace ds
