// An argument that may refer to ${env:NAME} or ${file:PATH}. These are looked up only by the tool
// that needs the value, so that searching takes no right to read the crawler's passwords.
#pragma once

#include <string>

#include "base/file.hpp"
#include "config/lexer.hpp"

namespace ds {

struct Secret {
    std::string text;
    Path folder;  // of the configuration, for relative paths
    Location where;

    // Throws if a variable or file is missing, or if the value has a line break in it.
    // What is looked up passes through `quote`, if that is given.
    std::string reveal(std::string (*quote)(std::string_view) = nullptr) const;
};

}  // namespace ds
