#include "extract/html/flow.hpp"

#include "text/script.hpp"

namespace ds::html {
namespace {

constexpr size_t longest_id = 500;
constexpr uint64_t details_key = name_key("details");
// How many open elements are searched for one that a start tag ends, or for the tabs around one.
constexpr size_t nearby_frames = 4;
// A word that has grown this long from several elements is probably several words.
constexpr size_t long_word = 40;

size_t span_of(const Tokenizer& tag, std::string_view name) {
    const Attribute* span = tag.find(name);
    return span == nullptr ? 1 : to_number<size_t>(span->raw_value).value_or(1);
}

// Recognises most of the elements that have no mark, more quickly than mark_of() would.
bool is_unmarked(Element element, const Traits& traits, const Hints& hints) {
    return traits.is_plain() && !hints.is_aid &&
           (element.layout == Layout::phrase ||
            (element.mark == Mark::none && hints.mark == Mark::none && traits.id.empty()));
}

}  // namespace

size_t Flow::depth_ended_by(Element element) const {
    const Role role = element.role;
    size_t depth = 0;
    for (size_t i = frames_.size(); i-- > 0 && frames_.size() - i <= nearby_frames;) {
        const Role open = frames_[i].role;
        const bool is_sibling = open == role && (role == Role::item || role == Role::entry ||
                                                 role == Role::cell || role == Role::row);
        if (is_sibling) {
            return frames_[i].depth;
        }
        if (open != Role::paragraph && !(open == Role::cell && role == Role::row)) {
            break;
        }
        depth = frames_[i].depth;
    }
    return depth;
}

Mark Flow::mark_of(Element element, const Traits& traits, const Hints& hints) {
    Mark mark =
        std::max(element.mark, traits.role.empty() ? Mark::none : mark_of_role(traits.role));
    if (traits.expands) {
        // The hidden text is a sibling of this element or of its parent.
        for (Frame& frame : std::span(frames_).last(std::min<size_t>(frames_.size(), 2))) {
            frame.unfolds = true;
        }
    }
    const bool is_question = element.mark == Mark::trimming && (traits.expands || hints.unfolds);
    if (heading_depth_ != 0 || element.role == Role::heading || is_question) {
        mark = element.mark == Mark::trimming ? Mark::none : mark;
    } else if (code_depth_ == 0 && element.layout != Layout::phrase && element.role != Role::root &&
               element.role != Role::row && element.mark != Mark::article) {
        // Manuals make ids of their headings, so such an id says nothing about the element.
        const bool id_tells =
            element.role != Role::entry && !hints.is_section && element.mark != Mark::section;
        mark = std::max({mark, hints.mark, id_tells ? hints_of(traits.id).mark : Mark::none});
    }
    if (hints.is_aid) {
        mark = std::max(mark, Mark::trimming);
    }
    if (traits.is_hidden) {
        const auto nearby = std::span(frames_).last(std::min(frames_.size(), nearby_frames));
        const bool unfolds = hints.unfolds || equals_nocase(traits.role, "tabpanel") ||
                             hints_of(traits.id).unfolds ||
                             std::ranges::any_of(nearby, &Frame::unfolds);
        mark = unfolds ? mark : std::max(mark, Mark::hidden);
    }
    return std::max(mark, traits.stated);
}

void Flow::start(Element element, const Tokenizer& tag, size_t depth) {
    const Traits traits(tag.attributes());
    Prose& prose = text_.prose();
    if (element.layout == Layout::phrase) {
        start_phrase(element, traits);
    } else if (element.role == Role::line_break) {
        tag.data() == "br" ? prose.line() : prose.paragraph();
    } else if (element.layout == Layout::block) {
        prose.paragraph();
    } else if (element.layout != Layout::marker) {
        prose.separate();
    }

    if (depth != 0) {
        const Hints hints =
            code_depth_ == 0 && !traits.classes.empty() ? hints_of(traits.classes) : Hints();
        Mark mark =
            is_unmarked(element, traits, hints) ? Mark::none : mark_of(element, traits, hints);
        mark = content_.is_used() && content_.selects(tag, depth) ? Mark::chosen : mark;
        mark = ignored_.is_used() && ignored_.selects(tag, depth) ? Mark::ignored : mark;
        if (element.layout == Layout::block || mark != Mark::none) {
            open_frame(element, tag, depth, mark, hints);
        }
    }
    if (!traits.id.empty() || element.role == Role::anchor) {
        note_id(element, traits, tag);
    }
}

void Flow::open_frame(Element element, const Tokenizer& tag, size_t depth, Mark mark,
                      const Hints& hints) {
    const BoxId outer = text_.box();
    if (mark != Mark::none || landmark_depth_ == 0) {
        text_.open_box(mark);
    } else {
        text_.return_to(outer);
    }
    if (landmark_depth_ == 0 && (mark == Mark::navigation || mark == Mark::main)) {
        landmark_depth_ = depth;
    }
    frames_.push_back({depth, element.role, hints.unfolds || tag.key() == details_key, outer});
    if (element.role != Role::plain) {
        open_block(element, tag, depth);
    }
}

// Two links, or two elements of one class, stand side by side as labels do. Other neighbours may be
// two words or two halves of one, so both readings are kept.
void Flow::start_phrase(Element element, const Traits& traits) {
    const size_t size = text_.prose().size();
    if (element.role == Role::subscript) {
        seam_ = Seam::doubtful;
    } else if (after_phrase_ && size - phrase_.start > 1 && code_depth_ == 0) {
        const bool alike = (element.role == Role::anchor && phrase_.role == Role::anchor) ||
                           (!traits.classes.empty() && traits.classes == phrase_.classes);
        seam_ = alike ? Seam::certain : std::max(seam_, Seam::doubtful);
    }
    phrase_ = {element.role, traits.classes, size};
}

void Flow::mend_seam(std::string_view text) {
    const Seam seam = std::exchange(seam_, Seam::none);
    Prose& prose = text_.prose();
    if (text.empty() || kind_of(text) != Character::letter) {
        return;
    }
    const std::string_view end =
        prose.view().substr(prose.size() - std::min(prose.size(), long_word));
    if (end.empty() || (is_ascii(end.back()) && !is_alnum(end.back()))) {
        return;
    }
    const bool is_long = end.size() == long_word && !contains(end, " ");
    // A power of ten must not read as a larger number.
    const bool joins_numbers = is_digit(end.back()) && is_digit(text.front());
    seam == Seam::certain || is_long || joins_numbers ? prose.separate() : prose.mark_seam();
}

void Flow::open_block(Element element, const Tokenizer& tag, size_t depth) {
    Prose& prose = text_.prose();
    switch (element.role) {
    case Role::heading:
        if (heading_depth_ == 0) {
            heading_depth_ = depth;
            heading_start_ = prose.size();
            heading_has_id_ = false;
            text_.set_heading_level(static_cast<uint8_t>(tag.data().back() - '0'));
            prose.open_heading(static_cast<size_t>(tag.data().back() - '0'));
        }
        break;
    case Role::code:
        if (code_depth_ == 0) {
            code_depth_ = depth;
            prose.open_code();
        }
        break;
    case Role::list:
    case Role::numbered_list:
        return prose.open_list(element.role == Role::numbered_list);
    case Role::item:
        return prose.item();
    case Role::entry:
        return tag.data() == "dt" ? prose.term() : void();
    case Role::table:
        return prose.open_table();
    case Role::row:
        return prose.row();
    case Role::cell:
        return prose.cell(span_of(tag, "colspan"), span_of(tag, "rowspan"));
    default:
        break;
    }
}

void Flow::close_frame(bool at_end) {
    const Frame frame = frames_.back();
    frames_.pop_back();
    if (at_end && text_.box() != frame.outer_box) {
        text_.doubt(text_.box());
    }
    text_.return_to(frame.outer_box);
    landmark_depth_ = frame.depth == landmark_depth_ ? 0 : landmark_depth_;

    Prose& prose = text_.prose();
    if (frame.depth == heading_depth_ || frame.depth == code_depth_) {
        (frame.depth == heading_depth_ ? heading_depth_ : code_depth_) = 0;
        text_.set_heading_level(0);
        prose.close();
    } else if (frame.role == Role::list || frame.role == Role::numbered_list) {
        prose.close_list();
    } else if (frame.role == Role::table) {
        prose.close_table();
    } else if (frame.role == Role::cell || (frame.role == Role::item && code_depth_ == 0)) {
        prose.close();
    } else if (frame.role == Role::entry) {
        prose.close_term();
    }
}

// A heading's own id is better than the ids within it, which often belong to its permalink.
void Flow::note_id(Element element, const Traits& traits, const Tokenizer& tag) {
    std::string_view id = traits.id;
    if (const Attribute* name =
            id.empty() && element.role == Role::anchor ? tag.find("name") : nullptr) {
        id = name->raw_value;
    }
    const bool is_shown = element.layout != Layout::empty || element.role == Role::image;
    if (id.empty() || id.size() > longest_id || !is_shown ||
        (heading_depth_ != 0 && heading_has_id_)) {
        return;
    }
    heading_has_id_ = true;
    text_.add_anchor(id, heading_depth_ != 0 ? heading_start_ : text_.prose().size());
}

}  // namespace ds::html
