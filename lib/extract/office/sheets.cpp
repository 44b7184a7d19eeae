#include "extract/office/sheets.hpp"
#include "base/scan.hpp"

namespace ds {
namespace {

// Returns the column of a reference such as "AB7", counted from 1, or 0 if there is none.
size_t column_in(std::string_view reference) {
    size_t column = 0;
    for (const char c : reference.substr(0, 3)) {
        column = is_upper(c) ? 26 * column + static_cast<size_t>(c - 'A' + 1) : column;
    }
    return column;
}

// In a printed header, & starts a code: a letter, a font in quotes, a size, or K and a colour.
std::string without_codes(std::string_view header) {
    std::string text;
    while (!header.empty()) {
        const auto [before, code] = cut(header, '&');
        text.append(before) += code.starts_with('&') ? '&' : ' ';
        const size_t size =
            code.starts_with('K') ? 7 : std::max<size_t>(code.find_first_not_of("0123456789"), 1);
        header = code.starts_with('"') ? cut(code.substr(1), '"').second
                                       : code.substr(find_non_ascii(code.substr(0, size), 0));
    }
    return text;
}

}  // namespace

void SheetReader::start(std::string_view name) {
    const auto format_id = [&] { return to_number<int>(attribute("numFmtId")).value_or(0); };
    if (name == "c") {
        start_cell();
    } else if (name == "row") {
        prose_.row();
        next_column_ = 0;
    } else if (name == "si" || element(1) == "headerFooter") {
        value_.clear();
    } else if (name == "rPh") {
        skip();
    } else if (name == "numFmt" && element(1) == "numFmts") {
        formats_.insert_or_assign(format_id(), NumberFormat(attribute("formatCode")));
    } else if (name == "xf" && element(1) == "cellXfs") {
        style_formats_.push_back(format_id());
    }
}

// A file leaves out empty cells.
void SheetReader::start_cell() {
    if (const size_t column = column_in(attribute("r")); column > next_column_ + 1) {
        prose_.cell(column - 1 - next_column_);
        next_column_ = column - 1;
    }
    prose_.cell();
    ++next_column_;

    const std::string_view type = attribute("t");
    type_ = type == "s"                  ? CellType::shared
            : type == "b"                ? CellType::truth
            : is_one_of(type, {"", "n"}) ? CellType::number
                                         : CellType::text;
    style_ = to_number<size_t>(attribute("s")).value_or(0);
    value_.clear();
}

void SheetReader::text(std::string_view piece) {
    if (element() == "v" || element() == "t" || element(1) == "headerFooter") {
        value_ += piece;
    }
}

void SheetReader::end(std::string_view name) {
    if (name == "si") {
        strings_.push_back(value_);
    } else if (element(1) == "headerFooter") {
        page_margins_.append(without_codes(value_) + " ");
    }
    if (name != "c" || value_.empty()) {
        return;
    }
    if (type_ == CellType::number) {
        add_number();
    } else if (type_ == CellType::truth) {
        prose_.add(value_ == "0" ? "FALSE" : "TRUE");
    } else if (type_ == CellType::text) {
        prose_.add(format().show_text(value_));
    } else if (const size_t index = to_number<size_t>(value_).value_or(SIZE_MAX);
               index < strings_.size()) {
        // Each use counts against the allowance, because many cells can refer to one long string.
        allowance_.take(strings_[index].size());
        prose_.add(format().show_text(strings_[index]));
    }
}

const NumberFormat& SheetReader::format() {
    const int id = style_ < style_formats_.size() ? style_formats_[style_] : 0;
    const auto known = formats_.find(id);
    return (known != formats_.end() ? known
                                    : formats_.emplace(id, NumberFormat::built_in(id)).first)
        ->second;
}

void SheetReader::add_number() {
    const ShownNumber number = format().show(value_, day_zero_);
    prose_.add(number.shown);
    if (trim(number.shown) != number.plain) {
        allowance_.take(number.shown.size());
        plain_values_.append(number.plain);
        plain_values_.separate();
    }
}

}  // namespace ds
