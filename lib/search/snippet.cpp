#include "search/snippet.hpp"

#include <algorithm>
#include <deque>

#include "base/utf8.hpp"
#include "text/text_builder.hpp"
#include "text/words.hpp"

namespace ds {
namespace {

constexpr size_t snippet_bytes = 220;
constexpr size_t match_span_bytes = 160;
constexpr size_t longest_word_bytes = 30;

// The search for a better passage ends this far beyond the best one yet.
constexpr size_t patience_bytes = size_t{256} << 10;

// Moves a cut at `at` towards `limit` until it is between words, or at least between characters.
size_t cut_near(std::string_view text, size_t at, size_t limit) {
    const int step = limit > at ? 1 : -1;
    for (size_t probe = at, tries = 0; tries < longest_word_bytes; probe += step, ++tries) {
        if (probe == limit || probe == 0 || probe == text.size() || is_space(text[probe])) {
            return probe;
        }
    }
    return utf8_prefix(text, at).size();
}

std::string excerpt(std::string_view text, Mark core) {
    core.end = std::min(core.end, utf8_prefix(text, core.begin + 4 * snippet_bytes).size());
    const size_t room = snippet_bytes - std::min(snippet_bytes, core.end - core.begin);
    const size_t after = std::min(text.size() - core.end, room - std::min(core.begin, room / 3));
    const size_t before = std::min(core.begin, room - after);

    const size_t begin = cut_near(text, core.begin - before, core.begin);
    const size_t end = cut_near(text, core.end + after, core.end);
    const bool more = !trim(text.substr(end, snippet_bytes)).empty();
    return (begin > 0 ? "… " : "") + collapse_spaces(text.substr(begin, end - begin)) +
           (more ? " …" : "");
}

// The title is shown anyway, and headings are part of the body.
int preference_of(std::string_view section) {
    if (section == "body") {
        return 2;
    }
    return section == "title" || section == "headings" ? 0 : 1;
}

}  // namespace

SnippetMaker::SnippetMaker(const Query& query, Stemming stemming) : stemmer_(stemming) {
    collect(query);
}

void SnippetMaker::collect(const Query& query) {
    for (const Query& child : query.children) {
        collect(child);
    }
    if (query.words.empty()) {
        return;
    }

    Wanted wanted{.section = query.section};
    for (const std::string& word : query.words) {
        first_bytes_[static_cast<unsigned char>(word.front())] = true;
        if (query.kind == Query::Kind::prefix) {
            wanted.prefix = word;
            continue;
        }
        const std::string_view stem = stemmer_.stem(word);
        const auto known = std::ranges::find(stems_, stem);
        wanted.stems.push_back(static_cast<StemId>(known - stems_.begin()));
        if (known == stems_.end()) {
            stems_.emplace_back(stem);
        }
    }
    longest_phrase_ = std::max(longest_phrase_, wanted.stems.size());
    wanted_.push_back(std::move(wanted));
}

SnippetMaker::StemId SnippetMaker::stem_of(std::string_view word) {
    // Stemming is slow, and it changes no more than the last two letters of what it leaves.
    const bool possible = std::ranges::any_of(stems_, [&](std::string_view stem) {
        return word.starts_with(stem.substr(0, std::max<size_t>(stem.size(), 3) - 2));
    });
    if (!possible) {
        return no_stem;
    }

    auto known = known_words_.find(word);
    if (known == known_words_.end()) {
        const auto stem = std::ranges::find(stems_, stemmer_.stem(word));
        known = known_words_.emplace(word, stem == stems_.end() ? no_stem : stem - stems_.begin())
                    .first;
    }
    return known->second;
}

template <class Visit>
void SnippetMaker::each_match(std::string_view text, std::string_view section, Visit visit) {
    // The words just before this one, as long as all of them are in the query.
    std::vector<StemId> stems;
    std::vector<size_t> begins;

    for (WordScanner scanner(text); scanner.next();) {
        const std::string_view word = scanner.word();
        const bool may_match = first_bytes_[static_cast<unsigned char>(word.front())];
        if (!may_match) {
            stems.clear();
            continue;
        }
        begins.resize(stems.size());
        if (stems.size() == longest_phrase_) {
            stems.erase(stems.begin());
            begins.erase(begins.begin());
        }
        stems.push_back(stem_of(word));
        begins.push_back(scanner.begin());

        for (size_t i = 0; i < wanted_.size(); ++i) {
            const Wanted& wanted = wanted_[i];
            const size_t length = std::max<size_t>(wanted.stems.size(), 1);
            const bool matches =
                wanted.stems.empty()
                    ? word.starts_with(wanted.prefix)
                    : length <= stems.size() &&
                          std::ranges::equal(std::span(stems).last(length), wanted.stems);
            if (matches && (wanted.section.empty() || names_section(wanted.section, section)) &&
                !visit(Match{i, {begins[stems.size() - length], scanner.end()}})) {
                return;
            }
        }
    }
}

SnippetMaker::Choice SnippetMaker::best_in(const Passage& passage) {
    Choice best{&passage};
    std::deque<Match> window;
    std::vector<size_t> counts(wanted_.size());
    size_t variety = 0;

    each_match(passage.text, passage.section, [&](const Match& match) {
        while (!window.empty() && match.mark.end - window.front().mark.begin > match_span_bytes) {
            variety -= --counts[window.front().wanted] == 0 ? 1 : 0;
            window.pop_front();
        }
        window.push_back(match);
        variety += counts[match.wanted]++ == 0 ? 1 : 0;
        if (variety > best.variety) {
            best = {&passage,
                    {std::min(window.front().mark.begin, match.mark.begin), match.mark.end},
                    variety};
        }
        return best.variety < wanted_.size() && match.mark.end - best.mark.end < patience_bytes;
    });
    return best;
}

Snippet SnippetMaker::make(const Document& document) {
    Choice best;
    const auto merit = [](const Choice& choice) {
        const int preference = preference_of(choice.passage->section);
        const bool useful =
            preference > 0 && (choice.variety > 0 || !choice.passage->section.starts_with("meta."));
        return std::tuple(useful, choice.variety, preference);
    };
    for (const Passage& passage : document.passages) {
        const Choice choice = best_in(passage);
        if (best.passage == nullptr || merit(choice) > merit(best)) {
            best = choice;
        }
    }
    if (best.passage == nullptr) {
        return {};
    }

    Snippet snippet{excerpt(best.passage->text, best.mark)};
    each_match(snippet.text, best.passage->section, [&](const Match& match) {
        Mark mark = match.mark;
        while (!snippet.marks.empty() && snippet.marks.back().end > mark.begin) {
            mark.begin = std::min(mark.begin, snippet.marks.back().begin);
            snippet.marks.pop_back();
        }
        snippet.marks.push_back(mark);
        return true;
    });
    return snippet;
}

}  // namespace ds
