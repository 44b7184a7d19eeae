// Writes a cell's number as a spreadsheet shows it. A file stores only the number, and a format
// code such as "0.0%" or "d mmm yyyy" says how it looks. See ECMA-376, 18.8.30 and 18.8.31.
#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"

namespace ds {

struct ShownNumber {
    std::string shown;
    std::string plain;  // the number as it was typed, or a date such as "2026-03-01 14:30"
};

class NumberFormat {
public:
    explicit NumberFormat(std::string_view code);
    // Returns the format that a file may name by its number alone.
    static NumberFormat built_in(int id);

    // A date is stored as the number of days since `day_zero`.
    ShownNumber show(std::string_view stored, Time day_zero) const;

    std::string show_text(std::string_view text) const;

    // A piece of a code: literal text, or a run of one symbol such as "000", "mm" or "%".
    struct Piece {
        char symbol = 0;  // 0 for literal text; a capital for elapsed time, as in [h]
        std::string text;
    };
    using Section = std::vector<Piece>;

private:
    size_t section_for(double value) const;

    std::vector<Section> sections_;  // for positive numbers, negative numbers and zero
};

}  // namespace ds
