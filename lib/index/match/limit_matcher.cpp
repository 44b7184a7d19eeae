#include "index/match/limit_matcher.hpp"

#include "base/deadline.hpp"

namespace ds {
namespace {

// The score of a page that the query names by its URL. It is higher than the words of that URL
// could score in any document.
constexpr Score page_score = static_cast<Score>(1000 * score_unit);

struct DocRange {
    DocId begin;
    DocId end;
};

// Documents are numbered in the order of their URLs.
std::vector<DocRange> ranges_of(const Segment& segment, const Limit& limit) {
    if (limit.kind != Limit::Kind::url && limit.kind != Limit::Kind::page) {
        return {{0, segment.doc_count()}};
    }
    std::vector<DocRange> ranges;
    for (const std::string& url : limit.values) {
        const DocId begin = segment.lower_bound(url, 0);
        const char after = limit.kind == Limit::Kind::page ? '\0' : '\xFF';
        ranges.push_back({begin, segment.lower_bound(url + after, begin)});
    }
    std::ranges::sort(ranges, {}, &DocRange::begin);
    return ranges;
}

uint64_t size_of(std::span<const DocRange> ranges) {
    uint64_t size = 0;
    for (const DocRange& range : ranges) {
        size += range.end - range.begin;
    }
    return size;
}

class LimitMatcher : public Matcher {
public:
    LimitMatcher(const Segment& segment, Language language, Limit limit,
                 std::vector<DocRange> ranges)
        : Matcher(size_of(ranges)),
          segment_(segment),
          language_(language),
          limit_(std::move(limit)),
          extension_(limit_.extension()),
          ranges_(std::move(ranges)),
          verdicts_(segment.labels().size()) {}

    Window window(DocId from, DocId /*reach*/) override {
        const auto range = range_from(from);
        if (range == ranges_.end()) {
            return {last_doc, 0};
        }
        return from < range->begin ? Window{range->begin - 1, 0} : Window{range->end - 1, score()};
    }

    Score ceiling() override { return score(); }
    Score score() final { return limit_.kind == Limit::Kind::page ? page_score : 1; }

private:
    enum class Verdict : uint8_t { unknown, admitted, refused, other_language };

    std::vector<DocRange>::iterator range_from(DocId doc) {
        return std::ranges::find_if(ranges_, [&](DocRange range) { return doc < range.end; });
    }

    DocId find(DocId doc, DocId last, Score /*need*/) override {
        for (auto range = range_from(doc); range != ranges_.end(); range = range_from(doc)) {
            for (doc = std::max(doc, range->begin); doc < range->end; ++doc) {
                if (doc > last || admits(doc)) {
                    return doc;
                }
            }
        }
        return no_doc;
    }

    bool admits(DocId doc) {
        count_work(1);
        const LabelsId id = segment_.labels().id_of(doc);
        if (verdicts_[id] == Verdict::unknown) {
            verdicts_[id] = judge(segment_.labels()[id]);
        }
        if (verdicts_[id] == Verdict::refused && !extension_.empty()) {
            const std::string_view url = segment_.url(doc);
            return equals_nocase(url.substr(url.size() - std::min(url.size(), extension_.size())),
                                 extension_);
        }
        if (verdicts_[id] != Verdict::admitted || limit_.kind != Limit::Kind::date) {
            return verdicts_[id] == Verdict::admitted;
        }
        const auto modified = segment_.labels().modified(doc);
        return modified && *modified >= limit_.from && *modified < limit_.until;
    }

    Verdict judge(const Labels& labels) const {
        if (labels.language != language_) {
            return Verdict::other_language;
        }
        return limit_.kind != Limit::Kind::label || limit_.admits_label(labels[limit_.facet])
                   ? Verdict::admitted
                   : Verdict::refused;
    }

    const Segment& segment_;
    Language language_;
    Limit limit_;
    std::string extension_;
    std::vector<DocRange> ranges_;
    std::vector<Verdict> verdicts_;  // indexed by LabelsId
};

}  // namespace

MatcherPtr match_limit(const Segment& segment, Language language, const Limit& limit) {
    return std::make_unique<LimitMatcher>(segment, language, limit, ranges_of(segment, limit));
}

MatcherPtr match_language(const Segment& segment, Language language) {
    return match_limit(segment, language, {.kind = Limit::Kind::url, .values = {""}});
}

}  // namespace ds
