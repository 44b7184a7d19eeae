#include "extract/pdf/pages.hpp"

#include <unicode/uchar.h>

#include <cmath>

#include "base/utf8.hpp"
#include "extract/html/tokenizer.hpp"
#include "text/script.hpp"

namespace ds {
namespace {

// A word whose foot is this far above or below its neighbour's, in line heights, is raised or
// lowered.
constexpr double least_shift = 0.15;
// Lines whose heights differ by this factor belong to different blocks.
constexpr double larger_print = 1.12;
constexpr size_t longest_heading = 200;
constexpr size_t most_heading_lines = 3;

// Two words with a smaller gap, in line heights, are one word in which the font changes.
constexpr double narrowest_space = 0.03;

char32_t last_code_point(std::string_view text) {
    size_t at = text.empty() ? 0 : utf8_prefix(text, text.size() - 1).size();
    return text.empty() ? U' ' : next_code_point(text, at);
}

double coordinate(const html::Tokenizer& tag, std::string_view name) {
    const html::Attribute* attribute = tag.find(name);
    return attribute == nullptr ? 0 : to_number<double>(attribute->raw_value).value_or(0);
}

// Collects the words of one printed line.
class PrintedLine {
public:
    // The tokenizer is at the word's start tag.
    void begin_word(const html::Tokenizer& tag) {
        const double foot = coordinate(tag, "ymax");
        const double height = foot - coordinate(tag, "ymin");
        const double gap = coordinate(tag, "xmin") - std::exchange(right_, coordinate(tag, "xmax"));
        const double rise = std::exchange(foot_, foot) - foot;
        const double unit = std::max(height, std::exchange(word_height_, height));
        if (text.empty() || std::abs(gap) >= narrowest_space * unit) {
            text += ' ';
        } else if (std::abs(rise) > least_shift * unit) {
            // This may be the mark of a footnote, or the 2 of a square metre.
            text += doubtful_hyphen;
        }
    }

    void add(std::string_view piece) {
        text += piece;
        weighted_height_ += word_height_ * static_cast<double>(piece.size());
        bytes_ += piece.size();
    }

    double height() const {
        return weighted_height_ / static_cast<double>(std::max<size_t>(bytes_, 1));
    }

    std::string text;

private:
    double right_ = 0;
    double foot_ = 0;
    double word_height_ = 0;
    double weighted_height_ = 0;
    size_t bytes_ = 0;
};

}  // namespace

void Pages::begin_page() {
    end_page();
    anchors_.push_back({all_.text.size(), fmt::format("page={}", anchors_.size() + 1)});
}

void Pages::end_page() {
    for (auto [note, end] = notes_.equal_range(anchors_.size()); note != end; ++note) {
        at_new_block_ = true;
        add_line(collapse_spaces(note->second));
    }
    at_new_block_ = true;
}

// A paragraph goes on into the next block, column or page if that starts with a small letter.
void Pages::add_line(std::string_view line, double height) {
    if (line.empty()) {
        return;
    }
    size_t second = 0;
    const char32_t first = next_code_point(line, second);
    const char32_t last = last_code_point(all_.text);
    const bool resized =
        std::max(height, last_height_) > larger_print * std::min(height, last_height_);
    const bool goes_on = u_islower(static_cast<UChar32>(first)) != 0 && last != U'.' && !resized;
    const bool is_item = line.starts_with("•") || line.starts_with("\uF0B7");
    if (all_.blocks.size() < most_blocks &&
        (all_.text.empty() || resized || is_item || (at_new_block_ && !goes_on))) {
        all_.text += all_.text.empty() ? "" : " ";
        all_.blocks.push_back({static_cast<uint32_t>(all_.text.size())});
        prints_.push_back({height});
        if (is_item && second < line.size()) {
            all_.blocks.back() = {all_.blocks.back().at, BlockKind::item, 1};
            line = trim(line.substr(second));
        }
    } else {
        join_with(first);
    }
    all_.text += line;
    prints_.back() = {std::min(prints_.back().height, height), prints_.back().lines + 1};
    at_new_block_ = false;
    last_height_ = height;
}

void Pages::join_with(char32_t next) {
    std::string& body = all_.text;
    const char32_t last = last_code_point(body);
    if (last != U'-' && last != U'‐' && last != U'\u00AD') {
        const bool spaceless =
            is_chinese_or_japanese(kind_of(last)) && is_chinese_or_japanese(kind_of(next));
        body += body.empty() || spaceless ? "" : " ";
        return;
    }
    const std::string_view before = utf8_prefix(body, body.size() - 1);
    const auto letter = static_cast<UChar32>(last_code_point(before));
    if (u_isalpha(letter) != 0 &&
        (u_islower(static_cast<UChar32>(next)) != 0 || u_isupper(letter) != 0)) {
        body.resize(before.size());
        body += doubtful_hyphen;
    } else if (u_isalnum(letter) == 0) {
        body += ' ';
    }
}

void Pages::add_plain(std::string_view text) {
    for (; !text.empty(); text = cut(text, '\f').second) {
        begin_page();
        for (std::string_view page = cut(text, '\f').first; !page.empty();
             page = cut(page, '\n').second) {
            const std::string line = collapse_spaces(cut(page, '\n').first);
            at_new_block_ = at_new_block_ || line.empty();
            add_line(line);
        }
    }
}

void Pages::add_boxed(std::string_view markup) {
    html::Tokenizer tokens(markup);
    PrintedLine line;
    bool in_word = false;
    for (auto kind = tokens.next(); kind != html::TokenKind::end; kind = tokens.next()) {
        const bool opens = kind == html::TokenKind::start_tag;
        if (kind == html::TokenKind::text) {
            line.add(in_word ? tokens.data() : "");
        } else if (tokens.data() == "page" && opens) {
            begin_page();
        } else if (tokens.data() == "block") {
            at_new_block_ = true;
        } else if (tokens.data() == "line") {
            add_line(collapse_spaces(line.text), line.height());
            line = {};
        } else if (in_word = opens && tokens.data() == "word"; in_word) {
            line.begin_word(tokens);
        }
    }
}

// A heading is a short block in larger letters than most of the text has.
void Pages::find_headings() {
    std::map<long, size_t> bytes_by_height;
    for (size_t i = 0; i < prints_.size(); ++i) {
        bytes_by_height[std::lround(2 * prints_[i].height)] +=
            text_of_block(all_.blocks, i, all_.text).size();
    }
    const auto commonest = std::ranges::max_element(bytes_by_height, {},
                                                    [](const auto& entry) { return entry.second; });
    for (size_t i = 0; i < prints_.size() && commonest->first > 0; ++i) {
        const double scale = 2 * prints_[i].height / static_cast<double>(commonest->first);
        const std::string_view text = text_of_block(all_.blocks, i, all_.text);
        if (scale > larger_print && prints_[i].lines <= most_heading_lines && text.size() > 2 &&
            text.size() <= longest_heading && !text.ends_with('.')) {
            all_.blocks[i].kind = BlockKind::heading;
            all_.blocks[i].level = scale > 1.65 ? 1 : scale > 1.3 ? 2 : 3;
        }
    }
}

void Pages::move_to(Content& content) {
    end_page();
    find_headings();
    std::erase_if(content.fields, [](const Field& field) { return field.name == "body"; });
    content.blocks.clear();
    if (!all_.text.empty()) {
        content.anchors = std::move(anchors_);
        all_.move_to(content);
    }
}

}  // namespace ds
