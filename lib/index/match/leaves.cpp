#include "index/match/leaves.hpp"

#include "base/deadline.hpp"
#include "index/match/position_matchers.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

// A reading of a phrase chooses one stem for each word. At most this many readings are matched.
constexpr size_t most_readings = 16;

}  // namespace

Leaves::Restriction::Restriction(const Snapshot& snapshot, const Weights& weights,
                                 const std::string& section)
    : weighting(snapshot, weights, section) {
    for (const LiveSegment& live : snapshot.segments()) {
        by_segment.emplace_back(weighting, live.segment());
    }
}

Leaves::Restriction& Leaves::restriction(const std::string& section) {
    return restrictions_.try_emplace(section, lexicon_.snapshot(), weights_, section).first->second;
}

std::vector<Leaf> Leaves::make(const Query& term, Partition partition) {
    const double rarity = idf(term);
    std::vector<Leaf> leaves;
    if (term.kind == Query::Kind::prefix) {
        if (const auto& docs = gather(term).by_partition[partition]; !docs.empty()) {
            leaves.push_back({match_gathered(docs, rarity), term.wordings.data(), rarity});
        }
        return leaves;
    }

    SegmentWeighting& weighting = restriction(term.section).by_segment[partition.segment];
    for (const Wording& wording : term.wordings) {
        const double worth = rarity * wording.share;
        for (const std::vector<WordTerms>& terms : readings(term, wording, partition)) {
            if (terms.size() == 1) {
                leaves.push_back({match_word(weighting, terms.front(), worth), &wording, rarity});
            } else if (term.kind == Query::Kind::words) {
                leaves.push_back(
                    {match_phrase(weighting, wording.words, terms, worth), &wording, rarity});
            } else if (terms[0].stem.offset != terms[1].stem.offset) {
                leaves.push_back({match_near(weighting, terms, worth), &wording, rarity});
            }
        }
    }
    return leaves;
}

double Leaves::idf(const Query& term) {
    if (term.kind == Query::Kind::prefix) {
        return inverse_document_frequency(gather(term).docs, lexicon_.snapshot().doc_count());
    }
    Lexicon& lexicon = lexicon_for(term);
    if (term.kind == Query::Kind::near) {
        return std::min(lexicon.idf(term.typed()[0].text), lexicon.idf(term.typed()[1].text));
    }

    std::optional<double> least;
    for (const Wording& wording : term.wordings) {
        double sum = 0;
        bool occurs = true;
        for (const Word& word : wording.words) {
            sum += lexicon.idf(word.text);
            occurs = occurs && lexicon.look_up(word.text).docs > 0;
        }
        least = occurs ? std::min(sum, least.value_or(sum)) : least;
    }
    return least.value_or(0);
}

std::vector<std::vector<WordTerms>> Leaves::readings(const Query& term, const Wording& wording,
                                                     Partition partition) {
    std::vector<std::vector<WordTerms>> all(1);
    for (const Word& word : wording.words) {
        const WordEntry& entry = lexicon_for(term).look_up(word.text);
        const auto found = entry.senses.find(partition.language);
        if (found == entry.senses.end()) {
            return {};
        }

        const std::vector<Sense>& senses = found->second;
        const size_t before = all.size();
        all.resize(std::min(before * senses.size(), most_readings));
        for (size_t i = all.size(); i-- > 0;) {
            const Sense& sense = senses[i / before];
            if (i >= before) {
                all[i] = all[i % before];
            }
            all[i].push_back({sense.stems[partition.segment],
                              sense.forms.empty() ? std::nullopt
                                                  : std::optional(sense.forms[partition.segment])});
        }
    }
    std::erase_if(all, [](const std::vector<WordTerms>& terms) {
        return std::ranges::any_of(terms,
                                   [](const WordTerms& word) { return word.stem.docs == 0; });
    });
    return all;
}

Leaves::Gathered& Leaves::gather(const Query& prefix) {
    const std::string start = fold_accents(prefix.typed().front().text);
    const auto [known, is_new] = prefixes_.try_emplace({prefix.section, start});
    Gathered& gathered = known->second;
    if (!is_new) {
        return gathered;
    }

    const auto segments = lexicon_.snapshot().segments();
    Restriction& weights = restriction(prefix.section);
    std::vector<Frequency> frequencies;
    Partition partition{};
    const auto put_away = [&] {
        count_work(frequencies.size());
        std::vector<DocFrequency>& docs = gathered.by_partition[partition];
        for (DocId doc = 0; doc < frequencies.size(); ++doc) {
            if (frequencies[doc] > 0 && segments[partition.segment].is_live(doc)) {
                docs.push_back({doc, frequencies[doc]});
                ++gathered.docs;
            }
        }
        frequencies.clear();
    };

    lexicon_for(prefix).each_term(start, [&](const WordTerm& term) {
        if (const Partition next{term.segment, term.language}; next != partition) {
            put_away();
            partition = next;
        }
        const Segment& segment = segments[term.segment].segment();
        frequencies.resize(segment.doc_count());
        for (PostingsCursor cursor = segment.postings(term.info); cursor.doc() != no_doc;
             cursor.next()) {
            if (term.is_form || cursor.plain()) {
                frequencies[cursor.doc()] += weights.by_segment[term.segment].frequency(cursor);
            }
        }
    });
    put_away();
    return gathered;
}

}  // namespace ds
