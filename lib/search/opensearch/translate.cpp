#include "search/opensearch/translate.hpp"

#include "query/definition.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

using Clauses = std::vector<std::string>;

constexpr std::string_view no_match = R"({"match_none":{}})";
// The share of their scores that the zones other than a word's best zone add.
constexpr double further_zone_share = 0.5;
constexpr double exact_form_boost = 0.3;
constexpr double definition_boost = 1.5;
constexpr double page_boost = 1000;
constexpr size_t near_slop = 8;

std::string quoted_json(std::string_view text) {
    std::string out;
    JsonWriter(out).value(text);
    return out;
}

// `kind` is a type of query, such as term or prefix.
std::string on_field(std::string_view kind, std::string_view field, std::string_view value,
                     double boost = 1) {
    return fmt::format(R"({{"{}":{{"{}":{{"value":{},"boost":{:.4f}}}}}}})", kind, field,
                       quoted_json(value), boost);
}

std::string best_of(const Clauses& clauses, double further_share, double boost = 1) {
    if (clauses.empty()) {
        return std::string(no_match);
    }
    return clauses.size() == 1 && boost == 1
               ? clauses.front()
               : fmt::format(R"({{"dis_max":{{"queries":[{}],"tie_breaker":{},"boost":{:.4f}}}}})",
                             join(clauses, ","), further_share, boost);
}

std::string with_bonuses(const std::string& required, const Clauses& bonuses) {
    return bonuses.empty() ? required
                           : fmt::format(R"({{"bool":{{"must":{},"should":[{}]}}}})", required,
                                         join(bonuses, ","));
}

// The embedded index applies weights to occurrences, whose value saturates. A cluster applies them
// to scores, so the weight is saturated here.
double boost_for(double weight) {
    return weight * (bm25_k1 + 1) / (weight + bm25_k1);
}

Clauses limit_ways(const Limit& limit) {
    Clauses ways;
    if (limit.kind == Limit::Kind::date) {
        ways.push_back(fmt::format(R"({{"range":{{"modified":{{"gte":{},"lt":{}}}}}}})",
                                   to_unix(limit.from), to_unix(limit.until)));
    }
    for (const std::string& value : limit.values) {
        if (limit.kind != Limit::Kind::label) {
            ways.push_back(on_field(limit.kind == Limit::Kind::url ? "prefix" : "term", "key",
                                    as_keyword(value)));
        } else if (limit.exact && value.empty()) {
            ways.push_back(fmt::format(R"({{"bool":{{"must_not":{{"exists":{{"field":"{}"}}}}}}}})",
                                       facet_names[limit.facet]));
        } else if (limit.exact) {
            ways.push_back(on_field("term", facet_names[limit.facet], as_keyword(value)));
        } else {
            ways.push_back(on_field("term", "limits", limit_keyword(limit.facet, value)));
        }
    }
    return ways;
}

class Translator {
public:
    explicit Translator(const Translation& translation) : translation_(translation) {}

    std::string whole(const Query& query) const {
        return with_bonuses(required(query), each(query.bonuses));
    }

private:
    Clauses each(std::span<const Query> queries) const {
        Clauses clauses;
        for (const Query& query : queries) {
            if (query.kind == Query::Kind::definition
                    ? translation_.has_definitions
                    : !translation_.is_lean || query.kind != Query::Kind::near) {
                clauses.push_back(whole(query));
            }
        }
        return clauses;
    }

    std::string required(const Query& query) const {
        switch (query.kind) {
        case Query::Kind::all:
            return fmt::format(R"({{"bool":{{"must":[{}],"must_not":[{}]}}}})",
                               join(each(query.children), ","), join(each(query.excluded), ","));
        case Query::Kind::any:
            return query.children.empty()
                       ? std::string(no_match)
                       : fmt::format(R"({{"bool":{{"should":[{}],"minimum_should_match":{}}}}})",
                                     join(each(query.children), ","), query.least_children());
        case Query::Kind::limit:
            return fmt::format(R"({{"constant_score":{{"filter":{},"boost":{}}}}})",
                               best_of(limit_ways(query.limit), 0),
                               query.limit.kind == Limit::Kind::page ? page_boost : 0);
        default:
            Clauses wordings;
            for (const Wording& wording : query.wordings) {
                wordings.push_back(query.kind == Query::Kind::definition ? definition(wording)
                                                                         : term(query, wording));
            }
            return best_of(wordings, 0);
        }
    }

    static std::string definition(const Wording& wording) {
        const SearchedZone zone{Zone::named, tag_of(definition_section), 1};
        return on_field("term", zone.field(Layer::words), zone.tag + definition_key(wording.text()),
                        definition_boost * wording.share);
    }

    // A word has no stars, question marks or backslashes that would need escapes.
    static std::string start(const std::string& word, WordEnd word_end, const SearchedZone& zone,
                             double boost) {
        const std::string field = zone.field(Layer::words);
        if (least_rest(word_end) > 0) {
            return on_field("wildcard", field,
                            zone.tag + word + std::string(least_rest(word_end), '?') + '*', boost);
        }
        return on_field(word_end == WordEnd::open ? "prefix" : "term", field, zone.tag + word,
                        boost);
    }

    std::string term(const Query& query, const Wording& wording) const {
        const std::string typed = fold_accents(wording.words.front().text);
        const bool is_bonus =
            query.kind == Query::Kind::near || query.stress == Query::Stress::incidental;
        Clauses zones;
        Clauses exact;
        for (const SearchedZone& zone : translation_.zones(query.section)) {
            const double boost = boost_for(zone.weight);
            // A query may have only a limited number of clauses, so the minor zones get no bonus
            // clauses.
            const bool is_minor = zone.zone != Zone::title && zone.zone != Zone::body;
            if (wording.word_end != WordEnd::inflected) {
                zones.push_back(start(typed, wording.word_end, zone, boost));
            } else if (wording.words.size() == 1) {
                zones.push_back(word(wording.words.front(), zone, boost));
                if (!is_minor && !translation_.is_lean) {
                    exact.push_back(on_field("term", zone.field(Layer::words), typed,
                                             boost * exact_form_boost));
                }
            } else if (!is_bonus) {
                zones.push_back(best_of({phrase(query, wording, zone, Layer::stems),
                                         phrase(query, wording, zone, Layer::parts)},
                                        0, boost));
            } else if (!is_minor) {
                zones.push_back(best_of({phrase(query, wording, zone, Layer::stems)}, 0, boost));
            }
        }
        const std::string any_form = best_of(zones, further_zone_share);
        return best_of({exact.empty() ? any_form : with_bonuses(any_form, {best_of(exact, 0)})}, 0,
                       wording.share);
    }

    std::string word(const Word& word, const SearchedZone& zone, double boost) const {
        Clauses stems;
        for (const std::string& stem : translation_.stems(word.text)) {
            stems.push_back(on_field("term", zone.field(Layer::stems), zone.tag + stem, boost));
        }
        return best_of(stems, 0);
    }

    std::string phrase(const Query& query, const Wording& wording, const SearchedZone& zone,
                       Layer layer) const {
        Clauses steps;
        for (const Word& word : wording.words) {
            const bool tied = word.join == Join::tight && !steps.empty() && layer == Layer::stems;
            const std::string lead = tied ? zone.tag + tied_mark : zone.tag;
            Clauses stems;
            for (const std::string& stem : translation_.stems(word.text)) {
                stems.push_back(on_field("span_term", zone.field(layer), lead + stem));
            }
            steps.push_back(stems.size() == 1 ? stems.front()
                                              : fmt::format(R"({{"span_or":{{"clauses":[{}]}}}})",
                                                            join(stems, ",")));
        }
        const bool near = query.kind == Query::Kind::near;
        return fmt::format(R"({{"span_near":{{"clauses":[{}],"slop":{},"in_order":{}}}}})",
                           join(steps, ","), near ? near_slop : 0, !near);
    }

    const Translation& translation_;
};

}  // namespace

std::string SearchedZone::field(Layer layer) const {
    return fmt::format("{}.{}", zone_names[zone], layer_names[layer]);
}

std::vector<SearchedZone> searched_zones(const Engine::SectionCounts& sections,
                                         const IndexSettings& settings, const Weights& weights,
                                         std::string_view restriction) {
    std::vector<SearchedZone> zones;
    std::vector<SearchedZone> usual;  // the sections that the zone `other` can replace
    bool all_usual = restriction.empty();
    for (const auto& [name, docs] : sections) {
        const double weight = section_weight(name, settings, weights, restriction);
        const bool in_other = is_in_other(name);
        all_usual = all_usual && (!in_other || weight == default_weight(name));
        if (weight > 0) {
            (in_other ? usual : zones).push_back({zone_of(name), tag_of(name), weight});
        }
    }
    if (all_usual && !usual.empty()) {
        usual = {{Zone::other, "", 1}};
    }
    std::ranges::move(usual, std::back_inserter(zones));
    return zones;
}

std::string translate(const Query& query, const Translation& translation) {
    return Translator(translation).whole(query);
}

}  // namespace ds
