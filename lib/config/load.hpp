// Makes a Config from a file and from the lines given with -o.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/store.hpp"
#include "config/config.hpp"

namespace ds {

using ReadFile = std::function<std::string(const Path&)>;

// Thrown if the configuration has Domain blocks, but none for the requested domain.
class UnknownDomain : public Error {
public:
    using Error::Error;
};

// Reads `file`, which may be an empty path, and then `lines`. The lines override the file: their
// rules come before the file's rules, and their settings also apply to the file's sources. Only the
// Domain block named `domain` takes effect. Throws at the first mistake, naming the file and line.
Config load_config(const Path& file, std::span<const std::string> lines, const ReadFile& read,
                   const std::string& domain = Store().domain);

}  // namespace ds
