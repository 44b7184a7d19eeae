#include "index/match/leaves.hpp"

#include "base/deadline.hpp"
#include "base/utf8.hpp"
#include "index/match/frequency_sums.hpp"
#include "index/match/position_matchers.hpp"
#include "query/definition.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

// A reading of a phrase chooses one stem for each word. At most this many readings are matched.
constexpr size_t most_readings = 16;

bool is_compound(const Wording& wording) {
    return least_rest(wording.word_end) > 0;
}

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

// A word of everyday use is a heading or an option somewhere, without being defined there.
double Leaves::share_for_common(const Query& name) {
    constexpr double always_uncommon = 200;
    constexpr double uncommon_among = 25;
    if (name.typed().size() > 1) {
        return 1;
    }
    const auto docs = static_cast<double>(lexicon_.look_up(name.typed().front().text).docs);
    const auto all = static_cast<double>(lexicon_.snapshot().doc_count());
    return std::min(1.0, std::max(always_uncommon, all / uncommon_among) / std::max(docs, 1.0));
}

// A name that most documents define, such as "Summary", says little about any of them.
std::vector<Leaf> Leaves::make_definition(const Query& term, Partition partition) {
    const Snapshot& snapshot = lexicon_.snapshot();
    std::vector<Leaf> leaves;
    if (!snapshot.sections().contains(definition_section) || !counts("headings")) {
        return leaves;
    }
    for (const Wording& wording : term.wordings) {
        const std::string key = definition_key(wording.text());
        const WordEntry* entry = key.empty() ? nullptr : &definition_lexicon_.look_up(key);
        if (entry == nullptr || !entry->senses.contains(partition.language)) {
            continue;
        }
        const TermInfo& info = entry->senses.at(partition.language)[0].stems[partition.segment];
        if (info.docs > 0) {
            const double uniqueness =
                definition_lexicon_.idf(key) / inverse_document_frequency(1, snapshot.doc_count());
            const double weight = idf_of(term, term.wordings.front()) * uniqueness * uniqueness *
                                  share_for_common(term);
            leaves.push_back({match_presence(snapshot.segments()[partition.segment].segment(), info,
                                             weight * wording.share),
                              &wording, weight});
        }
    }
    return leaves;
}

std::vector<Leaf> Leaves::make(const Query& term, Partition partition) {
    if (term.kind == Query::Kind::definition) {
        return make_definition(term, partition);
    }
    double weight = idf(term);
    std::vector<Leaf> leaves;
    SegmentWeighting& weighting = restriction(term.section).by_segment[partition.segment];
    for (const Wording& wording : term.wordings) {
        if (wording.word_end != WordEnd::inflected) {
            Gathered& gathered = gather(
                term, wording, is_compound(wording) ? mask_of(partition.language) : all_languages);
            if (const auto& docs = gathered.by_partition[partition]; !docs.empty()) {
                weight = weight > 0 ? weight
                                    : term_weight(gathered.use, lexicon_.snapshot().doc_count());
                leaves.push_back({match_gathered(docs, weight * wording.share), &wording, weight});
            }
            continue;
        }
        const double worth = weight * wording.share;
        for (const std::vector<WordTerms>& terms : readings(term, wording, partition)) {
            if (terms.size() == 1) {
                leaves.push_back({match_word(weighting, terms.front(), worth), &wording, weight});
            } else if (term.kind == Query::Kind::words) {
                leaves.push_back(
                    {match_phrase(weighting, wording.words, terms, worth), &wording, weight});
            } else if (terms[0].stem.offset != terms[1].stem.offset) {
                leaves.push_back({match_near(weighting, terms, worth), &wording, weight});
            }
        }
    }
    return leaves;
}

// Returns 0 if the wording does not occur. Compounds are left out, since each language has its own.
double Leaves::idf_of(const Query& term, const Wording& wording) {
    if (wording.word_end != WordEnd::inflected) {
        const TermUse use =
            is_compound(wording) ? TermUse() : gather(term, wording, all_languages).use;
        return use.docs == 0 ? 0 : term_weight(use, lexicon_.snapshot().doc_count());
    }
    Lexicon& lexicon = lexicon_for(term);
    double sum = 0;
    for (const Word& word : wording.words) {
        if (lexicon.look_up(word.text).docs == 0) {
            return 0;
        }
        sum += lexicon.idf(word.text);
    }
    return sum;
}

double Leaves::rarity(const Query& term) {
    double sum = 0;
    for (const Word& word : term.typed()) {
        const uint64_t docs = term.is_prefix()
                                  ? gather(term, term.wordings.front(), all_languages).use.docs
                                  : lexicon_for(term).look_up(word.text).docs;
        sum += inverse_document_frequency(docs, lexicon_.snapshot().doc_count());
    }
    return sum;
}

double Leaves::idf(const Query& term) {
    if (term.kind == Query::Kind::near) {
        Lexicon& lexicon = lexicon_for(term);
        return std::min(lexicon.idf(term.typed()[0].text), lexicon.idf(term.typed()[1].text));
    }
    double least = 0;
    for (const Wording& wording : term.wordings) {
        const double own = idf_of(term, wording);
        least = least == 0 || (own > 0 && own < least) ? own : least;
    }
    return least;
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

Leaves::Gathered& Leaves::gather(const Query& prefix, const Wording& wording,
                                 LanguageMask languages) {
    const std::string start = fold_accents(wording.words.front().text);
    const auto [known, is_new] =
        prefixes_.try_emplace({prefix.section, start, wording.word_end, languages});
    Gathered& gathered = known->second;
    if (!is_new) {
        return gathered;
    }

    const auto segments = lexicon_.snapshot().segments();
    Restriction& weights = restriction(prefix.section);
    FrequencySums sums;
    Partition partition{};
    const auto put_away = [&] {
        const std::vector<FrequencySums::Sum> found = sums.take();
        count_work(found.size());
        std::vector<DocFrequency>& docs = gathered.by_partition[partition];
        for (const FrequencySums::Sum& sum : found) {
            if (segments[partition.segment].is_live(sum.doc)) {
                docs.push_back({sum.doc, sum.frequency});
                gathered.use = {gathered.use.docs + 1, gathered.use.repeats + sum.repeats};
            }
        }
    };
    lexicon_for(prefix).each_term(start, languages, [&](const WordTerm& term) {
        if (!admits_rest(wording.word_end, count_code_points(term.word.substr(start.size())))) {
            return;
        }
        if (const Partition next{term.segment, term.language}; next != partition) {
            put_away();
            partition = next;
        }
        const Segment& segment = segments[term.segment].segment();

        for (PostingsCursor cursor = segment.postings(term.info); cursor.doc() != no_doc;
             cursor.next()) {
            if (term.is_form || cursor.plain()) {
                sums.add({cursor.doc(), repeats_in(cursor.counts()),
                          weights.by_segment[term.segment].frequency(cursor)},
                         segment.doc_count());
            }
        }
    });
    put_away();
    return gathered;
}

}  // namespace ds
