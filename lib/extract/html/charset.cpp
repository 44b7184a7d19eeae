#include "extract/html/html.hpp"
#include "extract/html/tokenizer.hpp"
#include "extract/text/xml.hpp"

namespace ds {
namespace {

// The standard asks for the first 1,024 bytes, but browsers honour a later declaration too.
constexpr size_t searched_bytes = size_t{64} << 10;

// Returns the charset that a value such as "text/html; charset=koi8-r" names.
std::optional<Charset> charset_in_content(std::string_view content) {
    constexpr std::string_view key = "charset";
    for (size_t at = find_nocase(content, key); at != std::string_view::npos;
         at = find_nocase(content, key, at + key.size())) {
        std::string_view rest = trim(content.substr(at + key.size()));
        if (!rest.starts_with('=')) {
            continue;
        }
        rest = trim(rest.substr(1));
        if (rest.starts_with('"') || rest.starts_with('\'')) {
            const size_t end = rest.find(rest.front(), 1);
            return end == std::string_view::npos ? std::nullopt
                                                 : find_charset(rest.substr(1, end - 1));
        }
        return find_charset(rest.substr(0, rest.find_first_of(" \t\n\f;")));
    }
    return std::nullopt;
}

std::optional<Charset> charset_of_meta(const html::Tokenizer& tag) {
    if (const auto label = tag.attribute("charset")) {
        return find_charset(*label);
    }
    if (equals_nocase(tag.attribute("http-equiv").value_or(""), "content-type")) {
        return charset_in_content(tag.attribute("content").value_or(""));
    }
    return std::nullopt;
}

}  // namespace

std::optional<Charset> declared_html_charset(std::string_view bytes) {
    html::Tokenizer tokens(bytes.substr(0, searched_bytes));
    for (auto kind = tokens.next(); kind != html::TokenKind::end; kind = tokens.next()) {
        if (kind != html::TokenKind::start_tag || tokens.data() != "meta") {
            continue;
        }
        if (const auto charset = charset_of_meta(tokens)) {
            return as_self_declared(*charset);
        }
    }
    return declared_xml_charset(bytes);
}

}  // namespace ds
