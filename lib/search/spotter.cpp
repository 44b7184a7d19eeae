#include "search/spotter.hpp"

#include "base/deadline.hpp"
#include "base/scan.hpp"
#include "base/utf8.hpp"
#include "text/fold.hpp"
#include "text/inflection.hpp"

namespace ds {

namespace {

// Returns the start that all English words with this stem have. The stemmer changes only the end of
// a stem, as in hoping and hope, dying and die, happy and happi, or probability and probabl.
std::string_view certain_start(std::string_view stem) {
    for (const std::string_view endings : {"e", "iy"}) {
        stem.remove_suffix(stem.size() > 1 && contains(endings, stem.substr(stem.size() - 1)) ? 1
                                                                                              : 0);
    }
    return stem.substr(0, stem.size() - (stem.ends_with("bl") ? 1 : 0));
}

}  // namespace

void Spotter::add(const Query& term) {
    for (const Wording& wording : term.wordings) {
        Pattern pattern{term_count_, term.section};
        if (wording.word_end != WordEnd::inflected) {
            pattern.word_end = wording.word_end;
            pattern.prefix = fold_accents(wording.words.front().text);
            expect_start(pattern.prefix);
        } else {
            for (const Word& word : wording.words) {
                pattern.steps.push_back({id_for(word.text), word.join});
            }
        }
        patterns_.push_back(std::move(pattern));
    }
    ++term_count_;
}

Spotter::WordId Spotter::id_for(const std::string& word) {
    Forms forms{stems_of(word, language_), {fold_accents(word)}};
    const std::string& stem = forms.stems.front();
    const auto same =
        std::ranges::find(words_, stem, [](const Forms& one) { return one.stems[0]; });
    if (same != words_.end()) {
        return static_cast<WordId>(same - words_.begin());
    }
    // Stemming is slow, so words are first filtered by their start.
    expect_start(stems_with_accents(language_) ? "" : certain_start(stem));
    if (stems_with_accents(language_)) {
        forms.spellings = kindred_spellings(forms.spellings.front(), language_);
    }
    words_.push_back(std::move(forms));
    return words_.size() - 1;
}

void Spotter::expect_start(std::string_view start) {
    starts_.emplace_back(start);
    finder_.add(start);
    if (start.empty()) {
        openings_.fill(std::bitset<128>().set());
    } else if (is_ascii(start[0]) && start.size() > 1 && is_ascii(start[1])) {
        openings_[start[0]].set(start[1]);
    } else if (is_ascii(start[0])) {
        openings_[start[0]].set();
    }
}

inline bool Spotter::may_match(std::string_view spelling) const {
    const char second = spelling.size() > 1 ? spelling[1] : '\0';
    return !is_ascii(spelling[0]) || !is_ascii(second) || openings_[spelling[0]][second];
}

// Returns null for a word that clearly matches no word of the query.
const Spotter::Known* Spotter::recognise(std::string_view spelling) {
    const auto fits = [&](std::string_view start) { return spelling.starts_with(start); };
    if (std::ranges::none_of(starts_, fits) && std::ranges::all_of(spelling, is_ascii)) {
        return nullptr;
    }

    auto known = known_.find(spelling);
    if (known == known_.end()) {
        Analysis analysis = analyse(spelling, language_);
        const auto same = std::ranges::find_if(words_, [&](const Forms& word) {
            return std::ranges::count(word.stems, analysis.stem) > 0 ||
                   std::ranges::count(word.spellings, analysis.word) > 0;
        });
        const WordId id =
            same == words_.end() ? no_word : static_cast<WordId>(same - words_.begin());
        known = known_.emplace(spelling, Known{id, std::move(analysis.word)}).first;
    }
    return &known->second;
}

void Spotter::take(const Token& token, std::span<const Pattern* const> patterns) {
    std::erase_if(trails_, [&](const Trail& trail) { return trail.index + 1 < token.index; });
    const size_t earlier = trails_.size();
    count_work(earlier * earlier + patterns.size());
    const auto advance = [&](Trail trail) {
        const Step step = trail.pattern->steps[trail.steps];
        if (step.word != token.word->id || (step.join == Join::tight && !token.joined)) {
            return;
        }
        trail.index = token.index;
        if (++trail.steps == trail.pattern->steps.size()) {
            found_.push_back({trail.pattern->term, {trail.begin, token.span.end}});
        } else if (std::ranges::none_of(
                       std::span(trails_).subspan(earlier), [&](const Trail& other) {
                           return other.pattern == trail.pattern && other.steps == trail.steps;
                       })) {
            trails_.push_back(trail);
        }
    };

    for (size_t i = 0; i < earlier; ++i) {
        advance(trails_[i]);
    }
    for (const Pattern* pattern : patterns) {
        if (!pattern->steps.empty()) {
            advance({pattern, 0, token.span.begin});
        } else if (const std::string& folded = token.word->folded;
                   folded.starts_with(pattern->prefix) &&
                   admits_rest(pattern->word_end,
                               count_code_points(folded.substr(pattern->prefix.size())))) {
            found_.push_back({pattern->term, token.span});
        }
    }
}

// Returns the next run of text without spaces that may have a match. If the run is near, the result
// starts at `at`, since only a gap with a word in it may break a phrase.
Span Spotter::stretch_to_read(std::string_view text, size_t at) const {
    constexpr size_t shortest_skip = 24;
    const size_t found = finder_.find(text, at);
    count_work(found - at);
    size_t begin = found;
    while (begin > at && begin < text.size() && !is_space(text[begin])) {
        --begin;
    }
    const std::string_view gap = Span{at, begin}.of(text);
    const bool skips = gap.size() >= shortest_skip && std::ranges::any_of(gap, is_alnum);
    return {skips ? begin : at, find_any<' ', '\n'>(text, found)};
}

void Spotter::each_match(std::string_view text, std::string_view section,
                         const std::function<bool(const Match&)>& visit) {
    std::vector<const Pattern*> patterns;
    for (const Pattern& pattern : patterns_) {
        if (pattern.section.empty() || names_section(pattern.section, section)) {
            patterns.push_back(&pattern);
        }
    }

    count_work(patterns_.size());
    trails_.clear();
    found_.clear();
    size_t index = 0;
    size_t read_until = finder_.is_selective() ? 0 : text.size();
    for (WordScanner scanner(text); !patterns.empty(); ++index) {
        if (const size_t at = scanner.span().end; at >= read_until && at < text.size()) {
            const Span stretch = stretch_to_read(text, at);
            read_until = stretch.end;
            if (stretch.begin > at) {
                scanner.skip_to(stretch.begin);
                ++index;
            }
        }
        if (!scanner.next()) {
            return;
        }
        count_work(1);
        const auto offer = [&](std::string_view spelling, Span span, bool is_part) {
            if (const Known* word = may_match(spelling) ? recognise(spelling) : nullptr) {
                take({word, span, index, is_part || scanner.joined()}, patterns);
            }
        };
        offer(scanner.spelling(), scanner.span(), false);
        aliases_.each(scanner,
                      [&](std::string_view alias, Span span) { offer(alias, span, true); });
        if (!found_.empty()) {
            std::ranges::sort(found_, {}, [](const Match& match) { return match.span.end; });
            if (!std::ranges::all_of(found_, std::cref(visit))) {
                return;
            }
            found_.clear();
        }
    }
}

}  // namespace ds
