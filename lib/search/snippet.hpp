// Picks the passage of a document that best shows why it matched, and marks the matches in it.
#pragma once

#include <array>

#include "base/strings.hpp"
#include "query/query.hpp"
#include "record/document.hpp"
#include "text/stemmer.hpp"

namespace ds {

// Bytes from `begin` up to `end`.
struct Mark {
    size_t begin;
    size_t end;

    bool operator==(const Mark&) const = default;
};

struct Snippet {
    std::string text;  // plain, on one line
    std::vector<Mark> marks;
};

class SnippetMaker {
public:
    SnippetMaker(const Query& query, Stemming stemming);

    Snippet make(const Document& document);

private:
    using StemId = int;
    static constexpr StemId no_stem = -1;

    // A word, phrase or prefix that the query asks for.
    struct Wanted {
        std::vector<StemId> stems;
        std::string prefix;
        std::string section;
    };

    struct Match {
        size_t wanted;
        Mark mark;
    };

    struct Choice {
        const Passage* passage = nullptr;
        Mark mark{0, 0};
        size_t variety = 0;  // how many of the wanted it shows
    };

    void collect(const Query& query);
    StemId stem_of(std::string_view word);

    // Stops when `visit` returns false.
    template <class Visit>
    void each_match(std::string_view text, std::string_view section, Visit visit);

    Choice best_in(const Passage& passage);

    Stemmer stemmer_;
    std::vector<std::string> stems_;
    std::vector<Wanted> wanted_;
    std::array<bool, 256> first_bytes_{};
    StringMap<StemId> known_words_;
    size_t longest_phrase_ = 1;
};

}  // namespace ds
