#include "index/plan.hpp"

#include "index/word_matchers.hpp"

namespace ds {

Plan::Restriction::Restriction(const Snapshot& snapshot, const std::string& section)
    : weighting(snapshot, section) {
    for (const LiveSegment& live : snapshot.segments()) {
        by_segment.emplace_back(weighting, live.segment());
    }
}

Plan::Plan(const Snapshot& snapshot, const Query& query)
    : snapshot_(snapshot),
      segments_(snapshot.segments()),
      stemmer_(snapshot.manifest().settings.stemming),
      matchers_(build(query)) {}

Plan::Restriction& Plan::restriction(const std::string& section) {
    return restrictions_.try_emplace(section, snapshot_, section).first->second;
}

Plan::Matchers Plan::build(const Query& query) {
    if (query.kind == Query::Kind::words) {
        return build_words(query);
    }
    if (query.kind == Query::Kind::prefix) {
        return build_prefix(query);
    }

    auto children = build_by_segment(query.children);
    auto excluded = build_by_segment(query.excluded);
    Matchers matchers;
    for (size_t i = 0; i < segments_.size(); ++i) {
        matchers.push_back(query.kind == Query::Kind::any
                               ? match_any(std::move(children[i]))
                               : match_all(std::move(children[i]), std::move(excluded[i]),
                                           segments_[i].segment().doc_count()));
    }
    return matchers;
}

std::vector<std::vector<MatcherPtr>> Plan::build_by_segment(std::span<const Query> queries) {
    std::vector<std::vector<MatcherPtr>> by_segment(segments_.size());
    for (const Query& query : queries) {
        Matchers matchers = build(query);
        for (size_t i = 0; i < segments_.size(); ++i) {
            by_segment[i].push_back(std::move(matchers[i]));
        }
    }
    return by_segment;
}

Plan::Matchers Plan::build_words(const Query& query) {
    std::vector<std::vector<TermInfo>> stems(segments_.size());
    double idf = 0;
    for (const std::string& word : query.words) {
        const std::string_view stem = stemmer_.stem(word);
        uint64_t docs = 0;
        for (size_t i = 0; i < segments_.size(); ++i) {
            docs += segments_[i].docs_with(
                stems[i].emplace_back(segments_[i].segment().find_term(stem)));
        }
        idf += inverse_document_frequency(docs, snapshot_.doc_count());
    }

    const std::string& first = query.words.front();
    const bool is_plain = stemmer_.stem(first) == first;
    Matchers matchers;
    for (size_t i = 0; i < segments_.size(); ++i) {
        const Segment& segment = segments_[i].segment();
        SegmentWeighting& weighting = restriction(query.section).by_segment[i];
        if (query.words.size() > 1) {
            matchers.push_back(match_phrase(segment, weighting, stems[i], idf));
        } else {
            const auto form =
                is_plain ? std::nullopt : std::optional(segment.find_term(form_term(first)));
            matchers.push_back(match_word(segment, weighting, stems[i].front(), form, idf));
        }
    }
    return matchers;
}

Plan::Matchers Plan::build_prefix(const Query& query) {
    std::vector<std::vector<DocFrequency>> gathered;
    uint64_t docs = 0;
    for (size_t i = 0; i < segments_.size(); ++i) {
        gathered.push_back(gather_prefix(segments_[i], restriction(query.section).by_segment[i],
                                         query.words.front()));
        docs += gathered.back().size();
    }

    Matchers matchers;
    for (std::vector<DocFrequency>& list : gathered) {
        matchers.push_back(match_gathered(std::move(list),
                                          inverse_document_frequency(docs, snapshot_.doc_count())));
    }
    return matchers;
}

}  // namespace ds
