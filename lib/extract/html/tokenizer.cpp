#include "extract/html/tokenizer.hpp"

#include "base/utf8.hpp"
#include "extract/html/reference.hpp"

namespace ds::html {
namespace {

constexpr size_t npos = std::string_view::npos;

constexpr bool ends_name(char c) {
    return is_space(c) || c == '/' || c == '>';
}

// Appends the replacement for the CR, CRLF or NUL at `at`, and returns the position after it.
size_t append_cleaned(std::string& out, std::string_view raw, size_t at) {
    out += raw[at] == '\r' ? "\n" : replacement_utf8;
    return at + (raw.substr(at).starts_with("\r\n") ? 2 : 1);
}

template <char... special>
std::string with_replacements(std::string_view raw) {
    std::string out;
    for (size_t at = 0; at < raw.size();) {
        const size_t next = find_any<special...>(raw, at);
        out += raw.substr(at, next - at);
        if (next == raw.size()) {
            break;
        }
        at = raw[next] == '&' ? append_reference(out, raw, next, Context::attribute)
                              : append_cleaned(out, raw, next);
    }
    return out;
}

}  // namespace

std::string cleaned(std::string_view raw) {
    return with_replacements<'\r', '\0'>(raw);
}

std::string Attribute::name() const {
    return lowered(cleaned(raw_name));
}

std::string Attribute::value() const {
    if (find_any<'&', '\r', '\0'>(raw_value, 0) == raw_value.size()) {
        return std::string(raw_value);
    }
    return with_replacements<'&', '\r', '\0'>(raw_value);
}

std::optional<std::string> Tokenizer::attribute(std::string_view name) const {
    const Attribute* found = find(name);
    return found == nullptr ? std::nullopt : std::optional(found->value());
}

void Tokenizer::enter(State state, std::string_view element) {
    state_ = state;
    element_ = element;
    element_end_ = state == State::data ? at_ : find_element_end();
}

TokenKind Tokenizer::next_of_any_kind() {
    while (at_ < input_.size()) {
        if (const auto kind = state_ == State::data ? next_in_data() : next_in_element()) {
            return *kind;
        }
    }
    return TokenKind::end;
}

std::optional<TokenKind> Tokenizer::next_in_data() {
    const char first = input_[at_];
    if (first == '<') {
        return markup();
    }
    if (first == '&' || first == '\r') {
        return replaced_character();
    }
    return text_up_to(find_any<'<', '&', '\r'>(input_, at_));
}

std::optional<TokenKind> Tokenizer::next_in_element() {
    if (at_ >= element_end_) {
        at_ += state_ == State::cdata ? std::string_view("]]>").size() : 0;
        state_ = State::data;
        return std::nullopt;
    }

    const std::string_view inside = input_.substr(0, element_end_);
    size_t end = 0;
    if (state_ == State::rcdata) {
        end = find_any<'\r', '\0', '&'>(inside, at_);
    } else if (state_ == State::cdata) {
        end = find_any<'\r'>(inside, at_);
    } else {
        end = find_any<'\r', '\0'>(inside, at_);
    }
    return end == at_ ? replaced_character() : text_up_to(end);
}

TokenKind Tokenizer::replaced_character() {
    scratch_.clear();
    at_ = input_[at_] == '&' ? append_reference(scratch_, input_, at_, Context::text)
                             : append_cleaned(scratch_, input_, at_);
    data_ = scratch_;
    return TokenKind::text;
}

std::optional<TokenKind> Tokenizer::markup() {
    const std::string_view rest = input_.substr(at_ + 1);
    if (rest.empty() || rest == "/") {
        return text_up_to(input_.size());
    }
    if (is_alpha(rest[0])) {
        return tag(at_ + 1, TokenKind::start_tag);
    }
    if (rest[0] == '/') {
        if (is_alpha(rest[1])) {
            return tag(at_ + 2, TokenKind::end_tag);
        }
        if (rest[1] == '>') {
            at_ += 3;
            return std::nullopt;
        }
        return up_to_bracket(at_ + 2, TokenKind::comment);
    }
    if (rest[0] == '!') {
        return declaration();
    }
    return rest[0] == '?' ? up_to_bracket(at_ + 1, TokenKind::comment) : text_up_to(at_ + 1);
}

std::optional<TokenKind> Tokenizer::declaration() {
    constexpr std::string_view comment_start = "<!--";
    constexpr std::string_view doctype_start = "<!doctype";
    constexpr std::string_view cdata_start = "<![CDATA[";

    const std::string_view rest = input_.substr(at_);
    if (rest.starts_with(comment_start)) {
        return comment(at_ + comment_start.size());
    }
    if (starts_with_nocase(rest, doctype_start)) {
        const size_t start = at_ + doctype_start.size();
        up_to_bracket(start, TokenKind::doctype);
        data_ = input_.substr(start, at_ - start);
        return TokenKind::doctype;
    }
    if (cdata_allowed_ && rest.starts_with(cdata_start)) {
        at_ += cdata_start.size();
        enter(State::cdata);
        return std::nullopt;
    }
    return up_to_bracket(at_ + 2, TokenKind::comment);
}

TokenKind Tokenizer::up_to_bracket(size_t start, TokenKind kind) {
    const size_t end = find_any<'>'>(input_, start);
    data_ = input_.substr(start, end - start);
    at_ = std::min(end + 1, input_.size());
    return kind;
}

TokenKind Tokenizer::comment(size_t start) {
    const std::string_view rest = input_.substr(start);
    for (size_t end = rest.find('>'); end != npos; end = rest.find('>', end + 1)) {
        const std::string_view inside = rest.substr(0, end);
        if (inside.empty() || inside == "-") {
            data_ = {};
        } else if (inside.ends_with("--") || inside.ends_with("--!")) {
            data_ = inside.substr(0, inside.rfind("--"));
        } else {
            continue;
        }
        at_ = start + end + 1;
        return TokenKind::comment;
    }

    // If the input ends in the middle of "-->" or "--!>", that fragment is not part of the comment.
    data_ = rest;
    for (const std::string_view mark : {"--!", "--", "-"}) {
        if (rest.ends_with(mark)) {
            data_.remove_suffix(mark.size());
            break;
        }
    }
    at_ = input_.size();
    return TokenKind::comment;
}

TokenKind Tokenizer::rest_of_tag(size_t start, size_t at, TokenKind kind) {
    if (at < input_.size() && !ends_name(input_[at])) {
        bool plain = true;
        for (; at < input_.size() && !ends_name(input_[at]); ++at) {
            plain = plain && !is_upper(input_[at]) && input_[at] != '\0';
        }
        data_ = {input_.data() + start, at - start};
        if (!plain) {
            scratch_ = lowered(cleaned(data_));
            data_ = scratch_;
        }
        key_ = name_key(data_);
    }
    while (at < input_.size()) {
        const char c = input_[at];
        if (c == '>') {
            at_ = at + 1;
            return kind;
        }
        self_closing_ = c == '/';
        at = c == '/' || is_space(c) ? at + 1 : read_attribute(at);
    }
    at_ = input_.size();
    return TokenKind::end;
}

[[gnu::always_inline]] inline size_t Tokenizer::read_attribute(size_t at) {
    const size_t size = input_.size();
    const size_t name = at;
    do {
        at = find_below_or_any<' ' + 1, '=', '>', '/'>(input_, at + 1);
    } while (at < size && input_[at] != '=' && !ends_name(input_[at]));
    Attribute& attribute = attributes_.emplace_back();
    attribute.raw_name = {input_.data() + name, at - name};

    if (at + 1 < size && input_[at] == '=' && input_[at + 1] == '"') {
        const size_t end = find_any<'"'>(input_, at + 2);
        attribute.raw_value = {input_.data() + at + 2, end - at - 2};
        return end + 1;
    }

    at = skip_spaces(at);
    if (at == size || input_[at] != '=') {
        return at;
    }
    at = skip_spaces(at + 1);
    if (at == size) {
        return at;
    }

    const char quote = input_[at];
    if (quote == '"' || quote == '\'') {
        const size_t end =
            quote == '"' ? find_any<'"'>(input_, at + 1) : find_any<'\''>(input_, at + 1);
        attribute.raw_value = {input_.data() + at + 1, end - at - 1};
        return end + 1;
    }
    const size_t end = find_any<' ', '>', '\n', '\t', '\r', '\f'>(input_, at);
    attribute.raw_value = {input_.data() + at, end - at};
    return end;
}

size_t Tokenizer::skip_spaces(size_t at) const {
    while (at < input_.size() && is_space(input_[at])) {
        ++at;
    }
    return at;
}

bool Tokenizer::is_name_at(size_t at, std::string_view name) const {
    return at + name.size() < input_.size() && starts_with_nocase(input_.substr(at), name) &&
           ends_name(input_[at + name.size()]);
}

bool Tokenizer::is_end_tag(size_t at) const {
    return !element_.empty() && input_.substr(at).starts_with("</") && is_name_at(at + 2, element_);
}

size_t Tokenizer::find_element_end() const {
    if (state_ == State::script) {
        return find_script_end();
    }
    if (state_ == State::cdata) {
        return std::min(input_.find("]]>", at_), input_.size());
    }
    size_t at = state_ == State::plaintext ? input_.size() : find_any<'<'>(input_, at_);
    while (at < input_.size() && !is_end_tag(at)) {
        at = find_any<'<'>(input_, at + 1);
    }
    return at;
}

// Inside "<!-- -->", a nested <script> tag turns the next </script> into ordinary text.
size_t Tokenizer::find_script_end() const {
    enum class Escape { none, single, twice };
    Escape escape = Escape::none;

    for (size_t at = at_;; ++at) {
        at = escape == Escape::none ? find_any<'<'>(input_, at) : find_any<'<', '>'>(input_, at);
        if (at == input_.size() || (escape != Escape::twice && is_end_tag(at))) {
            return at;
        }
        const std::string_view rest = input_.substr(at);
        if (rest.front() == '>') {
            escape = input_.substr(0, at).ends_with("--") ? Escape::none : escape;
        } else if (escape == Escape::none) {
            escape = rest.starts_with("<!--") ? Escape::single : escape;
        } else if (escape == Escape::single) {
            escape = is_name_at(at + 1, "script") ? Escape::twice : escape;
        } else if (rest.starts_with("</") && is_name_at(at + 2, "script")) {
            escape = Escape::single;
        }
    }
}

}  // namespace ds::html
