#include "query/terms.hpp"

#include "base/utf8.hpp"
#include "text/fold.hpp"
#include "text/language.hpp"
#include "text/words.hpp"

namespace ds {
namespace {

// The share of the score for an identifier that is matched by its parts, and for a word that is
// matched without its 's, elided article, hyphen or Korean particle.
constexpr double parts_share = 0.75;
constexpr double trimmed_share = 0.9;

struct Piece {
    Word word;
    Span span;
    Character kind;
    std::string_view gap;  // the text between the previous piece and this one
    std::vector<Word> parts;
};

using Pieces = std::span<const Piece>;

std::vector<Piece> pieces_of(std::string_view text) {
    std::vector<Piece> pieces;
    for (WordScanner scanner(text); scanner.next();) {
        const Span span = scanner.span();
        Piece piece{{fold_case(scanner.spelling())}, span, kind_of(scanner.spelling())};
        piece.gap = pieces.empty() ? "" : Span{pieces.back().span.end, span.begin}.of(text);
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

// Adds a simpler wording: user for user's, école for l'école, and email for e-mail.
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
    } else if (pieces.size() == 2 && pieces[1].gap == "-" && !is_digit(first.back())) {
        wordings.push_back({{{first + last}}, trimmed_share});
    }
}

// Many Korean particles come in pairs: one follows a final consonant, the other a vowel.
enum class Follows { anything, consonant, vowel };

struct Particle {
    std::string_view text;
    Follows follows = Follows::anything;
    // In syllables. It is 2 if the particle is also the last syllable of many two-syllable nouns.
    size_t shortest_noun = 1;
};

constexpr auto particles = std::to_array<Particle>({
    {"은", Follows::consonant},
    {"는", Follows::vowel},
    {"을", Follows::consonant},
    {"를", Follows::vowel},
    {"이", Follows::consonant, 2},
    {"가", Follows::vowel, 2},
    {"과", Follows::consonant, 2},
    {"와", Follows::vowel, 2},
    {"으로", Follows::consonant},
    {"로", Follows::anything, 2},
    {"의", Follows::anything, 2},
    {"도", Follows::anything, 2},
    {"만", Follows::anything, 2},
    {"이나", Follows::consonant},
    {"나", Follows::vowel, 2},
    {"이란", Follows::consonant},
    {"란", Follows::vowel, 2},
    {"이랑", Follows::consonant},
    {"랑", Follows::vowel, 2},
    {"들", Follows::anything, 2},
    {"에"},
    {"에서"},
    {"에게"},
    {"한테"},
    {"께서"},
    {"부터"},
    {"까지"},
    {"보다"},
    {"처럼"},
    {"마다"},
    {"입니다"},
});

bool can_follow(const Particle& particle, std::string_view syllable) {
    constexpr char32_t first_syllable = 0xAC00;
    constexpr char32_t finals = 28;
    size_t at = 0;
    const bool open = (next_code_point(syllable, at) - first_syllable) % finals == 0;
    return particle.follows == Follows::anything || open == (particle.follows == Follows::vowel);
}

// Returns the noun without its longest particle, or unchanged if it has no particle.
Pieces without_particle(Pieces pieces) {
    const std::string text = wording_from(pieces).text();
    size_t kept = pieces.size();
    for (const Particle& particle : particles) {
        const size_t length = count_code_points(particle.text);
        if (text.ends_with(particle.text) && pieces.size() >= length + particle.shortest_noun &&
            can_follow(particle, pieces[pieces.size() - length - 1].word.text)) {
            kept = std::min(kept, pieces.size() - length);
        }
    }
    return pieces.first(kept);
}

// Adds wordings for a Korean noun without its particles. Particles need not be removed from
// documents, because a noun is found within any longer word.
void add_bare_nouns(Pieces pieces, std::vector<Wording>& wordings) {
    double share = 1;
    for (Pieces noun = without_particle(pieces); noun.size() < pieces.size();
         noun = without_particle(pieces)) {
        wordings.push_back(wording_from(noun, share *= trimmed_share));
        pieces = noun;
    }
}

Query term_from(Pieces pieces) {
    Query term{.kind = Query::Kind::words, .wordings = {wording_from(pieces)}};
    add_parts(pieces, term.wordings);
    add_plainer(pieces, term.wordings);
    if (pieces.back().kind == Character::hangul) {
        add_bare_nouns(pieces, term.wordings);
    }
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
        begin = end;
    }
    return terms;
}

}  // namespace ds
