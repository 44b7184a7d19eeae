// Describes which of an index's words are wanted, to correct or to complete a query.
#pragma once

#include <string>
#include <vector>

#include "index/format/snapshot.hpp"

namespace ds {

struct WordPattern {
    enum class Kind {
        starting,  // the words that start with the text
        ending,    // the compounds that end with it
        near,      // the words that one or two typing errors could turn into it
        within,    // the words with which it starts or ends
    };

    Kind kind;
    std::string text;  // folded
};

struct KnownWord {
    std::string word;               // folded
    uint64_t docs = 0;              // may count deleted documents, and other forms of the word
    bool may_have_accents = false;  // it occurs in a language that has many of them
};

constexpr size_t most_known_words = 64;
// A compound has at least this many bytes besides the word at its end.
constexpr size_t shortest_compound_rest = 4;

// In an index of at most this many documents, compounds are sought in all languages. Elsewhere that
// would take too long, and only the languages that make compounds count.
constexpr uint64_t most_docs_for_all_compounds = 1000;

size_t most_typing_errors(std::string_view word);

// Keeps the words that fit the pattern, adds up the entries of one word, and sorts the words with
// the likeliest first.
std::vector<KnownWord> likeliest_words(const WordPattern& pattern, std::vector<KnownWord> words);

// Returns up to most_known_words words of live documents, the likeliest first.
std::vector<KnownWord> words_in(const Snapshot& snapshot, const WordPattern& pattern);

}  // namespace ds
