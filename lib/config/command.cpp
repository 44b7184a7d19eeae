#include "config/command.hpp"

#include <unistd.h>

#include <array>

#include "base/strings.hpp"

namespace ds {
namespace {

struct Variable {
    std::string_view spelling;
    std::string_view name;  // of the environment variable
    std::string CommandValues::*value;
};

constexpr auto variables = std::to_array<Variable>({
    {"$1", "DS_INPUT", &CommandValues::input},
    {"$2", "DS_OUTPUT", &CommandValues::output},
    {"${URL}", "DS_URL", &CommandValues::url},
    {"${Content-Type}", "DS_TYPE", &CommandValues::type},
});

const Variable* variable_at(std::string_view text) {
    const auto* found = std::ranges::find_if(variables, [&](const Variable& variable) {
        return starts_with_nocase(text, variable.spelling);
    });
    return found == variables.end() ? nullptr : found;
}

// Tracks the state of shell quoting, one character at a time.
class Quoting {
public:
    char quote() const { return quote_; }
    bool is_plain() const { return quote_ == 0 && !escaped_; }

    // Consumes a character. Returns false if the character is quoting syntax rather than content.
    bool take(char c) {
        if (std::exchange(escaped_, false)) {
            return true;
        }
        if (c == '\\' && quote_ != '\'') {
            escaped_ = true;
        } else if (c == quote_ || (quote_ == 0 && (c == '\'' || c == '"'))) {
            quote_ = quote_ == 0 ? c : '\0';
        } else {
            return true;
        }
        return false;
    }

private:
    char quote_ = 0;
    bool escaped_ = false;
};

struct Lexed {
    std::vector<std::string> words;
    std::vector<std::string> programs;
    bool needs_shell = false;
};

Lexed lex_command(std::string_view text, const Location& where) {
    Lexed lexed;
    std::optional<std::string> word;
    bool starts_command = true;
    const auto end_word = [&] {
        if (word && starts_command && contains(*word, "=")) {
            lexed.needs_shell = true;
        } else if (word && std::exchange(starts_command, false)) {
            lexed.programs.push_back(*word);
        }
        if (word) {
            lexed.words.push_back(*std::exchange(word, std::nullopt));
        }
    };

    Quoting quoting;
    for (size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        const bool is_operator = quoting.is_plain() && contains("|&;<>()`", {&c, 1});
        lexed.needs_shell |= is_operator || (c == '$' && quoting.quote() != '\'' &&
                                             variable_at(text.substr(at)) == nullptr);
        if (is_operator || (quoting.is_plain() && is_space(c))) {
            end_word();
            starts_command |= contains("|;(", {&c, 1}) || text.substr(at).starts_with("&&");
        } else {
            word = word.value_or("") + (quoting.take(c) ? std::string(1, c) : "");
        }
    }
    end_word();
    if (quoting.quote() != 0) {
        where.reject("the quote {} in the command is never closed", quoting.quote());
    }
    if (lexed.programs.empty()) {
        where.reject("the command is empty");
    }
    return lexed;
}

// Replaces each variable in a shell script with a quoted reference to its environment variable. If
// the script has arguments of its own, $1 and $2 refer to those arguments and are left alone.
std::string with_quoted_variables(std::string_view script, bool has_arguments) {
    std::string out;
    Quoting quoting;
    while (!script.empty()) {
        const Variable* variable = variable_at(script);
        if (variable == nullptr || (has_arguments && is_digit(script[1]))) {
            quoting.take(script.front());
            out += script.front();
            script.remove_prefix(1);
            continue;
        }
        const std::string quote(quoting.quote() == 0 ? 0 : 1, quoting.quote());
        out += fmt::format("{0}\"${1}\"{0}", quote, variable->name);
        script.remove_prefix(variable->spelling.size());
    }
    return out;
}

std::string with_values(std::string_view word, const CommandValues& values) {
    std::string out;
    while (!word.empty()) {
        const Variable* variable = variable_at(word);
        out += variable != nullptr ? std::string_view(values.*variable->value) : word.substr(0, 1);
        word.remove_prefix(variable != nullptr ? variable->spelling.size() : 1);
    }
    return out;
}

// Returns the index of the word after a shell's -c option, or nothing. The shell need not be the
// first word, because env or timeout may come before it.
std::optional<size_t> find_script(std::span<const std::string> words) {
    bool after_shell = false;
    for (size_t i = 0; i + 1 < words.size(); ++i) {
        if (after_shell && words[i].starts_with('-') && words[i].ends_with('c')) {
            return i + 1;
        }
        after_shell |=
            is_one_of(Path(words[i]).filename().native(), {"sh", "bash", "dash", "ksh", "zsh"});
    }
    return std::nullopt;
}

}  // namespace

Environment CommandValues::environment() const {
    Environment environment;
    for (const Variable& variable : variables) {
        environment.emplace(variable.name, this->*variable.value);
    }
    return environment;
}

Command::Command(std::string text, Path folder, const Location& where)
    : text_(std::move(text)), folder_(std::move(folder)) {
    Lexed lexed = lex_command(text_, where);
    if (lexed.needs_shell && find_script(lexed.words) &&
        find_nocase(text_, "${") != std::string::npos) {
        where.reject(
            "a shell within a shell would run the text of ${{URL}} as shell code; write $DS_URL "
            "instead");
    }
    programs_ = std::move(lexed.programs);
    words_ = lexed.needs_shell
                 ? std::vector<std::string>{"/bin/bash", "-o", "pipefail", "-c", text_}
                 : std::move(lexed.words);
    script_ = find_script(words_);
    if (script_) {
        words_[*script_] = with_quoted_variables(words_[*script_], *script_ + 1 < words_.size());
    }
}

bool Command::names_input() const {
    return contains(text_, "$1");
}

bool Command::names_output() const {
    return contains(text_, "$2");
}

std::vector<std::string> Command::words(const CommandValues& values) const {
    std::vector<std::string> words = words_;
    for (size_t i = 1; i < words.size(); ++i) {
        words[i] = i == script_ ? words[i] : with_values(words[i], values);
    }
    return words;
}

std::vector<std::string> Command::missing_programs() const {
    std::vector<std::string> missing = programs_;
    std::erase_if(missing,
                  [&](const std::string& name) { return find_program(name, folder_).has_value(); });
    return missing;
}

std::optional<Path> find_program(std::string_view name, const Path& folder) {
    const char* path = std::getenv("PATH");
    const std::vector<std::string_view> folders =
        contains(name, "/") ? std::vector<std::string_view>{folder.native()}
                            : split(path != nullptr ? path : "/usr/bin:/bin", ":");
    for (const std::string_view candidate : folders) {
        const Path program = std::filesystem::absolute(Path(candidate) / name);
        if (std::error_code ignored; access(program.c_str(), X_OK) == 0 &&
                                     std::filesystem::is_regular_file(program, ignored)) {
            return program;
        }
    }
    return std::nullopt;
}

}  // namespace ds
