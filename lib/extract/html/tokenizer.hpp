// Splits HTML into tokens as the WHATWG HTML Standard specifies. The tokenizer takes linear time on
// any input and builds no tree.
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/scan.hpp"
#include "base/strings.hpp"

namespace ds::html {

enum class TokenKind { text, start_tag, end_tag, comment, doctype, end };

// In the standard, the tree builder switches the tokenizer to these states. Here the caller does.
enum class State { data, rcdata, rawtext, script, plaintext, cdata };

// The name and the value are decoded only on request, because most attributes are never read.
struct Attribute {
    std::string_view raw_name;
    std::string_view raw_value;

    // `lower` is in lower case.
    [[gnu::always_inline]] bool is_named(std::string_view lower) const {
        return raw_name.size() == lower.size() &&
               (std::memcmp(raw_name.data(), lower.data(), lower.size()) == 0 ||
                (to_lower(raw_name[0]) == lower[0] && equals_nocase(raw_name, lower)));
    }

    std::string name() const;
    std::string value() const;
};

// Returns the text with line ends changed to LF and NUL to U+FFFD, as the standard requires for
// comments and names.
std::string cleaned(std::string_view raw);

// Returns a number that differs for all names of up to eight bytes, and nearly all longer ones.
constexpr uint64_t name_key(std::string_view name) {
    uint64_t key = 0;
    for (const char c : name) {
        key = std::rotl(key, 8) + static_cast<unsigned char>(c);
    }
    return key;
}

class Tokenizer {
public:
    // `input` must be UTF-8, or another charset in which the markup is ASCII.
    explicit Tokenizer(std::string_view input) : input_(input) {}

    // Reads the next token. The accessors' results are valid until the next call. One run of text
    // may come as several tokens.
    [[gnu::always_inline]] TokenKind next() {
        // Nearly all tokens are plain text and tags.
        if (state_ == State::data && at_ + 2 < input_.size()) {
            const char* here = input_.data() + at_;
            if (here[0] != '<' && here[0] != '&' && here[0] != '\r') {
                return text_up_to(here[1] == '<' ? at_ + 1 : find_any<'<', '&', '\r'>(input_, at_));
            }
            if (here[0] == '<' && is_alpha(here[1])) {
                return tag(at_ + 1, TokenKind::start_tag);
            }
            if (here[0] == '<' && here[1] == '/' && is_alpha(here[2])) {
                return tag(at_ + 2, TokenKind::end_tag);
            }
        }
        return next_of_any_kind();
    }

    // Returns the text, a tag's name in lower case, a comment's raw content, or what follows
    // "<!DOCTYPE", depending on the kind of token.
    std::string_view data() const { return data_; }
    // Returns name_key() of a tag's name.
    uint64_t key() const { return key_; }
    bool self_closing() const { return self_closing_; }

    // Returns all attributes, even those with a repeated name. HTML uses only the first of a name.
    std::span<const Attribute> attributes() const { return attributes_; }

    // `name` is in lower case.
    [[gnu::always_inline]] const Attribute* find(std::string_view name) const {
        for (const Attribute& attribute : attributes_) {
            if (attribute.is_named(name)) {
                return &attribute;
            }
        }
        return nullptr;
    }
    std::optional<std::string> attribute(std::string_view name) const;

    // Switches to `state` until the end tag of `element`, whose name must be in lower case.
    void enter(State state, std::string_view element = {});

    // Sets whether "<![CDATA[" opens a CDATA section, as it does inside SVG and MathML.
    void allow_cdata(bool allowed) { cdata_allowed_ = allowed; }

private:
    TokenKind next_of_any_kind();
    std::optional<TokenKind> next_in_data();
    std::optional<TokenKind> next_in_element();
    TokenKind text_up_to(size_t end) {
        data_ = {input_.data() + at_, end - at_};
        at_ = end;
        return TokenKind::text;
    }
    TokenKind replaced_character();

    std::optional<TokenKind> markup();
    std::optional<TokenKind> declaration();
    TokenKind up_to_bracket(size_t start, TokenKind kind);
    TokenKind comment(size_t start);
    TokenKind tag(size_t start, TokenKind kind);
    TokenKind rest_of_tag(size_t start, size_t at, TokenKind kind);
    size_t read_attribute(size_t at);
    size_t skip_spaces(size_t at) const;

    bool is_end_tag(size_t at) const;
    bool is_name_at(size_t at, std::string_view name) const;
    size_t find_element_end() const;
    size_t find_script_end() const;

    std::string_view input_;
    size_t at_ = 0;
    State state_ = State::data;
    std::string element_;
    size_t element_end_ = 0;  // where the text of a state other than data ends
    bool cdata_allowed_ = false;

    std::string_view data_;
    uint64_t key_ = 0;
    std::string scratch_;
    std::vector<Attribute> attributes_;
    bool self_closing_ = false;
};

// This function handles a name of small letters with nothing after it, which is half of all tags.
[[gnu::always_inline]] inline TokenKind Tokenizer::tag(size_t start, TokenKind kind) {
    size_t at = start;
    uint64_t key = 0;
    for (; at < input_.size() && input_[at] >= 'a'; ++at) {
        key = std::rotl(key, 8) + static_cast<unsigned char>(input_[at]);
    }
    key_ = key;
    data_ = {input_.data() + start, at - start};
    attributes_.clear();
    self_closing_ = false;
    if (at < input_.size() && input_[at] == '>') {
        at_ = at + 1;
        return kind;
    }
    return rest_of_tag(start, at, kind);
}

}  // namespace ds::html
