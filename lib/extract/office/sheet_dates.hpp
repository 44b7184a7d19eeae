// Turns the dates in an xlsx file into text. The file stores a date as a number of days, and only
// the cell's style shows that the number is a date.
#pragma once

#include <map>
#include <optional>

#include "base/time.hpp"
#include "extract/text/xml_reader.hpp"

namespace ds {

// Reads the workbook and its styles.
class SheetDates : public XmlReader {
public:
    // Returns text such as "2026-03-01", "14:30" or "2026-03-01 14:30". Returns nothing if the cell
    // holds a plain number.
    std::optional<std::string> spell(size_t style, std::string_view number) const;

private:
    void start(std::string_view name) override;

    Time day_zero_ = std::chrono::sys_days(std::chrono::year(1899) / 12 / 30);
    std::map<int, bool> own_formats_;  // by id, whether a custom format shows a date
    std::vector<bool> date_styles_;
};

}  // namespace ds
