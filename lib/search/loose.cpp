#include "search/loose.hpp"

#include "base/utf8.hpp"
#include "search/repair.hpp"
#include "text/fold.hpp"
#include "text/question.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

using QueryKind = Query::Kind;
using Stress = Query::Stress;

// A row of this many terms is a question.
constexpr size_t shortest_question = 3;
// The documents with all the words are enough if they fill two pages, or are one in `enough_among`.
constexpr uint64_t always_enough = 20;
constexpr uint64_t enough_among = 50;
constexpr uint64_t plenty = 200;
constexpr size_t most_repairs = 6;
constexpr size_t most_checked_terms = 32;

// A word is rare if at most this many documents have it, or at most one in `rare_among`.
constexpr uint64_t always_rare = 5;
constexpr uint64_t rare_among = 30;

// The share of the score for the words that stand in for a typed word, and for a typed word that
// was taken for a typo.
constexpr double stand_in_share = 0.7;
constexpr double typo_share = 0.3;

template <class Visit>
void each_part(Query& part, const Visit& visit) {
    for (Query& child : part.children) {
        each_part(child, visit);
    }
    visit(part);
}

bool is_cjk(const Query& term) {
    return stands_alone(kind_of(term.typed().front().text));
}

class Loosener {
public:
    Loosener(const Engine& engine, std::string_view text, const SearchOptions& options)
        : engine_(engine),
          options_(options),
          probe_(engine, options),
          text_(with_plain_marks(text)) {}

    LooseQuery run(Repairs repairs) {
        parse();
        if (repairs == Repairs::allowed) {
            repair_terms();
        }
        note_exclusions();
        if (!settle() && !retry(&Loosener::open_ends) && !retry(&Loosener::add_margins) &&
            !retry(&Loosener::open_ends_in_margins)) {
            done_ = {.excluded = std::move(done_.excluded), .unexcluded = done_.unexcluded};
        }
        return {engine_.completed(std::move(query_), options_),
                std::string(language_.is_certain ? language_.code : ""), std::move(done_)};
    }

private:
    bool is_loose(const Query& term) const {
        return term.kind == QueryKind::words && !term.quoted && term.stress != Stress::required &&
               term.section == options_.section && !term.is_prefix() && term.place.size() > 0;
    }

    std::string typed(const Query& term) const { return std::string(term.place.of(text_)); }
    std::string lower(const Query& term) const {
        return fold_case(replaced(term.place.of(text_), "’", "'"));
    }

    // Returns the terms that say what the query is about, and that may be changed.
    std::vector<Query*> loose_terms() {
        std::vector<Query*> terms;
        each_part(query_, [&](Query& part) {
            if (is_loose(part) && part.stress != Stress::common) {
                terms.push_back(&part);
            }
        });
        return terms;
    }

    void parse() {
        query_ = engine_.parse_text(text_, options_);
        std::vector<std::string> words;
        for (const Query* term : loose_terms()) {
            words.push_back(lower(*term));
        }
        language_ = language_of_question(
            words, options_.languages.empty() ? "" : std::string_view(options_.languages.front()));
        each_part(query_, [&](Query& part) {
            if (part.typed_in_a_row && !language_.code.empty()) {
                mark_fillers(part);
            }
            glue_neighbours(part);
        });
    }

    // The query's language decides, so that "how" does not count as a word in Spanish documents.
    void mark_fillers(Query& row) const {
        const auto is_dispensable = [&](const Query& term) {
            return is_loose(term) && term.stress == Stress::none &&
                   (row.children.size() >= shortest_question || is_cjk(term)) &&
                   is_filler(lower(term), language_.code);
        };
        const bool has_subject = !std::ranges::all_of(row.children, is_dispensable);
        for (Query& term : row.children) {
            if (is_loose(term) && has_subject) {
                term.stress = is_dispensable(term) ? Stress::common : Stress::literal;
            }
        }
    }

    std::vector<std::string> reader_languages() {
        std::vector<std::string> languages = options_.languages;
        if (language_.is_certain) {
            languages.emplace_back(language_.code);
        }
        const auto add = [&](const Limit& limit) {
            if (limit.kind == Limit::Kind::label && limit.facet == Facet::lang) {
                languages.push_back(limit.values.front());
            }
        };
        std::ranges::for_each(options_.limits, add);
        each_part(query_, [&](const Query& part) { add(part.limit); });
        return languages;
    }

    std::vector<std::pair<const Query*, Repair>> find_repairs() {
        const uint64_t rare = std::max(always_rare, engine_.doc_count() / rare_among);
        std::vector<Query*> terms = loose_terms();
        terms.resize(std::min(terms.size(), most_checked_terms));
        Repairer repairer(probe_, reader_languages(), terms.size() == 1);
        std::vector<std::pair<const Query*, Repair>> repairs;
        std::vector<const Query*> unknown;
        for (const Query* term : terms) {
            if (terms.size() > 1 && is_filler_anywhere(lower(*term))) {
                continue;
            }
            const uint64_t docs = probe_.count(*term, rare + 1);
            Repair repair = docs > 0 && docs <= rare && repairs.size() < most_repairs
                                ? repairer.for_rare(*term, docs)
                                : Repair();
            if (docs == 0) {
                unknown.push_back(term);
            } else if (repair.kind == Repair::Kind::none) {
                repairer.add_context(*term);
            } else {
                repairer.add_context(term_for(fold_case(repair.text)));
                repairs.emplace_back(term, std::move(repair));
            }
        }
        // A synonym or another alternative may make up for a word that no document has.
        if (!unknown.empty() && (options_.any || !probe_.exists(query_))) {
            unknown.resize(std::min(unknown.size(), most_repairs - repairs.size()));
            for (const Query* term : unknown) {
                repairs.emplace_back(term, repairer.for_unknown(*term, typed(*term)));
            }
        }
        return repairs;
    }

    // Corrections change the text, which is then parsed again. Other repairs add wordings.
    void repair_terms() {
        Edits edits;
        Edits corrections;
        StringMap<Repair> by_word;
        for (auto& [term, repair] : find_repairs()) {
            if (repair.kind == Repair::Kind::correction) {
                corrections.set(term->place, repair.text);
            }
            if (!repair.text.empty()) {
                edits.set(term->place, repair.text);
            }
            const std::string word = repair.text.empty() ? lower(*term) : fold_case(repair.text);
            by_word[word] = std::move(repair);
        }
        done_.corrected = corrections.empty() ? "" : corrections.applied_to(text_);
        if (!edits.empty()) {
            text_ = edits.applied_to(text_);
            parse();
        }
        for (Query* term : loose_terms()) {
            if (const auto repair = by_word.find(lower(*term)); repair != by_word.end()) {
                add_wordings(*term, repair->second);
            }
        }
    }

    void add_wordings(Query& term, const Repair& repair) {
        if (repair.kind == Repair::Kind::start) {
            add_start(term);
        } else if (repair.kind == Repair::Kind::end) {
            done_.ends.push_back(typed(term));
        }
        for (const std::string& other : repair.others) {
            term.wordings.push_back(
                {{{other}}, repair.kind == Repair::Kind::end ? stand_in_share : typo_share});
        }
    }

    void add_start(Query& term) {
        if (std::ranges::count(term.wordings, WordEnd::open, &Wording::word_end) == 0) {
            for (std::string& start : spellings_of_start(term.typed().front().text)) {
                term.wordings.push_back({{{std::move(start)}}, stand_in_share, WordEnd::open});
            }
            done_.starts.push_back(typed(term));
        }
    }

    // People type "time zone" and "set up" for timezone and setup. The one word then stands for
    // both.
    void glue_neighbours(Query& row) const {
        const auto is_plain = [&](const Query& term) {
            return is_loose(term) && term.typed().size() == 1 && !is_cjk(term);
        };
        for (size_t i = 1; row.typed_in_a_row && i < row.children.size(); ++i) {
            Query& left = row.children[i - 1];
            Query& right = row.children[i];
            if (!is_plain(left) || !is_plain(right) || left.stress == Stress::common ||
                is_digit(left.typed()[0].text.back())) {
                continue;
            }
            const std::string glued = left.typed()[0].text + right.typed()[0].text;
            if (probe_.exists(term_for(glued, WordEnd::as_written))) {
                left.wordings.push_back({{{glued}}});
                right.wordings.push_back(left.wordings.back());
            }
        }
    }

    // In "python -m venv" the minus sign was hardly meant to exclude anything.
    void note_exclusions() {
        Edits undone;
        each_part(query_, [&](const Query& part) {
            for (const Query& excluded : part.excluded) {
                const Span place = excluded.place;
                if (place.size() > 0 && place.begin > 0 && text_[place.begin - 1] == '-' &&
                    probe_.exists(excluded)) {
                    const std::string words = typed(excluded);
                    done_.excluded.push_back(words);
                    undone.set(
                        {place.begin - 1, place.end},
                        words.find_first_of("\"(:*") == words.npos ? "\"-" + words + '"' : words);
                }
            }
        });
        done_.unexcluded = undone.empty() ? "" : undone.applied_to(text_);
    }

    // Lets every word be the start of a longer word too.
    bool open_ends() {
        const size_t before = done_.starts.size();
        for (Query* term : loose_terms()) {
            if (term->typed().size() == 1 && done_.starts.size() < most_repairs &&
                count_code_points(term->typed().front().text) >= shortest_start &&
                !is_filler_anywhere(lower(*term))) {
                add_start(*term);
            }
        }
        return done_.starts.size() > before;
    }

    // What is excluded must not be in the margin either.
    void extend_to_margins(Query& part) {
        for (std::vector<Query>* parts : {&part.children, &part.excluded}) {
            std::ranges::for_each(*parts, [&](Query& one) { extend_to_margins(one); });
        }
        if (part.kind == QueryKind::words && part.section.empty() &&
            part.stress != Stress::common) {
            Query in_margin = part;
            in_margin.section = margin_section;
            const Query either{.stress = part.stress,
                               .children = {part, std::move(in_margin)},
                               .place = is_loose(part) ? part.place : Span(),
                               .label = is_loose(part) ? typed(part) : ""};
            part = either;
            done_.margins = true;
        }
    }

    bool add_margins() {
        extend_to_margins(query_);
        return done_.margins;
    }

    bool open_ends_in_margins() { return open_ends() && add_margins(); }

    // Keeps the change only if the query then finds something.
    bool attempt(bool (Loosener::*change)(), const std::function<bool()>& succeeds) {
        Query before = query_;
        Loosening said = done_;
        if ((this->*change)() && succeeds()) {
            return true;
        }
        query_ = std::move(before);
        done_ = std::move(said);
        return false;
    }

    bool retry(bool (Loosener::*change)()) {
        return attempt(change, [&] { return settle(); });
    }

    Query relaxed(bool keeps_short_rows, bool needs_half) const {
        Query query = query_;
        each_part(query, [&](Query& part) {
            if (part.typed_in_a_row &&
                (!keeps_short_rows || part.children.size() >= shortest_question)) {
                relax(part, needs_half);
            }
        });
        return query;
    }

    // Decides how many of each row's terms a document needs. If enough documents have all of them,
    // a question needs half of its terms and a shorter row needs all. Half is also needed if that
    // still finds plenty. Otherwise one term will do. Returns whether anything matches.
    bool settle() {
        bool is_question = false;
        bool has_row = false;
        each_part(query_, [&](const Query& part) {
            has_row = has_row || part.typed_in_a_row;
            is_question |= part.typed_in_a_row && part.children.size() >= shortest_question;
        });
        const uint64_t enough = std::min(always_enough, 1 + engine_.doc_count() / enough_among);
        uint64_t whole = probe_.count_found(query_, has_row ? enough : 1);
        if (whole == 0 && has_row && !is_question && !done_.margins) {
            attempt(&Loosener::open_ends,
                    [&] { return (whole = probe_.count_found(query_, enough)) > 0; });
        }

        Query chosen = relaxed(whole >= enough, true);
        if (whole < enough && !(is_question && probe_.count_found(chosen, plenty) >= plenty)) {
            chosen = relaxed(false, false);
            if (whole == 0 && !(has_row && probe_.finds(chosen))) {
                return false;
            }
        }
        query_ = std::move(chosen);
        done_.lacks_words = whole == 0;
        return true;
    }

    // What the user has put in quotes or brackets, or has tied to a section, stays required.
    void relax(Query& row, bool needs_half) const {
        row.needs_half = needs_half && row.kind == QueryKind::all;
        for (Query& term : row.children) {
            if (is_loose(term) || term.is_prefix()) {
                term.label = typed(term);
            } else if (term.label.empty() && row.kind == QueryKind::all) {
                term.stress = Stress::required;
            }
        }
        row.kind = QueryKind::any;
    }

    const Engine& engine_;
    const SearchOptions& options_;
    Probe probe_;
    std::string text_;
    Query query_;
    QuestionLanguage language_;
    Loosening done_;
};

}  // namespace

LooseQuery loosen(const Engine& engine, std::string_view text, const SearchOptions& options,
                  Repairs repairs) {
    return Loosener(engine, text, options).run(repairs);
}

}  // namespace ds
