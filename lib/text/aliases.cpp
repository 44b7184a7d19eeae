#include "text/aliases.hpp"

#include <unicode/uchar.h>

#include "base/utf8.hpp"

namespace ds {
namespace {

// Longer runs of joined words are addresses or paths, which nobody types without punctuation.
constexpr size_t longest_glued = 32;
constexpr size_t digits_in_group = 3;

size_t character_before(std::string_view text, size_t at) {
    return is_ascii(text[at - 1]) ? at - 1 : utf8_prefix(text, at - 1).size();
}

bool is_in_word(std::string_view text, size_t at) {
    if (is_ascii(text[at])) {
        return is_alnum(text[at]);
    }
    const Character kind = kind_of(next_code_point(text, at));
    return kind == Character::letter || kind == Character::mark;
}

// Returns the word that is tied by an inner mark to the word that starts at `begin`.
std::optional<Span> word_tied_before(std::string_view text, size_t begin) {
    const size_t end = begin == 0 ? 0 : character_before(text, begin);
    if (end == 0 || !is_inner_mark(text, {end, begin})) {
        return std::nullopt;
    }
    size_t start = end;
    while (start > 0 && end - start <= longest_glued &&
           is_in_word(text, character_before(text, start))) {
        start = character_before(text, start);
    }
    return start < end ? std::optional(Span{start, end}) : std::nullopt;
}

bool is_tied_to_next(std::string_view text, size_t end) {
    size_t next = end;
    if (end < text.size() && text[end] != ' ') {
        next_code_point(text, next);
    }
    return next > end && next < text.size() && is_in_word(text, next) &&
           is_inner_mark(text, {end, next});
}

// Returns what replaces the letter, or an empty string.
std::string_view substitute_for(char32_t code, char32_t before) {
    switch (code) {
    case U'ä':
    case U'Ä':
        return "ae";
    case U'ö':
    case U'Ö':
    case U'ø':
    case U'Ø':
        return "oe";
    case U'ü':
    case U'Ü':
        return "ue";
    case U'å':
    case U'Å':
        return "aa";
    case U'\u0308':  // the two dots of a letter that is stored in parts
        return before < 0x80 && contains("aouAOU", std::string(1, static_cast<char>(before))) ? "e"
                                                                                              : "";
    case U'\u06A9':  // Persian and Urdu letters become the Arabic letters that look like them
        return "\u0643";
    case U'\u06CC':
    case U'\u0649':
        return "\u064A";
    case U'\u0629':
    case U'\u06C0':
    case U'\u06C1':
    case U'\u06BE':
        return "\u0647";
    default:
        constexpr char32_t first_other_digit = 0x660;
        const int digit =
            code < first_other_digit ? -1 : u_charDigitValue(static_cast<UChar32>(code));
        return digit < 0 ? "" : std::string_view("0123456789").substr(digit, 1);
    }
}

}  // namespace

bool is_inner_mark(std::string_view text, Span gap) {
    const std::string_view mark = gap.of(text);
    const char before = text[gap.begin - 1];
    const char after = text[gap.end];
    if (is_one_of(mark, {"-", "_", "\u2010", "\u2011"})) {
        return true;
    }
    if (mark == "/" || mark == "&") {
        return (is_upper(before) || is_digit(before)) && (is_upper(after) || is_digit(after));
    }
    if (!is_digit(before) || !is_digit(after)) {
        // O'Brien and don't are typed without their apostrophes, but we'll is not "well".
        const bool is_lone_o =
            to_lower(before) == 'o' && (gap.begin == 1 || !is_alnum(text[gap.begin - 2]));
        return mark == "." ||
               (is_one_of(mark, {"'", "’"}) && (is_lone_o || (before == 'n' && after == 't')));
    }
    // 1,250,000 is one number, but the version 3.11 is not the number 311.
    const std::string_view rest = text.substr(gap.end, digits_in_group + 1);
    return std::ranges::find_if_not(rest, is_digit) - rest.begin() == digits_in_group &&
           is_one_of(mark, {",", ".", "'", "’", "\u00A0", "\u2009", "\u202F", "\u066C"});
}

bool is_range(std::string_view written) {
    constexpr ptrdiff_t fewest_digits_in_code = 6;
    const auto digits = std::ranges::count_if(written, is_digit);
    const bool has_dash = written.find_first_of("-/&") != written.npos ||
                          contains(written, "\u2010") || contains(written, "\u2011");
    return has_dash && is_digit(written.front()) && is_digit(written.back()) &&
           digits < fewest_digits_in_code && std::ranges::none_of(written, is_alpha);
}

std::string transliterated(std::string_view word) {
    std::string other;
    size_t copied = 0;
    char32_t before = 0;
    for (size_t at = 0; at < word.size();) {
        const size_t start = at;
        const char32_t code = next_code_point(word, at);
        if (const auto substitute = substitute_for(code, before); !substitute.empty()) {
            other.append(word.substr(copied, start - copied)).append(substitute);
            copied = at;
        }
        before = code;
    }
    return copied == 0 ? "" : other.append(word.substr(copied));
}

std::vector<size_t> hebrew_prefixes(std::string_view word) {
    constexpr size_t shortest_root = 6;  // three letters
    std::vector<size_t> sizes;
    if (!word.starts_with('\xD7')) {
        return sizes;
    }
    // These letters come in this order: "and", "that", a preposition, and the article.
    size_t size = 0;
    for (const std::string_view choices : {"ו", "ש", "בכלמ", "ה"}) {
        if (word.size() >= size + 2 + shortest_root && word[size] == '\xD7' &&
            contains(choices, word.substr(size, 2))) {
            sizes.push_back(size += 2);
        }
    }
    return sizes;
}

void Aliases::add(std::string_view spelling, Span span) {
    found_.push_back({{spellings_.size(), spellings_.size() + spelling.size()}, span});
    spellings_ += spelling;
}

// The whole run is glued at its last word. So are each two neighbours, as in Wi-Fi-Router, except
// in numbers and identifiers.
void Aliases::find_glued(std::string_view text, Span word) {
    std::optional<Span> before = word_tied_before(text, word.begin);
    if (!before || before->size() + word.size() > longest_glued) {
        return;
    }
    glued_.assign(before->of(text)).append(word.of(text));
    const bool glues_pair = text[before->end] != '_' &&
                            !(is_digit(text[before->end - 1]) && is_digit(text[word.begin]));
    if (glues_pair) {
        add(glued_, {before->begin, word.end});
    }
    if (is_tied_to_next(text, word.end)) {
        return;
    }
    const size_t pair_begin = before->begin;
    size_t begin = pair_begin;
    while (glued_.size() <= longest_glued && (before = word_tied_before(text, begin))) {
        glued_.insert(0, before->of(text));
        begin = before->begin;
    }
    if (glued_.size() <= longest_glued && (!glues_pair || begin < pair_begin) &&
        !is_range(Span{begin, word.end}.of(text))) {
        add(glued_, {begin, word.end});
    }
}

void Aliases::find(const WordScanner& scanner) {
    found_.clear();
    spellings_.clear();
    const std::string_view word = scanner.spelling();
    find_glued(scanner.text(), scanner.span());
    if (!std::ranges::all_of(word, is_ascii)) {
        if (const std::string other = transliterated(word); !other.empty()) {
            add(other, scanner.span());
        }
        for (const size_t prefix : hebrew_prefixes(word)) {
            add(word.substr(prefix), scanner.span());
        }
    }
    if (!found_.empty()) {
        std::ranges::transform(spellings_, spellings_.begin(), to_lower);
        spellings_.append(WordScanner::readable_bytes, ' ');
    }
}

}  // namespace ds
