// Decides how much a word counts in each section.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ds {

// Returns a section's default weight. It is 0 for sections that describe the page's site or
// software and not its subject, such as margin and meta.viewport.
double default_weight(std::string_view section);

// The weights that one search sets. They override the defaults.
class Weights {
public:
    static constexpr double highest = 100;

    // Both throw if the text is malformed. set_wf() takes mnoGoSearch's wf parameter, which has one
    // hexadecimal digit for each section number, counting from the right.
    void set_wf(std::string_view digits);
    void set(std::string_view assignments);  // title=4, or several with commas

    // Like set(), but for the operator's own defaults. Any other setting overrides them.
    void set_defaults(std::string_view assignments);

    // Returns the names of the sections that were given to set().
    std::vector<std::string> names() const;

    // Returns the weight that this search sets for the section, or nothing if it sets none.
    // `number` and `body_number` are the numbers that Section lines give to this section and to the
    // body.
    std::optional<double> of(std::string_view section, std::optional<unsigned> number,
                             std::optional<unsigned> body_number) const;

private:
    double digit_for(unsigned number) const;

    std::vector<double> by_number_;  // element 0 is the weight of section number 1
    std::vector<std::pair<std::string, double>> by_name_;
};

}  // namespace ds
