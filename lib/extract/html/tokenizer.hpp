// Splits HTML into tokens as the WHATWG HTML Standard specifies. The tokenizer takes linear time on
// any input and builds no tree.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ds::html {

enum class TokenKind { text, start_tag, end_tag, comment, doctype, end };

// In the standard, the tree builder switches the tokenizer to these states. Here the caller does.
enum class State { data, rcdata, rawtext, script, plaintext, cdata };

// The name and the value are decoded only on request, because most attributes are never read.
struct Attribute {
    std::string_view raw_name;
    std::string_view raw_value;

    std::string name() const;
    std::string value() const;
};

// Returns the text with line ends changed to LF and NUL to U+FFFD, as the standard requires for
// comments and names.
std::string cleaned(std::string_view raw);

class Tokenizer {
public:
    // `input` must be UTF-8, or another charset in which the markup is ASCII.
    explicit Tokenizer(std::string_view input) : input_(input) {}

    // Reads the next token. The accessors' results are valid until the next call. One run of text
    // may come as several tokens.
    TokenKind next();

    // Returns the text, a tag's name in lower case, a comment's raw content, or what follows
    // "<!DOCTYPE", depending on the kind of token.
    std::string_view data() const { return data_; }
    bool self_closing() const { return self_closing_; }

    // Returns all attributes, even those with a repeated name. HTML uses only the first of a name.
    std::span<const Attribute> attributes() const { return attributes_; }

    // `name` is in lower case.
    const Attribute* find(std::string_view name) const;
    std::optional<std::string> attribute(std::string_view name) const;

    // Switches to `state` until the end tag of `element`, whose name must be in lower case.
    void enter(State state, std::string_view element = {});

    // Sets whether "<![CDATA[" opens a CDATA section, as it does inside SVG and MathML.
    void allow_cdata(bool allowed) { cdata_allowed_ = allowed; }

private:
    std::optional<TokenKind> next_in_data();
    std::optional<TokenKind> next_in_element();
    TokenKind text_up_to(size_t end);
    TokenKind replaced_character();

    std::optional<TokenKind> markup();
    std::optional<TokenKind> declaration();
    TokenKind up_to_bracket(size_t start, TokenKind kind);
    TokenKind comment(size_t start);
    TokenKind tag(size_t start, TokenKind kind);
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
    std::string scratch_;
    std::vector<Attribute> attributes_;
    bool self_closing_ = false;
};

}  // namespace ds::html
