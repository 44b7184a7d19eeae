// Parses the command of a Mime line. The values of $1, $2, ${URL} and ${Content-Type} are never
// read as shell syntax. Each value becomes part of one argument, or reaches the operator's script
// through the environment.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "config/lexer.hpp"
#include "process/process.hpp"

namespace ds {

struct CommandValues {
    std::string input;
    std::string output;
    std::string url;
    std::string type;

    Environment environment() const;
};

class Command {
public:
    // Relative paths of programs are resolved against `folder`. Throws if a quote is not closed.
    Command(std::string text, Path folder, const Location& where);

    const std::string& text() const { return text_; }
    const Path& folder() const { return folder_; }
    std::span<const std::string> programs() const { return programs_; }
    bool names_input() const;
    bool names_output() const;

    // Returns the command's words with the values filled in. The first word is the program's name,
    // which has not been looked up in PATH yet.
    std::vector<std::string> words(const CommandValues& values) const;

    // Returns the command's programs that cannot be found. In a script, these names may be shell
    // built-ins or keywords.
    std::vector<std::string> missing_programs() const;

private:
    std::string text_;
    Path folder_;
    std::vector<std::string> words_;
    std::vector<std::string> programs_;
    std::optional<size_t> script_;  // the index in words_ of the shell script, if any
};

// Looks for the program in PATH, or relative to `folder` if the name contains a slash. Returns
// nothing if there is no such executable file.
std::optional<Path> find_program(std::string_view name, const Path& folder = {});

}  // namespace ds
