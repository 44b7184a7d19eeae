// How much a word counts in each section.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

// 0 for sections that describe the page's software and not its subject, such as meta.viewport.
double default_weight(std::string_view section);

// What one search sets, over the defaults.
class Weights {
public:
    static constexpr double highest = 100;

    // Both throw if the text makes no sense. mnoGoSearch's wf has a hexadecimal digit for each
    // section number, counting from the right.
    void set_wf(std::string_view digits);
    void set(std::string_view assignments);  // title=4, or several with commas

    // The sections that set() named.
    std::vector<std::string> names() const;

    // `number` is from a Section line, and `body_number` from the body's. Nothing if it is not set.
    std::optional<double> of(std::string_view section, std::optional<unsigned> number,
                             std::optional<unsigned> body_number) const;

private:
    double digit_for(unsigned number) const;

    std::vector<double> by_number_;  // from 1
    std::vector<std::pair<std::string, double>> by_name_;
};

}  // namespace ds
