#include "extract/office/runs.hpp"

namespace ds {

// Styles are known by their names, because Word translates style ids but not style names.
void WordStyles::start(std::string_view name) {
    const std::string_view value = attribute("val");
    if (name == "style" || name == "num" || name == "abstractNum") {
        id_ = attribute(name == "style" ? "styleId" : name == "num" ? "numId" : "abstractNumId");
    } else if (name == "name" && element(1) == "style") {
        const std::string style = lowered(value);
        if (style == "title" || style.starts_with("heading")) {
            styles_[id_].heading_level = to_number<size_t>(cut(style, ' ').second).value_or(1);
        }
        styles_[id_].is_code =
            is_one_of(style, {"source code", "code", "html preformatted", "preformatted text"});
    } else if (name == "numId" && element(3) == "style") {
        styles_[id_].list = value;
    } else if (name == "abstractNumId") {
        list_definitions_[id_] = value;
    } else if (name == "lvl") {
        level_ = to_number<size_t>(attribute("ilvl")).value_or(0);
    } else if (name == "numFmt" && element(2) == "abstractNum" &&
               !is_one_of(value, {"bullet", "none"})) {
        numbered_levels_.emplace(id_, level_);
    }
}

ParagraphStyle WordStyles::style(std::string_view id) const {
    const auto found = styles_.find(id);
    return found == styles_.end() ? ParagraphStyle() : found->second;
}

bool WordStyles::is_numbered(const ParagraphStyle& item) const {
    const auto definition = list_definitions_.find(item.list);
    return definition != list_definitions_.end() &&
           numbered_levels_.contains({definition->second, item.list_level});
}

void RunReader::start(std::string_view name) {
    // Skip fallback copies for older programs, the old place of moved text, phonetic guides, fields
    // such as page numbers, former properties, and the numbers that a chart draws.
    if (is_one_of(name, {"Fallback", "moveFrom", "rt", "rPh", "fld", "pPrChange", "numCache",
                         "numLit", "numDim"})) {
        skip();
    } else if (name == "p" || name == "pt" || name == "comment" || name == "cm") {
        style_ = {};
        prose_.paragraph();
    } else if (name == "tab" || name == "ptab") {
        prose_.add(element(1) == "tabs" ? "" : "\t");
    } else if (name == "br" || name == "cr") {
        prose_.line();
    } else if (name == "noBreakHyphen") {
        prose_.add("-");
    } else if (name == "tbl") {
        prose_.open_table();
    } else if (name == "tr") {
        prose_.row();
    } else if (name == "tc") {
        prose_.cell();
    } else if (is_one_of(name, {"sldId", "sheet", "altChunk"})) {
        const auto all = attributes();
        const auto id = std::ranges::find_if(
            all, [](const XmlAttribute& one) { return one.name.ends_with(":id"); });
        include_(id == all.end() ? "" : id->value, attribute("name"));
    } else {
        start_property(name);
    }
}

void RunReader::start_property(std::string_view name) {
    if (name == "pStyle") {
        style_ = styles_.style(attribute("val"));
    } else if (name == "numId") {
        style_.list = attribute("val");
    } else if (name == "gridSpan") {
        prose_.widen_cell(std::max<size_t>(to_number<size_t>(attribute("val")).value_or(1), 1) - 1);
    } else if (name == "ilvl") {
        style_.list_level = to_number<size_t>(attribute("val")).value_or(0);
    } else if (name == "pPr" && !attribute("lvl").empty()) {
        style_.list_level = to_number<size_t>(attribute("lvl")).value_or(0);
    } else if (name == "buChar" || name == "buAutoNum") {
        if (element(1) == "pPr") {
            prose_.item(name == "buAutoNum", style_.list_level + 1);
        }
    } else if (name == "vertAlign" && attribute("val") == "superscript" && element(2) == "r") {
        prose_.mark_seam();
    } else if (name == "ph" && is_one_of(attribute("type"), {"title", "ctrTitle"}) && depth() > 3) {
        title_depth_ = depth() - 3;
        prose_.open_heading(1);
    } else if (name == "workbookPr") {
        counts_days_from_1904 = is_one_of(attribute("date1904"), {"1", "true"});
    }
}

void RunReader::apply_style() {
    if (style_.heading_level > 0) {
        prose_.open_heading(style_.heading_level);
    } else if (style_.is_code) {
        prose_.open_code();
    } else if (!is_one_of(style_.list, {"", "0"})) {
        prose_.item(styles_.is_numbered(style_), style_.list_level + 1);
    }
}

// The comments of older presentations are in <text>, and the labels of a chart in <v> or <pt>.
void RunReader::text(std::string_view piece) {
    if (is_one_of(element(), {"t", "text", "v", "pt"})) {
        prose_.add(piece);
    }
}

void RunReader::end(std::string_view name) {
    if (name == "pPr" && element(1) == "p") {
        apply_style();
    } else if (name == "tbl") {
        prose_.close_table();
    } else if (depth() == title_depth_ || depth() == 1 || (name == "p" && title_depth_ == 0)) {
        title_depth_ = 0;
        prose_.close();
    }
}

}  // namespace ds
