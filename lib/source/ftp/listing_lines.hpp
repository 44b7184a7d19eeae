// The lines of FTP listings: MLSD, and LIST in the styles of Unix and DOS.
#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"

namespace ds {

// It refers to its line.
struct ListedFile {
    enum class Kind { file, folder, link, other };
    enum class Precision { day, minute, second };

    Kind kind = Kind::other;
    std::string_view name;
    std::string_view mode;
    std::optional<size_t> size;
    std::optional<Time> time;  // as if the server kept UTC
    Precision precision = Precision::second;
    std::string_view unique;  // the same for all names of one file
};

std::optional<ListedFile> parse_mlsd_line(std::string_view line);

// `today` decides the year where the line has none. Nothing for a line that is no entry.
std::optional<ListedFile> parse_list_line(std::string_view line, Time today);

}  // namespace ds
