// Finds the words, phrases and prefixes of a query in text of one language.
#pragma once

#include <array>
#include <bitset>
#include <functional>

#include "query/query.hpp"
#include "text/aliases.hpp"
#include "text/analyser.hpp"
#include "text/start_finder.hpp"

namespace ds {

class Spotter {
public:
    struct Match {
        size_t term;
        Span span;
    };

    explicit Spotter(Language language) : language_(language) {}

    // Terms are numbered from 0, in the order in which they are added.
    void add(const Query& term);

    // Visits the matches in the order of their ends, until `visit` returns false.
    void each_match(std::string_view text, std::string_view section,
                    const std::function<bool(const Match&)>& visit);

private:
    using WordId = size_t;
    static constexpr WordId no_word = std::numeric_limits<WordId>::max();

    struct Step {
        WordId word;
        Join join;
    };

    // One wording of a term: either steps or a prefix.
    struct Pattern {
        size_t term;
        std::string section;
        std::vector<Step> steps;
        std::string prefix;
        WordEnd word_end = WordEnd::inflected;
    };

    // What a word of a document must be to count as a word of the query.
    struct Forms {
        std::vector<std::string> stems;
        std::vector<std::string> spellings;
    };

    struct Known {
        WordId id = no_word;
        std::string folded;
    };

    struct Token {
        const Known* word;
        Span span;
        size_t index;
        bool joined;
    };

    // A pattern whose first steps have matched.
    struct Trail {
        const Pattern* pattern;
        size_t steps;
        size_t begin;
        size_t index;  // the index of the last matched word
    };

    WordId id_for(const std::string& word);
    void expect_start(std::string_view start);
    bool may_match(std::string_view spelling) const;
    const Known* recognise(std::string_view spelling);
    Span stretch_to_read(std::string_view text, size_t at) const;
    void take(const Token& token, std::span<const Pattern* const> patterns);

    Language language_;
    Aliases aliases_;
    std::vector<Forms> words_;
    std::vector<Pattern> patterns_;
    size_t term_count_ = 0;

    // An ASCII word can match only if it starts with one of these.
    std::vector<std::string> starts_;
    // Tells by a word's first two bytes whether the word might match. This rules out most words
    // quickly.
    std::array<std::bitset<128>, 128> openings_{};
    StartFinder finder_;
    StringMap<Known> known_;

    std::vector<Trail> trails_;
    std::vector<Match> found_;
};

}  // namespace ds
