#include "index/match/lexicon.hpp"

#include <set>

#include "text/fold.hpp"
#include "text/inflection.hpp"

namespace ds {
namespace {

bool speaks(const LiveSegment& live, Language language) {
    return (live.segment().labels().languages() & mask_of(language)) != 0;
}

TermInfo find_term(const LiveSegment& live, Language language, std::string_view term) {
    return speaks(live, language) ? live.segment().find_term(term) : TermInfo();
}

template <class Visit>
void each_term_starting(const LiveSegment& live, const std::string& start, Visit visit) {
    if (!live.segment().term_filter().may_have_start(start)) {
        return;
    }
    for (TermCursor terms = live.segment().terms(start);
         !terms.done() && terms.term().starts_with(start); terms.next()) {
        visit(terms.term(), terms.info());
    }
}

// Returns true if a live document contains the word, and the word is its own stem there.
bool has_plain(const LiveSegment& live, TermSet set, std::string_view word) {
    PostingsCursor cursor = live.segment().postings(live.segment().find_term(stem_term(set, word)));
    while (cursor.doc() != no_doc && !(cursor.plain() && live.is_live(cursor.doc()))) {
        cursor.next();
    }
    return cursor.doc() != no_doc;
}

}  // namespace

const WordEntry& Lexicon::look_up(const std::string& word) {
    const auto [known, is_new] = entries_.try_emplace(word);
    WordEntry& entry = known->second;
    if (!is_new) {
        return entry;
    }
    uint64_t repeats = 0;
    each_language(snapshot_.languages(), [&](Language language) {
        std::vector<std::string> stems = analyser_.stems(word, stemming_in({language, space_}));
        const Analysis typed{fold_accents(word), stems.front()};
        for (std::string& other : other_stems(language, typed)) {
            if (std::ranges::count(stems, other) == 0) {
                stems.push_back(std::move(other));
            }
        }

        for (std::string& stem : stems) {
            Sense sense{{typed.word, std::move(stem)}};
            uint64_t docs = 0;
            for (const LiveSegment& live : snapshot_.segments()) {
                sense.stems.push_back(
                    find_term(live, language, stem_term({language, space_}, sense.analysis.stem)));
                const TermUse use = live.use_of(sense.stems.back());
                docs += use.docs;
                repeats += use.repeats;
                if (sense.analysis.stem != typed.word) {
                    sense.forms.push_back(
                        sense.stems.back().docs == 0
                            ? TermInfo()
                            : find_term(live, language,
                                        form_term({language, space_}, sense.analysis)));
                }
            }
            if (docs > 0) {
                entry.senses[language].push_back(std::move(sense));
                entry.docs = std::min(entry.docs + docs, snapshot_.doc_count());
            }
        }
    });
    entry.weight = term_weight({entry.docs, repeats}, snapshot_.doc_count());
    return entry;
}

// Returns the stems that the word, or its plural or singular, has in the documents. They can differ
// from the typed word's stem, because a document may spell the word with other accents.
std::vector<std::string> Lexicon::other_stems(Language language, const Analysis& typed) const {
    const std::string& word = typed.word;
    std::set<std::string> stems;
    if (!stems_with_accents(stemming_in({language, space_}))) {
        return {};
    }
    const std::vector<std::string> spellings = kindred_spellings(word, language);
    for (const LiveSegment& live : snapshot_.segments()) {
        if (!speaks(live, language)) {
            continue;
        }
        for (const std::string& spelling : spellings) {
            each_term_starting(live, forms_of({language, space_}, spelling),
                               [&](std::string_view term, const TermInfo& info) {
                                   if (live.use_of(info).docs > 0) {
                                       stems.insert(stem_in(term));
                                   }
                               });
        }
        for (const std::string& spelling : spellings) {
            // A regular plural is left to the stemmer.
            const bool is_regular = spelling + 's' == word || spelling == word + 's';
            if (!is_regular && spelling != typed.stem &&
                has_plain(live, {language, space_}, spelling)) {
                stems.emplace(spelling);
            }
        }
    }
    return {stems.begin(), stems.end()};
}

double Lexicon::idf(const std::string& word) {
    return look_up(word).weight;
}

void Lexicon::each_term(std::string_view prefix, LanguageMask languages,
                        const std::function<void(const WordTerm&)>& visit) const {
    const auto segments = snapshot_.segments();
    for (size_t i = 0; i < segments.size(); ++i) {
        each_language(segments[i].segment().labels().languages() & languages, [&](Language
                                                                                      language) {
            const auto pass_on = [&](std::string_view term, const TermInfo& info) {
                visit({i, language, word_in(term), is_form_term(term), info});
            };
            each_term_starting(segments[i], forms_starting({language, space_}, prefix), pass_on);
            each_term_starting(segments[i], stem_term({language, space_}, prefix), pass_on);
        });
    }
}

bool Lexicon::is_spelled(std::string_view word) const {
    bool found = false;
    for (const LiveSegment& live : snapshot_.segments()) {
        each_language(found ? 0 : live.segment().labels().languages(), [&](Language language) {
            each_term_starting(live, forms_of({language, space_}, word),
                               [&](std::string_view, const TermInfo& info) {
                                   found = found || live.use_of(info).docs > 0;
                               });
            found = found || has_plain(live, {language, space_}, word);
        });
    }
    return found;
}

}  // namespace ds
