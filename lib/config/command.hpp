// The command of a Mime line. What stands for $1, $2, ${URL} and ${Content-Type} is never syntax:
// it becomes part of one argument, or reaches the operator's own script through the environment.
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
    // Relative paths of programs start at `folder`. Throws if a quote is not closed.
    Command(std::string text, Path folder, const Location& where);

    const std::string& text() const { return text_; }
    const Path& folder() const { return folder_; }
    std::span<const std::string> programs() const { return programs_; }
    bool names_input() const;
    bool names_output() const;

    // The first is the program's name, not yet its path.
    std::vector<std::string> words(const CommandValues& values) const;

    // Those of its programs that cannot be found. In a script they may be the shell's own words.
    std::vector<std::string> missing_programs() const;

private:
    std::string text_;
    Path folder_;
    std::vector<std::string> words_;
    std::vector<std::string> programs_;
    std::optional<size_t> script_;  // which of the words a shell reads
};

// By PATH, or from `folder` if the name has a slash.
std::optional<Path> find_program(std::string_view name, const Path& folder = {});

}  // namespace ds
