#include "extract/html/doctype.hpp"

#include "base/strings.hpp"
#include "extract/html/tokenizer.hpp"

namespace ds::html {
namespace {

constexpr std::string_view spaces = " \t\n\f\r";

void skip_spaces(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(spaces), rest.size()));
}

// Takes a quoted identifier off `rest`. Returns false if none starts here or its quote is not
// closed.
bool take_identifier(std::string_view& rest, std::optional<std::string>& identifier) {
    skip_spaces(rest);
    if (!rest.starts_with('"') && !rest.starts_with('\'')) {
        return false;
    }
    const size_t end = rest.find(rest.front(), 1);
    identifier = cleaned(rest.substr(1, end - 1));
    if (end == std::string_view::npos) {
        return false;
    }
    rest.remove_prefix(end + 1);
    skip_spaces(rest);
    return true;
}

}  // namespace

Doctype read_doctype(std::string_view raw) {
    const bool closed = raw.ends_with('>');
    std::string_view rest = raw.substr(0, raw.size() - (closed ? 1 : 0));
    Doctype doctype;

    skip_spaces(rest);
    if (rest.empty()) {
        return doctype;
    }
    const std::string_view name = rest.substr(0, rest.find_first_of(spaces));
    doctype.name = lowered(cleaned(name));
    rest.remove_prefix(name.size());
    skip_spaces(rest);

    const bool is_public = starts_with_nocase(rest, "public");
    const bool is_system = starts_with_nocase(rest, "system");
    if (!rest.empty()) {
        if (!is_public && !is_system) {
            return doctype;
        }
        rest.remove_prefix(std::string_view("public").size());
        if (is_public && !take_identifier(rest, doctype.public_id)) {
            return doctype;
        }
        if ((is_system || !rest.empty()) && !take_identifier(rest, doctype.system_id)) {
            return doctype;
        }
    }

    // Text after the system identifier is ignored. After such text, a missing ">" does not force
    // quirks mode.
    doctype.force_quirks = !closed && rest.empty();
    return doctype;
}

}  // namespace ds::html
