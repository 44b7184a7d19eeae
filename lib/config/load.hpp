// Makes a Config from a file and from the lines given with -o.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/store.hpp"
#include "config/config.hpp"

namespace ds {

using ReadFile = std::function<std::string(const Path&)>;

// The configuration has Domain blocks, but none of that name.
class UnknownDomain : public Error {
public:
    using Error::Error;
};

// `file` may be empty. The lines override it: their rules come before its rules, and their
// settings also apply to its sources. Of its Domain blocks only that of `domain` counts. Throws at
// the first mistake, naming file and line.
Config load_config(const Path& file, std::span<const std::string> lines, const ReadFile& read,
                   const std::string& domain = Store().domain);

}  // namespace ds
