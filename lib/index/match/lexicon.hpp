// Looks up a word in the live documents of a snapshot. Finds the word's stems in each language, and
// how many documents have them.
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
    double weight = 0;  // see term_weight()
};

// A dictionary term that may be a word of some document. A form always is. A stem is a word only in
// the documents whose postings have the plain flag.
struct WordTerm {
    size_t segment;
    Language language;
    std::string_view word;
    bool is_form;
    const TermInfo& info;
};

class Lexicon {
public:
    explicit Lexicon(const Snapshot& snapshot, TermSpace space = TermSpace::main)
        : snapshot_(snapshot), space_(space) {}

    const Snapshot& snapshot() const { return snapshot_; }

    // `word` must be a result of fold_case().
    const WordEntry& look_up(const std::string& word);
    double idf(const std::string& word);

    // Visits each term that starts with `prefix`, which must be folded. Also visits terms that
    // occur only in deleted documents.
    void each_term(std::string_view prefix, LanguageMask languages,
                   const std::function<void(const WordTerm&)>& visit) const;

    // Returns true if a live document has exactly this folded word.
    bool is_spelled(std::string_view word) const;

private:
    std::vector<std::string> other_stems(Language language, const Analysis& typed) const;

    const Snapshot& snapshot_;
    TermSpace space_;
    std::map<std::string, WordEntry> entries_;
};

}  // namespace ds
