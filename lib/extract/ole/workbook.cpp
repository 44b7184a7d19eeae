// Translates the cells of an xls file into the XML of xlsx, so that ds shows the numbers and dates
// of both formats alike.
#include <bit>

#include "base/bytes.hpp"
#include "extract/ole/documents.hpp"

namespace ds {
namespace {

enum class Biff : uint16_t {
    formula = 0x06,
    end = 0x0A,
    header = 0x14,
    footer = 0x15,
    date_mode = 0x22,
    password = 0x2F,
    continuation = 0x3C,
    code_page = 0x42,
    sheet = 0x85,
    short_numbers = 0xBD,
    rich_label = 0xD6,
    style = 0xE0,
    strings = 0xFC,
    shared_label = 0xFD,
    text_box = 0x1B6,
    number = 0x203,
    label = 0x204,
    truth = 0x205,
    formula_text = 0x207,
    short_number = 0x27E,
    format = 0x41E,
    begin = 0x809,
};

// One record, with the records that continue it.
class BiffRecord {
public:
    // Takes the record from the start of the stream.
    explicit BiffRecord(ByteReader& stream) : kind_(stream.fixed<Biff>()) {
        piece_ = ByteReader(stream.take(stream.fixed<uint16_t>()));
        while (stream.rest().size() >= 4 &&
               load<Biff>(stream.rest().data()) == Biff::continuation) {
            stream.fixed<Biff>();
            later_.push_back(stream.take(stream.fixed<uint16_t>()));
        }
    }

    Biff kind() const { return kind_; }
    size_t left_in_piece() const { return piece_.rest().size(); }
    bool done() const { return piece_.done() && next_ == later_.size(); }

    template <class Value>
    Value fixed() {
        go_on();
        return piece_.fixed<Value>();
    }

    void skip(size_t bytes) {
        while (bytes > 0) {
            go_on();
            bytes -= piece_.take(std::min(bytes, left_in_piece())).size();
        }
    }

    std::string_view take(size_t bytes) { return piece_.take(bytes); }

    // Reads a string of Excel 97. Each piece of it says anew whether its characters have two bytes.
    std::string unicode(size_t characters) {
        constexpr uint8_t has_phonetics = 4;
        constexpr uint8_t has_runs = 8;
        auto flags = fixed<uint8_t>();
        size_t trailer = (flags & has_runs) != 0 ? size_t{4} * fixed<uint16_t>() : 0;
        trailer += (flags & has_phonetics) != 0 ? fixed<uint32_t>() : 0;

        std::string wide;
        for (size_t left = characters; left > 0; --left) {
            flags = piece_.done() ? fixed<uint8_t>() : flags;
            put_fixed(wide, (flags & 1) != 0 ? fixed<uint16_t>() : uint16_t{fixed<uint8_t>()});
        }
        skip(trailer);
        return from_code_page(wide, utf16_code_page);
    }

private:
    void go_on() {
        while (piece_.done()) {
            piece_ = ByteReader(checked_at(later_, next_++));
        }
    }

    Biff kind_;
    ByteReader piece_;
    std::vector<std::string_view> later_;
    size_t next_ = 0;
};

double short_number(int32_t packed) {
    const double value = (packed & 2) != 0
                             ? packed >> 2
                             : std::bit_cast<double>(static_cast<uint64_t>(packed & ~3) << 32);
    return (packed & 1) != 0 ? value / 100 : value;
}

std::string column_letters(size_t column) {
    constexpr size_t letters = 26;
    return (column < letters ? "" : column_letters(column / letters - 1)) +
           static_cast<char>('A' + column % letters);
}

class Workbook {
public:
    explicit Workbook(std::string_view stream) : stream_(stream) {}

    void print() {
        if (!read_globals()) {
            return print_entry(OleEntry::encrypted);
        }
        print_entry(OleEntry::workbook,
                    fmt::format("<book><numFmts>{}</numFmts><cellXfs>{}</cellXfs>{}</book>",
                                formats_, styles_, strings_));
        for (const auto& [offset, name] : sheets_) {
            print_entry(OleEntry::sheet_name, name);
            print_entry(OleEntry::sheet, read_sheet(offset));
        }
    }

private:
    struct Cell {
        uint16_t row = 0;
        uint16_t column = 0;
        uint16_t style = 0;
    };

    std::string text(BiffRecord& record, size_t characters) const {
        if (characters == 0 && record.done()) {
            return {};
        }
        return is_unicode_ ? record.unicode(characters)
                           : from_code_page(record.take(characters), code_page_);
    }

    // Excel 5 gives most lengths in one byte.
    std::string short_text(BiffRecord& record) const {
        return text(record, is_unicode_ ? record.fixed<uint16_t>() : record.fixed<uint8_t>());
    }

    void read_global(BiffRecord& record) {
        constexpr uint16_t excel_97 = 0x600;
        switch (record.kind()) {
        case Biff::begin:
            is_unicode_ = record.fixed<uint16_t>() == excel_97;
            break;
        case Biff::code_page:
            code_page_ = record.fixed<uint16_t>();
            break;
        case Biff::date_mode:
            return record.fixed<uint16_t>() == 1 ? print_entry(OleEntry::from_1904) : void();
        case Biff::format:
            formats_ += fmt::format(R"(<numFmt numFmtId="{}")", record.fixed<uint16_t>());
            formats_ += fmt::format(R"( formatCode="{}"/>)", as_markup(short_text(record)));
            break;
        case Biff::style:
            record.skip(2);
            styles_ += fmt::format(R"(<xf numFmtId="{}"/>)", record.fixed<uint16_t>());
            break;
        case Biff::sheet: {
            const auto offset = record.fixed<uint32_t>();
            record.skip(2);
            sheets_.emplace_back(offset, text(record, record.fixed<uint8_t>()));
            break;
        }
        case Biff::strings:
            record.skip(4);
            for (auto left = record.fixed<uint32_t>(); left > 0 && !record.done(); --left) {
                strings_ += fmt::format("<si><t>{}</t></si>", as_markup(short_text(record)));
            }
            break;
        default:
            break;
        }
    }

    // Returns false if the workbook is encrypted.
    bool read_globals() {
        for (ByteReader rest(stream_);;) {
            BiffRecord record(rest);
            if (record.kind() == Biff::password || record.kind() == Biff::end) {
                return record.kind() == Biff::end;
            }
            read_global(record);
        }
    }

    void add(const Cell& cell, std::string_view type, std::string_view value) {
        cells_[{cell.row, cell.column}] =
            fmt::format(R"(<c r="{}" s="{}" t="{}"><v>{}</v></c>)", column_letters(cell.column),
                        cell.style, type, as_markup(value));
    }

    void add(const Cell& cell, double number) { add(cell, "n", fmt::format("{}", number)); }

    // A formula's record holds its last result. If that is a text, another record follows.
    void read_formula(BiffRecord& record) {
        formula_ = record.fixed<Cell>();
        const auto result = record.fixed<uint64_t>();
        if (result >> 48 != 0xFFFF) {
            add(formula_, std::bit_cast<double>(result));
        } else if ((result & 0xFF) == 1) {
            add(formula_, "b", std::to_string(result >> 16 & 1));
        }
    }

    void read_short_numbers(BiffRecord& record) {
        constexpr size_t bytes_of_cell = 6;
        Cell cell{record.fixed<uint16_t>(), record.fixed<uint16_t>()};
        for (; record.left_in_piece() >= bytes_of_cell; ++cell.column) {
            cell.style = record.fixed<uint16_t>();
            add(cell, short_number(record.fixed<int32_t>()));
        }
    }

    // Comments are text boxes too.
    void read_text_box(BiffRecord& record) {
        constexpr size_t length_at = 10;
        record.skip(length_at);
        const auto characters = record.fixed<uint16_t>();
        record.skip(record.left_in_piece());
        if (characters > 0) {
            after_cells_ += fmt::format(R"(<row><c t="str"><v>{}</v></c></row>)",
                                        as_markup(text(record, characters)));
        }
    }

    void read_cell(BiffRecord& record) {
        const Cell cell = record.fixed<Cell>();
        if (record.kind() == Biff::shared_label) {
            add(cell, "s", std::to_string(record.fixed<uint32_t>()));
        } else if (record.kind() == Biff::number) {
            add(cell, record.fixed<double>());
        } else if (record.kind() != Biff::truth) {
            add(cell, "str", text(record, record.fixed<uint16_t>()));
        } else if (const auto value = record.fixed<uint16_t>(); value <= 1) {
            add(cell, "b", std::to_string(value));
        }
    }

    void read_in_sheet(BiffRecord& record) {
        switch (record.kind()) {
        case Biff::shared_label:
        case Biff::label:
        case Biff::rich_label:
        case Biff::number:
        case Biff::truth:
            return read_cell(record);
        case Biff::short_number:
        case Biff::short_numbers:
            return read_short_numbers(record);
        case Biff::formula:
            return read_formula(record);
        case Biff::formula_text:
            return add(formula_, "str", text(record, record.fixed<uint16_t>()));
        case Biff::text_box:
            return read_text_box(record);
        case Biff::header:
        case Biff::footer:
            after_cells_ += fmt::format("<headerFooter><line>{}</line></headerFooter>",
                                        record.done() ? "" : as_markup(short_text(record)));
            break;
        default:
            break;
        }
    }

    // A chart is a sheet within the sheet, and repeats the numbers that it shows.
    std::string read_sheet(size_t offset) {
        ByteReader rest(stream_);
        rest.take(offset);
        int depth = 0;
        do {
            BiffRecord record(rest);
            depth += record.kind() == Biff::begin ? 1 : record.kind() == Biff::end ? -1 : 0;
            if (depth == 1) {
                read_in_sheet(record);
            }
        } while (depth > 0);

        std::string xml = "<sheet><row>";
        uint16_t row = cells_.empty() ? 0 : cells_.begin()->first.first;
        for (const auto& [place, cell] : std::exchange(cells_, {})) {
            xml += std::exchange(row, place.first) == place.first ? "" : "</row><row>";
            xml += cell;
        }
        return xml + "</row>" + std::exchange(after_cells_, {}) + "</sheet>";
    }

    std::string_view stream_;
    bool is_unicode_ = true;
    uint32_t code_page_ = western_code_page;
    std::string formats_;
    std::string styles_;
    std::string strings_;
    std::vector<std::pair<size_t, std::string>> sheets_;

    std::map<std::pair<uint16_t, uint16_t>, std::string> cells_;  // by row and column
    std::string after_cells_;
    Cell formula_;
};

}  // namespace

void print_workbook(std::string_view stream) {
    Workbook(stream).print();
}

}  // namespace ds
