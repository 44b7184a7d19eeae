// Makes the matchers for the words, phrases and prefixes of one search, with statistics over all
// the segments of a snapshot.
#pragma once

#include <deque>

#include "index/match/lexicon.hpp"
#include "index/match/word_matchers.hpp"
#include "query/query.hpp"

namespace ds {

// The documents of one language in one segment.
struct Partition {
    size_t segment;
    Language language;

    auto operator<=>(const Partition&) const = default;
};

// One way in which a term can match.
struct Leaf {
    LeafPtr matcher;
    const Wording* wording;
    double idf;
};

// A Leaves object must outlive the matchers that it makes.
class Leaves {
public:
    Leaves(const Snapshot& snapshot, Weights weights)
        : lexicon_(snapshot),
          margin_lexicon_(snapshot, TermSpace::margin),
          definition_lexicon_(snapshot, TermSpace::definitions),
          weights_(std::move(weights)) {}

    // Returns the ways in which a term of kind words, near or definition can match. A document's
    // score for the term is the highest score among these leaves.
    std::vector<Leaf> make(const Query& term, Partition partition);

    // Returns the term's inverse document frequency. All wordings of a term use the idf of the most
    // common wording, so that a rare synonym does not outrank the typed wording.
    double idf(const Query& term);

    // Returns the plain inverse document frequency of the typed words, which a cluster knows too.
    double rarity(const Query& term);

    Weighting& weighting(const std::string& section) { return restriction(section).weighting; }
    // Whether the section has a weight in this search.
    bool counts(std::string_view section) const {
        return section_weight(section, lexicon_.snapshot().manifest().settings, weights_, "") > 0;
    }

private:
    struct Restriction {
        Restriction(const Snapshot& snapshot, const Weights& weights, const std::string& section);

        Weighting weighting;
        std::deque<SegmentWeighting> by_segment;
    };

    // The documents that match a prefix. All words that start with the prefix count as one word.
    struct Gathered {
        std::map<Partition, std::vector<DocFrequency>> by_partition;
        TermUse use;
    };

    Lexicon& lexicon_for(const Query& term) {
        return space_of(term.section) == TermSpace::margin ? margin_lexicon_ : lexicon_;
    }
    Restriction& restriction(const std::string& section);
    std::vector<std::vector<WordTerms>> readings(const Query& term, const Wording& wording,
                                                 Partition partition);
    Gathered& gather(const Query& prefix, const Wording& wording, LanguageMask languages);
    double idf_of(const Query& term, const Wording& wording);
    double share_for_common(const Query& name);
    std::vector<Leaf> make_definition(const Query& term, Partition partition);

    Lexicon lexicon_;
    Lexicon margin_lexicon_;
    Lexicon definition_lexicon_;
    Weights weights_;
    std::map<std::string, Restriction> restrictions_;
    std::map<std::tuple<std::string, std::string, WordEnd, LanguageMask>, Gathered> prefixes_;
};

}  // namespace ds
