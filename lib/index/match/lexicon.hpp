// What the live documents of a snapshot make of a word: its stems in each language, and how many
// documents have them.
#pragma once

#include <functional>
#include <map>

#include "index/format/snapshot.hpp"

namespace ds {

// A stem that a word has in one language, with its terms in each segment.
struct Sense {
    Analysis analysis;
    std::vector<TermInfo> stems;
    std::vector<TermInfo> forms;  // empty if the word is its own stem
};

struct WordEntry {
    std::map<Language, std::vector<Sense>> senses;
    uint64_t docs = 0;
};

// A term that spells a word: a form, or a stem, which is a word only where its postings say so.
struct WordTerm {
    size_t segment;
    Language language;
    std::string_view word;
    bool is_form;
    const TermInfo& info;
};

// A folded word, and what may be its plural or singular.
std::vector<std::string> kindred_spellings(std::string_view word);

class Lexicon {
public:
    explicit Lexicon(const Snapshot& snapshot) : snapshot_(snapshot) {}

    const Snapshot& snapshot() const { return snapshot_; }

    // `word` is what fold_case() gives.
    const WordEntry& look_up(const std::string& word);
    double idf(const std::string& word);

    // The prefix is folded. The terms of deleted documents are visited too.
    void each_term(std::string_view prefix,
                   const std::function<void(const WordTerm&)>& visit) const;

    // Whether a live document has exactly this folded word.
    bool is_spelled(std::string_view word) const;

private:
    std::vector<std::string> other_stems(Language language, const Analysis& typed) const;

    const Snapshot& snapshot_;
    Analyser analyser_;
    std::map<std::string, WordEntry> entries_;
};

}  // namespace ds
