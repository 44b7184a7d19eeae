#include "index/match/lexicon.hpp"

#include <set>

#include "text/fold.hpp"
#include "text/inflection.hpp"

namespace ds {
namespace {

bool speaks(const LiveSegment& live, Language language) {
    return (live.segment().labels().languages() & mask_of(language)) != 0;
}

TermInfo find_term(const LiveSegment& live, Language language, const SoughtTerm& term) {
    return speaks(live, language) ? live.segment().find_term(term) : TermInfo();
}

template <class Visit>
void each_term_starting(const LiveSegment& live, Language language, const SoughtTerm& start,
                        Visit visit) {
    if (!speaks(live, language) || !live.segment().term_filter().may_have(start)) {
        return;
    }
    for (TermCursor terms = live.segment().terms(start.text());
         !terms.done() && terms.term().starts_with(start.text()); terms.next()) {
        visit(terms.term(), terms.info());
    }
}

// Visits the terms of exactly this word that live documents have as a form.
template <class Visit>
void each_live_form(const Snapshot& snapshot, TermSet set, std::string_view word, Visit visit) {
    const SoughtTerm start(forms_of(set, word), SoughtTerm::Extent::start);
    for (const LiveSegment& live : snapshot.segments()) {
        each_term_starting(live, set.language, start,
                           [&](std::string_view term, const TermInfo& info) {
                               if (live.use_of(info).docs > 0) {
                                   visit(term);
                               }
                           });
    }
}

// Returns true if a live document contains the word, and the word is its own stem there.
bool has_plain(const Snapshot& snapshot, TermSet set, std::string_view word) {
    const SoughtTerm term(stem_term(set, word));
    return std::ranges::any_of(snapshot.segments(), [&](const LiveSegment& live) {
        const TermInfo info = find_term(live, set.language, term);
        if (info.docs == 0) {
            return false;
        }
        PostingsCursor cursor = live.segment().postings(info);
        while (cursor.doc() != no_doc && !(cursor.plain() && live.is_live(cursor.doc()))) {
            cursor.next();
        }
        return cursor.doc() != no_doc;
    });
}

// Adds the sense's use to `use`. Returns nothing if no live document has the stem.
std::optional<Sense> find_sense(const Snapshot& snapshot, TermSet set, const Analysis& analysis,
                                TermUse& use) {
    const auto segments = snapshot.segments();
    const SoughtTerm stem(stem_term(set, analysis.stem));
    std::optional<Sense> sense;
    for (size_t i = 0; i < segments.size(); ++i) {
        const TermInfo info = find_term(segments[i], set.language, stem);
        if (const TermUse own = segments[i].use_of(info); own.docs > 0) {
            use = {use.docs + own.docs, use.repeats + own.repeats};
            (sense ? *sense
                   : sense.emplace(Sense{analysis, std::vector<TermInfo>(segments.size())}))
                .stems[i] = info;
        }
    }
    if (sense && analysis.stem != analysis.word) {
        const SoughtTerm form(form_term(set, analysis));
        for (size_t i = 0; i < segments.size(); ++i) {
            sense->forms.push_back(
                sense->stems[i].docs == 0 ? TermInfo() : segments[i].segment().find_term(form));
        }
    }
    return sense;
}

}  // namespace

const WordEntry& Lexicon::look_up(const std::string& word) {
    const auto [known, is_new] = entries_.try_emplace(word);
    WordEntry& entry = known->second;
    if (!is_new) {
        return entry;
    }
    TermUse use;
    const std::string folded = fold_accents(word);
    each_language(snapshot_.languages(), [&](Language language) {
        const TermSet set{language, space_};
        std::vector<std::string> stems = stems_of(word, stemming_in(set));
        for (std::string& other : other_stems(language, {folded, stems.front()})) {
            if (std::ranges::count(stems, other) == 0) {
                stems.push_back(std::move(other));
            }
        }
        for (std::string& stem : stems) {
            if (auto sense = find_sense(snapshot_, set, {folded, std::move(stem)}, use)) {
                entry.senses[language].push_back(std::move(*sense));
            }
        }
    });
    entry.docs = use.docs = std::min(use.docs, snapshot_.doc_count());
    entry.weight = term_weight(use, snapshot_.doc_count());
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
    for (const std::string& spelling : kindred_spellings(word, language)) {
        each_live_form(snapshot_, {language, space_}, spelling,
                       [&](std::string_view term) { stems.insert(stem_in(term)); });
        // A regular plural is left to the stemmer.
        const bool is_regular = spelling + 's' == word || spelling == word + 's';
        if (!is_regular && spelling != typed.stem &&
            has_plain(snapshot_, {language, space_}, spelling)) {
            stems.emplace(spelling);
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
    each_language(snapshot_.languages() & languages, [&](Language language) {
        const SoughtTerm forms(forms_starting({language, space_}, prefix),
                               SoughtTerm::Extent::start);
        const SoughtTerm stems(stem_term({language, space_}, prefix), SoughtTerm::Extent::start);
        for (size_t i = 0; i < segments.size(); ++i) {
            const auto pass_on = [&](std::string_view term, const TermInfo& info) {
                visit({i, language, word_in(term), is_form_term(term), info});
            };
            each_term_starting(segments[i], language, forms, pass_on);
            each_term_starting(segments[i], language, stems, pass_on);
        }
    });
}

bool Lexicon::is_spelled(std::string_view word) const {
    bool found = false;
    each_language(snapshot_.languages(), [&](Language language) {
        if (!found) {
            each_live_form(snapshot_, {language, space_}, word,
                           [&](std::string_view /*term*/) { found = true; });
            found = found || has_plain(snapshot_, {language, space_}, word);
        }
    });
    return found;
}

}  // namespace ds
