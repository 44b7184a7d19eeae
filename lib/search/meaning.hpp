// Adds the closeness in meaning to a loose search.
#pragma once

#include "search/loose.hpp"

namespace ds {

struct QueryMeaning {
    VectorModel model;
    UnitVector vector;
    // The highest similarity of the query to some texts that mean nothing. Models differ much in
    // how similar they call unrelated texts, so a passage is measured against this.
    float chance = 0;
};

// Gets the meaning of queries from the server of an Embed line. Threads may share it.
class MeaningSource {
public:
    MeaningSource() = default;
    MeaningSource(const MeaningSource&) = delete;
    MeaningSource& operator=(const MeaningSource&) = delete;
    virtual ~MeaningSource() = default;

    // `kept` is the Embed line that the index has. Returns nothing if no line applies. Throws if
    // the server gives no usable answer in time.
    virtual std::optional<QueryMeaning> meaning_of(std::string_view text,
                                                   const EmbedServer& kept) = 0;
};

// Returns what meaning adds to the scores of documents. Takes back a correction in `loose` if the
// query makes more sense as it was typed, and notes there if the server fails.
std::vector<Lift> lifts_by_meaning(const Engine& engine, std::string_view text,
                                   const SearchOptions& options, LooseQuery& loose);

}  // namespace ds
