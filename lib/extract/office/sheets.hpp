// Reads the cells of an xlsx file.
#pragma once

#include <map>

#include "extract/archive/archive.hpp"
#include "extract/office/number_format.hpp"
#include "extract/prose.hpp"
#include "extract/text/xml_reader.hpp"

namespace ds {

// Must be given the styles and the shared strings before the sheets.
class SheetReader : public XmlReader {
public:
    SheetReader(Prose& prose, Allowance& allowance) : prose_(prose), allowance_(allowance) {}

    void count_days_from_1904() {
        day_zero_ = std::chrono::sys_days(std::chrono::year(1904) / 1 / 1);
    }

    // Returns the plain form of the numbers that are shown in another form.
    std::string_view plain_values() const { return plain_values_.view(); }
    // Returns the text that is printed at the top and the bottom of each page.
    std::string_view page_margins() const { return page_margins_.view(); }

private:
    enum class CellType { number, shared, truth, text };

    void start(std::string_view name) override;
    void text(std::string_view piece) override;
    void end(std::string_view name) override;
    void start_cell();
    void add_number();
    const NumberFormat& format();

    Prose& prose_;
    Allowance& allowance_;
    Time day_zero_ = std::chrono::sys_days(std::chrono::year(1899) / 12 / 30);
    std::map<int, NumberFormat> formats_;
    std::vector<int> style_formats_;
    std::vector<std::string> strings_;
    TextBuilder plain_values_;
    TextBuilder page_margins_;

    std::string value_;
    CellType type_ = CellType::text;
    size_t style_ = 0;
    size_t next_column_ = 0;
};

}  // namespace ds
