#include "index/format/terms.hpp"

#include "base/bytes.hpp"

namespace ds {
namespace {

// A term's first byte is the mark of its set, with this bit set for a form.
constexpr unsigned form_bit = 0x20;
static_assert(language_names.words.size() <= form_bit);

// In a term, a form is followed by this byte, the number of bytes that the stem shares with the
// form, and the rest of the stem.
constexpr char end_of_form = '\x01';

}  // namespace

std::string stem_term(TermSet set, std::string_view stem) {
    return std::string(1, static_cast<char>(set.mark())).append(stem);
}

std::string forms_starting(TermSet set, std::string_view prefix) {
    return std::string(1, static_cast<char>(set.mark() | form_bit)).append(prefix);
}

std::string forms_of(TermSet set, std::string_view word) {
    return forms_starting(set, word) + end_of_form;
}

std::string form_term(TermSet set, const Analysis& analysis) {
    const size_t shared = common_prefix(analysis.stem, analysis.word);
    std::string term = forms_of(set, analysis.word);
    term += static_cast<char>(shared);
    return term.append(analysis.stem, shared);
}

bool is_form_term(std::string_view term) {
    return !term.empty() && (static_cast<unsigned>(term.front()) & form_bit) != 0;
}

std::string_view word_in(std::string_view term) {
    return cut(term.substr(1), end_of_form).first;
}

std::string stem_in(std::string_view term) {
    const auto [word, rest] = cut(term.substr(1), end_of_form);
    ByteReader reader(rest);
    const auto shared = reader.fixed<uint8_t>();
    return std::string(word.substr(0, shared)).append(reader.rest());
}

}  // namespace ds
