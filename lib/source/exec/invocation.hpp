// Which program an exec: or cgi: URL stands for, whether it may run, and what it is given.
#pragma once

#include <variant>

#include "process/programs.hpp"
#include "response/clearance.hpp"
#include "response/response.hpp"

namespace ds {

// A program or a folder of programs that the operator named.
struct Grant {
    std::string path;          // a folder's ends with a slash
    bool with_option = false;  // the operator wrote an argument that starts with a minus sign
};

// From start URLs, the literal starts of sources, and the targets of aliases.
std::vector<Grant> grants_of(const Config& config);
// From a path on the command line.
Grant grant_for(const Path& path);

// The program, or else the answer that stands for its refusal.
std::variant<Program, Response> invocation_for(const Record& record, const Route& route,
                                               std::span<const Grant> grants,
                                               const SourceSettings& settings);

}  // namespace ds
