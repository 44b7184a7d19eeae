// Parses the lines of FTP listings: MLSD, and LIST in the Unix and DOS styles.
#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace ds {

// The string views point into the parsed line, which must outlive them.
struct ListedFile {
    enum class Kind { file, folder, link, other };
    enum class Precision { day, minute, second };

    Kind kind = Kind::other;
    std::string_view name;
    std::string_view mode;
    std::optional<size_t> size;
    std::optional<Time> time;  // the server's time, read as UTC
    Precision precision = Precision::second;
    std::string_view unique;  // the same for all names of one file
};

std::optional<ListedFile> parse_mlsd_line(std::string_view line);

// Returns nothing if the line is not an entry. `today` decides the year if the line has none.
std::optional<ListedFile> parse_list_line(std::string_view line, Time today);

}  // namespace ds
