#include "extract/html/page_text.hpp"

#include <cstring>

#include "record/document.hpp"

namespace ds::html {
namespace {

constexpr size_t most_boxes = 1'000'000;

std::string decoded(std::string_view raw_value) {
    return Attribute{"", raw_value}.value();
}

// Marks the paragraph or item that starts with this run, if the run is little but a link.
void note_contents(Block& block, const Run& run) {
    const bool may_be = block.kind == BlockKind::paragraph || block.kind == BlockKind::item ||
                        block.kind == BlockKind::numbered || block.kind == BlockKind::term;
    if (may_be && run.link_size > run.size * 3 / 4) {
        const bool is_item = block.kind == BlockKind::item || block.kind == BlockKind::numbered;
        block.level = is_item ? block.level : 0;
        block.kind = BlockKind::contents;
    }
}

}  // namespace

// Moves the body's runs together within the page's text, and copies the other runs to the margin.
class PageText::Divider {
public:
    Divider(PageText& page, Content& content)
        : page_(page), content_(content), all_(page.prose_.take()) {}

    StructuredText divide(TextBuilder& margin) {
        size_t begin = 0;
        for (const Run& run : page_.runs_) {
            const size_t end = std::min<size_t>(begin + run.size, all_.text.size());
            if (run.is_margin) {
                pass_over(end);
            } else {
                copy_margin(begin, margin);
                keep(run, begin, end);
                margin_start_ = end;
            }
            begin = end;
        }
        copy_margin(begin, margin);
        all_.text.resize(trim(std::string_view(all_.text).substr(0, kept_)).size());
        all_.blocks.resize(kept_blocks_);
        std::erase_if(content_.anchors,
                      [&](const Anchor& anchor) { return anchor.at >= all_.text.size(); });
        return std::move(all_);
    }

private:
    void copy_margin(size_t end, TextBuilder& margin) const {
        if (margin_start_ < end) {
            margin.separate();
            margin.append(std::string_view(all_.text).substr(margin_start_, end - margin_start_));
        }
    }

    void pass_over(size_t end) {
        for (; block_ < all_.blocks.size() && all_.blocks[block_].at < end; ++block_) {
            headless_ = all_.blocks[block_];
        }
    }

    void keep(const Run& run, size_t begin, size_t end) {
        std::string& text = all_.text;
        if (kept_ < begin) {
            begin +=
                begin < end && text[begin] == ' ' && (kept_ == 0 || text[kept_ - 1] == ' ') ? 1 : 0;
            if (kept_ > 0 && text[kept_ - 1] != ' ' && begin < end && text[begin] != ' ') {
                text[kept_++] = ' ';
            }
        }
        if (begin == end) {
            return;
        }
        const size_t first = begin + (text[begin] == ' ' ? 1 : 0);
        const size_t shift = begin - kept_;
        keep_blocks(run, first, end, shift);
        keep_anchors(first, end, shift);
        if (shift > 0) {
            std::memmove(text.data() + kept_, text.data() + begin, end - begin);
        }
        kept_ += end - begin;
    }

    void keep_blocks(const Run& run, size_t first, size_t end, size_t shift) {
        Blocks& blocks = all_.blocks;
        if (headless_ && first < end && (block_ == blocks.size() || blocks[block_].at > first)) {
            blocks[--block_] = {static_cast<uint32_t>(first), headless_->kind, headless_->level};
        }
        headless_.reset();
        for (; block_ < blocks.size() && blocks[block_].at < end; ++block_) {
            Block& block = blocks[kept_blocks_++] = blocks[block_];
            block.at -= static_cast<uint32_t>(shift);
            note_contents(block, run);
        }
    }

    // Of several ids at one place the last is kept, since it belongs to the innermost element.
    void keep_anchors(size_t first, size_t end, size_t shift) {
        const std::vector<Placed>& anchors = page_.anchors_;
        for (; anchor_ < anchors.size() && anchors[anchor_].at < end; ++anchor_) {
            const Placed& one = anchors[anchor_];
            if (page_.boxes_[one.box].is_margin) {
                continue;
            }
            const size_t place = std::max(one.at, first);
            const size_t at = place - shift + (place < end && all_.text[place] == ' ' ? 1 : 0);
            if (!content_.anchors.empty() && content_.anchors.back().at == at) {
                content_.anchors.pop_back();
            }
            content_.anchors.push_back({at, decoded(one.raw_value)});
        }
    }

    const PageText& page_;
    Content& content_;
    StructuredText all_;
    size_t kept_ = 0;          // the bytes of the body so far
    size_t margin_start_ = 0;  // of the margin runs that are yet to be copied
    size_t kept_blocks_ = 0;
    size_t block_ = 0;  // the next to look at
    size_t anchor_ = 0;
    // The last block that started in the margin. The body may go on within that block.
    std::optional<Block> headless_;
};

// These shares are typical of manuals, which have much text for their size.
void PageText::reserve_for(size_t page_bytes) {
    const size_t bytes = std::min(page_bytes, size_t{1} << 20);
    prose_.reserve(bytes / 3);
    runs_.reserve(bytes / 128);
}

void PageText::open_box(Mark mark) {
    if (boxes_.size() < most_boxes) {
        boxes_.push_back({box_, mark});
        return_to(static_cast<BoxId>(boxes_.size() - 1));
    }
}

void PageText::doubt(BoxId box) {
    Mark& mark = boxes_[box].mark;
    mark = mark > Mark::article && mark < Mark::main ? Mark::none : mark;
}

void PageText::set_unwanted(bool unwanted) {
    unwanted_ = unwanted;
    needs_run_ = true;
}

// A space that stands before the next text belongs to the next run.
void PageText::end_run(size_t end) {
    if (!runs_.empty()) {
        end -= end > run_start_ + 1 && prose_.view()[end - 1] == ' ' ? 1 : 0;
        runs_.back().size = static_cast<uint32_t>(end - std::exchange(run_start_, end));
    }
}

void PageText::count(size_t before, size_t link) {
    if (std::exchange(needs_run_, false) && runs_.size() < 2 * most_boxes) {
        end_run(before);
        runs_.push_back({.box = box_, .heading_level = heading_level_, .is_unwanted = unwanted_});
    }
    if (link != 0) {
        runs_.back().link_size += static_cast<uint32_t>(prose_.size() - before);
        runs_.back().links += std::exchange(last_link_, link) != link ? 1 : 0;
    }
}

void PageText::add_description(std::string_view raw_value) {
    (unwanted_ ? unwanted_descriptions_ : descriptions_).push_back({0, box_, raw_value});
}

void PageText::move_to(Content& content, bool divided) {
    end_run(prose_.size());
    if (divided) {
        find_margin(boxes_, runs_);
    }
    for (const auto& [link, run] : link_runs_) {
        content.links[link].in_margin = run < runs_.size() && runs_[run].is_margin;
    }
    TextBuilder margin;
    Divider(*this, content).divide(margin).move_to(content);
    if (find_field(content.fields, "body") == nullptr) {
        add_value(content.fields, "body", "");
    }
    // The id of a wrapper around the whole body says nothing about a place in it.
    if (!content.anchors.empty() && content.anchors.front().at == 0 &&
        (content.blocks.empty() || content.blocks.front().kind != BlockKind::heading)) {
        content.anchors.erase(content.anchors.begin());
    }

    TextBuilder shown;
    for (const auto* list : {&descriptions_, &unwanted_descriptions_}) {
        for (const Placed& one : *list) {
            const bool aside = boxes_[one.box].is_margin || (divided && list != &descriptions_);
            (aside ? margin : shown).separate();
            (aside ? margin : shown).append(decoded(one.raw_value));
        }
    }
    content.add("alt", shown.view());
    if (std::string text = margin.take(); !text.empty()) {
        add_value(content.fields, margin_section, std::move(text));
    }
}

}  // namespace ds::html
