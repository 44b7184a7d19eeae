// Computes BM25 over weighted sections (BM25F). Frequencies and scores are integers, so that their
// sums do not depend on the order of addition: a document scores the same in any arrangement of
// segments.
#pragma once

#include <cmath>
#include <cstdint>
#include <string_view>

#include "index/format/format.hpp"

namespace ds {

// A term's occurrences in a document, weighted by section and discounted for length.
using Frequency = uint64_t;
constexpr double frequency_unit = 0x1p24;

// 0 means no match.
using Score = uint64_t;
constexpr double score_unit = 0x1p32;

inline double points(Score score) {
    return static_cast<double>(score) / score_unit;
}

constexpr double bm25_k1 = 1.2;
constexpr double bm25_b = 0.75;

// The share of its score that a word keeps in a document that has only another form of the word.
constexpr double other_form_share = 0.8;

struct SectionTotals {
    uint64_t docs = 0;  // the documents that have the section
    uint64_t words = 0;

    double average() const {
        return docs == 0 ? 1 : static_cast<double>(words) / static_cast<double>(docs);
    }
};

// Returns the frequency that one occurrence of a term adds.
inline double occurrence_value(double weight, Norm norm, double average_length) {
    return weight / (1 - bm25_b + bm25_b * length_of(norm) / average_length);
}

inline double inverse_document_frequency(uint64_t matching, uint64_t all) {
    return std::log1p((static_cast<double>(all - matching) + 0.5) /
                      (static_cast<double>(matching) + 0.5));
}

// How the live documents use a term.
struct TermUse {
    uint64_t docs = 0;
    uint64_t repeats = 0;  // see repeats_in()
};

// Returns how much a term says about a document: its inverse document frequency, raised if the
// documents that have the term tend to repeat it. A text repeats what it is about, such as "quota",
// but has a word such as "show" only in passing, although the two may be equally rare.
inline double term_weight(TermUse use, uint64_t all) {
    // A term of a few documents is assumed to be in this many more, once in each.
    constexpr double prior_docs = 3;
    constexpr double exponent = 0.75;
    const double occurrences =
        1 + static_cast<double>(use.repeats) / (static_cast<double>(use.docs) + prior_docs);
    return inverse_document_frequency(std::min(use.docs, all), all) *
           std::pow(occurrences, exponent);
}

// Turns a frequency into a score. The score never falls as the frequency rises, even after
// rounding.
class Saturation {
public:
    explicit Saturation(double idf) : limit_(idf * (bm25_k1 + 1) * score_unit) {}

    Score score(Frequency frequency) const {
        if (frequency == 0) {
            return 0;
        }
        return 1 +
               static_cast<Score>(limit_ - limit_ * half / (half + static_cast<double>(frequency)));
    }

    Score limit() const { return 1 + static_cast<Score>(limit_); }

    // Returns a lower bound for the frequency that a match needs to score at least `need`.
    Frequency least_for(Score need) const {
        const double wanted = std::min(static_cast<double>(need) - 2, limit_ * (1 - 1e-9));
        return wanted <= 0 ? 1
                           : 1 + static_cast<Frequency>(0.999 * half * wanted / (limit_ - wanted));
    }

private:
    static constexpr double half = bm25_k1 * frequency_unit;
    double limit_;
};

}  // namespace ds
