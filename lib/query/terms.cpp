#include "query/terms.hpp"

#include "base/utf8.hpp"
#include "query/korean.hpp"
#include "text/aliases.hpp"
#include "text/fold.hpp"
#include "text/language.hpp"
#include "text/words.hpp"

namespace ds {
namespace {

// The share of the score for an identifier that is matched by its parts, and for a word that is
// matched without its 's, elided article, hyphen or Korean particle.
constexpr double parts_share = 0.75;
constexpr double trimmed_share = 0.9;
// The first letters of a Hebrew word only may be a prefix, so a match without them counts less.
constexpr double unprefixed_share = 0.6;

struct Piece {
    Word word;
    Span span;
    Character kind;
    std::string_view gap;  // the text between the previous piece and this one
    std::vector<Word> parts;
    bool is_glued = false;  // the gap may as well be left out
};

using Pieces = std::span<const Piece>;

std::vector<Piece> pieces_of(std::string_view text) {
    std::vector<Piece> pieces;
    for (WordScanner scanner(text); scanner.next();) {
        const Span span = scanner.span();
        Piece piece{{fold_case(scanner.spelling())}, span, kind_of(scanner.spelling())};
        piece.gap = pieces.empty() ? "" : Span{pieces.back().span.end, span.begin}.of(text);
        piece.is_glued =
            !piece.gap.empty() && is_inner_mark(text, {pieces.back().span.end, span.begin});
        if (scanner.joined()) {
            const bool numbers =
                piece.gap == "." && is_digit(text[span.begin - 2]) && is_digit(text[span.begin]);
            piece.word.join = numbers ? Join::tight : Join::loose;
        }
        for (const Span part : scanner.parts()) {
            piece.parts.push_back(
                {fold_case(part.of(text)), piece.parts.empty() ? piece.word.join : Join::loose});
        }
        pieces.push_back(std::move(piece));
    }
    return pieces;
}

Wording wording_from(Pieces pieces, double share = 1) {
    Wording wording{.share = share};
    for (const Piece& piece : pieces) {
        wording.words.push_back(piece.word);
    }
    if (!pieces.empty()) {
        wording.words.front().join = Join::none;
    }
    return wording;
}

void add_parts(Pieces pieces, std::vector<Wording>& wordings) {
    Wording wording{.share = parts_share};
    for (const Piece& piece : pieces) {
        std::ranges::copy(piece.parts.empty() ? std::span(&piece.word, 1) : std::span(piece.parts),
                          std::back_inserter(wording.words));
    }
    wording.words.front().join = Join::none;
    if (wording.words != wordings.front().words) {
        wordings.push_back(std::move(wording));
    }
}

// Adds a simpler wording: user for user's, and école for l'école.
void add_plainer(Pieces pieces, std::vector<Wording>& wordings) {
    if (pieces.size() < 2) {
        return;
    }
    const auto follows_apostrophe = [](const Piece& piece) {
        return is_one_of(piece.gap, {"'", "’"});
    };
    const std::string& first = pieces.front().word.text;
    const std::string& last = pieces.back().word.text;
    if (follows_apostrophe(pieces.back()) && last == "s") {
        wordings.push_back(wording_from(pieces.first(pieces.size() - 1), trimmed_share));
    } else if (follows_apostrophe(pieces[1]) && last.size() > 2 &&
               is_one_of(first, {"c", "d", "j", "l", "m", "n", "s", "t", "qu", "un", "all", "dall",
                                 "dell", "nell", "sull"})) {
        wordings.push_back(wording_from(pieces.subspan(1), trimmed_share));
    }
}

// Adds the wordings that match what Aliases finds in documents, and that find a document which has
// only the alias.
void add_aliases(Pieces pieces, std::vector<Wording>& wordings) {
    Wording other = wording_from(pieces, trimmed_share);
    for (Word& word : other.words) {
        if (std::string plain = transliterated(word.text); !plain.empty()) {
            word.text = std::move(plain);
        }
    }
    if (other.words != wordings.front().words) {
        wordings.push_back(std::move(other));
    }
    const std::string& first = pieces.front().word.text;
    for (const size_t prefix :
         pieces.size() == 1 ? hebrew_prefixes(first) : std::vector<size_t>()) {
        wordings.push_back({{{first.substr(prefix)}}, unprefixed_share});
    }

    Wording glued{{{first}}, trimmed_share};
    std::string written = first;
    for (const Piece& piece : pieces.subspan(1)) {
        if (piece.is_glued) {
            glued.words.back().text += piece.word.text;
        } else {
            glued.words.push_back(piece.word);
        }
        written.append(piece.gap) += piece.word.text;
    }
    if (glued.words.size() < pieces.size() && written.size() <= longest_word &&
        !is_range(written)) {
        wordings.push_back(std::move(glued));
    }
}

// Adds wordings for a Korean noun without its particles, and for a Japanese loan word without the
// long vowel at its end. Documents need no such wordings, since any run of characters is found.
void add_shorter(Pieces pieces, std::vector<Wording>& wordings) {
    constexpr size_t shortest_long_loan = 4;
    if (pieces.size() >= shortest_long_loan && pieces.back().word.text == "ー") {
        wordings.push_back(wording_from(pieces.first(pieces.size() - 1), trimmed_share));
    }
    for (double share = 1; pieces.back().kind == Character::hangul;) {
        const size_t ending = korean_ending(wording_from(pieces).text());
        if (ending == 0 || ending >= pieces.size()) {
            break;
        }
        pieces = pieces.first(pieces.size() - ending);
        wordings.push_back(wording_from(pieces, share *= trimmed_share));
    }
}

Query term_from(Pieces pieces) {
    Query term{.kind = Query::Kind::words, .wordings = {wording_from(pieces)}};
    add_parts(pieces, term.wordings);
    add_plainer(pieces, term.wordings);
    add_aliases(pieces, term.wordings);
    add_shorter(pieces, term.wordings);
    term.place = {pieces.front().span.begin, pieces.back().span.end};
    return term;
}

bool starts_term(const Piece& before, const Piece& piece, bool loosely) {
    if (stands_alone(before.kind) || stands_alone(piece.kind)) {
        // A number stays with its unit, as in 2024年.
        return piece.word.join == Join::none &&
               !(piece.gap.empty() && is_digit(before.word.text.back()));
    }
    const bool numbers = is_digit(before.word.text.back()) || is_digit(piece.word.text.front());
    return (!numbers && is_one_of(piece.gap, {",", ";", "，", "、", "—", "…", "..."})) ||
           (!numbers && loosely && is_one_of(piece.gap, {"-", "/"}));
}

// Splits Chinese and Japanese by the dictionary. A lone character that is no particle is more
// likely part of a name that the dictionary lacks, so it stays with a neighbour in its script.
std::vector<Pieces> dictionary_words(Pieces run, std::string_view text) {
    const Span whole{run.front().span.begin, run.back().span.end};
    const std::vector<size_t> ends = word_ends(whole.of(text));
    const auto is_particle = [](Pieces word) {
        return is_stop_word(wording_from(word).text(), Language::english);
    };

    std::vector<Pieces> words;
    for (size_t begin = 0, end = 1; end <= run.size(); ++end) {
        if (end < run.size() &&
            !std::ranges::binary_search(ends, run[end].span.begin - whole.begin)) {
            continue;
        }
        const Pieces word = run.subspan(begin, end - begin);
        if (!words.empty() && (word.size() == 1 || words.back().size() == 1) &&
            words.back().back().kind == word.front().kind && !is_particle(word) &&
            !is_particle(words.back())) {
            words.back() = {words.back().begin(), word.end()};
        } else {
            words.push_back(word);
        }
        begin = end;
    }
    return words;
}

}  // namespace

Wording wording_of(std::string_view text) {
    return wording_from(pieces_of(text));
}

std::vector<Query> terms_of(std::string_view text, bool loosely) {
    std::vector<Piece> pieces = pieces_of(text);
    std::erase_if(pieces, [](const Piece& piece) { return piece.word.text.empty(); });

    std::vector<Query> terms;
    for (size_t begin = 0, end = 1; end <= pieces.size(); ++end) {
        if (end < pieces.size() && !starts_term(pieces[end - 1], pieces[end], loosely)) {
            continue;
        }
        const Pieces run = Pieces(pieces).subspan(begin, end - begin);
        const bool spaceless = run.size() > 2 && is_chinese_or_japanese(run.back().kind);
        for (const Pieces word : spaceless ? dictionary_words(run, text) : std::vector{run}) {
            terms.push_back(term_from(word));
        }
        // Among alternatives the halves of e-mail are terms of their own, and email matches the
        // second.
        if (begin > 0 && loosely && pieces[begin].is_glued) {
            terms.back().wordings.push_back(
                {{{pieces[begin - 1].word.text + pieces[begin].word.text}}, trimmed_share});
        }
        begin = end;
    }
    return terms;
}

}  // namespace ds
