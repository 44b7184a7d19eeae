#include "config/selector.hpp"

#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

class SelectorParser {
public:
    SelectorParser(std::string_view text, const Location& where) : rest_(text), where_(where) {}

    std::vector<std::vector<ElementTest>> parse() {
        std::vector<std::vector<ElementTest>> all(1);
        for (size_t count = 1; count <= most_element_tests; ++count) {
            all.back().push_back(element());
            rest_ = trim(rest_);
            if (rest_.empty()) {
                return all;
            }
            if (take(",")) {
                all.emplace_back();
            }
        }
        where_.reject("the selectors of one line may name at most {} elements", most_element_tests);
    }

private:
    bool take(std::string_view start) {
        const bool found = rest_.starts_with(start);
        rest_.remove_prefix(found ? start.size() : 0);
        return found;
    }

    [[noreturn]] void refuse() const {
        where_.reject(
            "the selector {}; ds knows tag, .class, #id and [attribute=value], with a "
            "space before a descendant and a comma before another selector",
            rest_.empty() ? "ends too soon"
                          : fmt::format("cannot be read at \"{}\"", utf8_prefix(rest_, 20)));
    }

    // A backslash makes the next character part of the name, as in .md\:wide.
    std::string name() {
        std::string word;
        while (!rest_.empty() && (is_alnum(rest_[0]) || !is_ascii(rest_[0]) || rest_[0] == '-' ||
                                  rest_[0] == '_' || (rest_.size() > 1 && take("\\")))) {
            word += rest_[0];
            rest_.remove_prefix(1);
        }
        if (word.empty()) {
            refuse();
        }
        return word;
    }

    ElementTest element() {
        rest_ = trim(rest_);
        ElementTest test;
        if (!take("*") && rest_.find_first_of(".#[") != 0) {
            test.tag = lowered(name());
        }
        while (!rest_.empty() && !is_space(rest_[0]) && rest_[0] != ',') {
            if (take(".")) {
                test.attributes.push_back({"class", AttributeTest::Kind::has_word, name()});
            } else if (take("#")) {
                test.attributes.push_back({"id", AttributeTest::Kind::equals, name()});
            } else if (take("[")) {
                test.attributes.push_back(attribute());
            } else {
                refuse();
            }
        }
        return test;
    }

    AttributeTest attribute() {
        using enum AttributeTest::Kind;
        rest_ = trim(rest_);
        AttributeTest test{lowered(name())};
        rest_ = trim(rest_);
        for (const auto& [sign, kind] :
             {std::pair("=", equals), std::pair("~=", has_word), std::pair("^=", starts),
              std::pair("$=", ends), std::pair("*=", contains)}) {
            if (test.kind == exists && take(sign)) {
                test.kind = kind;
                test.text = value();
            }
        }
        rest_ = trim(rest_);
        if (!take("]")) {
            refuse();
        }
        return test;
    }

    std::string value() {
        rest_ = trim(rest_);
        if (!rest_.starts_with('"') && !rest_.starts_with('\'')) {
            return name();
        }
        const auto [inside, after] = cut(rest_.substr(1), rest_[0]);
        rest_ = after;
        return std::string(inside);
    }

    std::string_view rest_;
    const Location& where_;
};

}  // namespace

bool AttributeTest::passes(std::string_view value) const {
    switch (kind) {
    case Kind::equals:
        return value == text;
    case Kind::has_word:
        return contains(value, text) && std::ranges::count(split(value, " \t\n\f\r"), text) > 0;
    case Kind::starts:
        return value.starts_with(text);
    case Kind::ends:
        return value.ends_with(text);
    case Kind::contains:
        return contains(value, text);
    default:
        return true;
    }
}

Selectors parse_selectors(std::string_view text, const Location& where) {
    if (trim(text).empty()) {
        return {};
    }
    return {std::string(text), SelectorParser(text, where).parse()};
}

}  // namespace ds
