// Holds an argument that may refer to ${env:NAME} or ${file:PATH}. Only the tool that needs the
// value looks up the references, so a user who only searches needs no permission to read the
// crawler's passwords.
#pragma once

#include <string>

#include "base/file.hpp"
#include "config/lexer.hpp"

namespace ds {

struct Secret {
    std::string text;
    Path folder;  // the configuration's folder, against which relative paths are resolved
    Location where;

    // Returns the text with each reference replaced by its value, which first passes through
    // `quote` if that is given. Throws if a variable or file is missing, or if the result contains
    // a line break.
    std::string reveal(std::string (*quote)(std::string_view) = nullptr) const;
};

}  // namespace ds
