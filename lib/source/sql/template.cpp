#include "source/sql/template.hpp"

#include "base/strings.hpp"

namespace ds {
namespace {

constexpr size_t most_digits = 3;
// This byte marks an unescaped "$" before a digit. It never occurs in a configuration.
constexpr char variable = '\0';

std::string unescaped(std::string_view text) {
    std::string plain;
    for (size_t at = 0; at < text.size(); ++at) {
        const bool has_next = at + 1 < text.size();
        if (text[at] == '\\' && has_next) {
            plain += text[++at];
        } else {
            const bool numbered =
                text[at] == '$' && has_next && is_digit(text[at + 1]) && text[at + 1] != '0';
            plain += numbered ? variable : text[at];
        }
    }
    return plain;
}

class Compiler {
public:
    Compiler(std::string_view text, Dialect dialect) : rest_(text), dialect_(dialect) {}

    SqlQuery compile() {
        while (!rest_.empty()) {
            const char next = rest_.front();
            if (rest_.starts_with("--") || rest_.starts_with("/*")) {
                skip_comment();
            } else if (next == '\'' || next == '"' || next == '`') {
                query_.text += quoted(next);
            } else if (next == variable) {
                query_.text += placeholder(true);
            } else {
                query_.text += take(1);
            }
        }
        return std::move(query_);
    }

private:
    std::string_view take(size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void skip_comment() {
        const size_t end = rest_.starts_with("--") ? std::string_view::npos : rest_.find("*/", 2);
        std::string comment(take(end == std::string_view::npos ? end : end + 2));
        std::ranges::replace(comment, variable, '$');
        query_.text += comment;
    }

    std::string placeholder(bool bare) {
        take(1);
        const std::string_view digits =
            take(std::min(rest_.find_first_not_of("0123456789"), most_digits));
        query_.parameters.push_back({to_number<size_t>(digits).value_or(1), bare});
        return dialect_ == Dialect::postgres ? fmt::format("${}", query_.parameters.size()) : "?";
    }

    // A literal with variables in it becomes a concatenation.
    std::string quoted(char quote) {
        std::vector<std::string> pieces;
        std::string literal;
        size_t variables = 0;
        const auto end_literal = [&] {
            if (!literal.empty()) {
                pieces.push_back(quote + std::exchange(literal, {}) + quote);
            }
        };
        for (take(1); !rest_.empty();) {
            const bool doubled = rest_.size() > 1 && rest_[0] == quote && rest_[1] == quote;
            if (doubled || (rest_[0] == '\\' && dialect_ == Dialect::mysql &&
                            !rest_.substr(1).starts_with(variable))) {
                literal += take(2);
            } else if (rest_[0] == quote) {
                break;
            } else if (rest_[0] == variable) {
                end_literal();
                pieces.push_back(placeholder(false));
                ++variables;
            } else {
                literal += take(1);
            }
        }
        if (variables == 0) {
            return quote + literal + std::string(take(1));
        }
        if (take(1).empty() || quote == '`' || (quote == '"' && dialect_ == Dialect::postgres)) {
            fail(
                "a variable such as $1 can stand only for a value; write it without quotes, "
                "or between a pair of single quotes");
        }
        end_literal();
        if (pieces.size() == 1) {
            return pieces.front();
        }
        return dialect_ == Dialect::mysql ? "CONCAT(" + join(pieces, ", ") + ")"
                                          : "(" + join(pieces, " || ") + ")";
    }

    std::string_view rest_;
    Dialect dialect_;
    SqlQuery query_;
};

}  // namespace

size_t SqlQuery::highest_segment() const {
    return parameters.empty() ? 0
                              : std::ranges::max(parameters, {}, &SqlParameter::segment).segment;
}

SqlQuery compile_template(std::string_view text, Dialect dialect) {
    return Compiler(unescaped(text), dialect).compile();
}

}  // namespace ds
