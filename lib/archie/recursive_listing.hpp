// Reads the output of ls -lR, or of a recursive LIST, a line at a time.
#pragma once

#include "archie/entries.hpp"

namespace ds {

class RecursiveListing {
public:
    using Take = std::function<void(const SiteEntry&)>;

    static constexpr size_t longest_line = size_t{64} << 10;

    // `made` is the time at which the listing was made. It decides the year of dates that have
    // none.
    RecursiveListing(Time made, Take take) : made_(made), take_(std::move(take)) {}

    // Throws unless the line is an entry, a folder's heading, or noise such as a "total" line.
    void add_line(std::string_view line);

    // Returns true if the listing names folders but shows the contents of none of them.
    bool is_top_only() const { return has_folders_ && !has_headings_; }

private:
    void enter(std::string_view heading);

    Time made_;
    Take take_;
    std::string folder_;
    bool has_folders_ = false;
    bool has_headings_ = false;
    bool dos_ = false;
};

}  // namespace ds
