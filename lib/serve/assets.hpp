// Gives access to the files of this folder that are compiled into the program.
#pragma once

#include <span>
#include <string_view>

namespace ds {

struct Asset {
    std::string_view name;  // such as "page.css" or "words/de.txt"
    std::string_view bytes;
};

std::span<const Asset> assets();

// Returns an empty text if there is no such file.
std::string_view asset_named(std::string_view name);

}  // namespace ds
