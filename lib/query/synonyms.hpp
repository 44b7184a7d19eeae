// Adds synonyms to queries, from lists of equivalent words and phrases. ds-query(1) gives their
// format.
#pragma once

#include "base/strings.hpp"
#include "query/query.hpp"

namespace ds {

// The text of one file.
struct SynonymList {
    std::string name;
    std::string text;

    bool operator==(const SynonymList&) const = default;
};

class Synonyms {
public:
    // Throws an Error that names the first invalid line.
    explicit Synonyms(std::span<const SynonymList> lists = {});

    // Gives each term its synonyms, unless it is in quotes.
    void widen(Query& query) const;

private:
    void add(const SynonymList& list);
    void relate(std::span<const Wording> from, std::span<const Wording> to);
    void widen_row(Query& row) const;

    StringMap<std::vector<Wording>> by_stems_;
    size_t most_words_ = 0;
};

}  // namespace ds
