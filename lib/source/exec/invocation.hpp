// Decides which program an exec: or cgi: URL stands for, whether it may run, and what it is given.
#pragma once

#include <variant>

#include "process/programs.hpp"
#include "response/clearance.hpp"
#include "response/response.hpp"

namespace ds {

// A program or a folder of programs that the operator named.
struct Grant {
    std::string path;          // ends with a slash for a folder
    bool with_option = false;  // the operator wrote an argument that starts with a minus sign
};

// Returns the grants in start URLs, in the literal starts of sources, and in the targets of
// aliases.
std::vector<Grant> grants_of(const Config& config);
// Returns the grant for a path on the command line.
Grant grant_for(const Path& path);

// Returns the program to run, or a response that says why it may not run.
std::variant<Program, Response> invocation_for(const Record& record, const Route& route,
                                               std::span<const Grant> grants,
                                               const SourceSettings& settings);

}  // namespace ds
