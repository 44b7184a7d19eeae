// The tokenizer of the WHATWG HTML Standard. It takes linear time on any input and builds no tree.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ds::html {

enum class TokenKind { text, start_tag, end_tag, comment, doctype, end };

// The states that the tree builder, and so here the caller, puts the tokenizer in.
enum class State { data, rcdata, rawtext, script, plaintext, cdata };

// Both parts are as the page has them, because most attributes are never looked at.
struct Attribute {
    std::string_view raw_name;
    std::string_view raw_value;

    std::string name() const;
    std::string value() const;
};

// With line ends as LF and NUL as U+FFFD, which is how comments and names are read.
std::string cleaned(std::string_view raw);

class Tokenizer {
public:
    // `input` is UTF-8, or at least ASCII where its markup is.
    explicit Tokenizer(std::string_view input) : input_(input) {}

    // What the accessors return is valid until the next call. Text may come in several pieces.
    TokenKind next();

    // Text; a tag's name in lower case; a comment's raw inside; or what follows <!DOCTYPE.
    std::string_view data() const { return data_; }
    bool self_closing() const { return self_closing_; }

    // Includes repeated names, of which only the first counts.
    std::span<const Attribute> attributes() const { return attributes_; }

    // `name` is in lower case.
    const Attribute* find(std::string_view name) const;
    std::optional<std::string> attribute(std::string_view name) const;

    // `element` is the lower-case name whose end tag leads back to State::data.
    void enter(State state, std::string_view element = {});

    // Whether <![CDATA[ opens a section, as it does within SVG and MathML.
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
