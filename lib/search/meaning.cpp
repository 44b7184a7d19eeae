#include "search/meaning.hpp"

#include <cmath>
#include <set>

#include "search/admission.hpp"
#include "search/probe.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

// Meaning adds to the scores of this many documents, and makes hits of at most the first few.
constexpr size_t most_lifted = 1000;
constexpr size_t most_admitted = 20;

// A passage makes a hit if it goes at least this share of the way from chance to sameness.
constexpr double least_closeness = 0.2;
// If even the closest passage stays below this, meaning counts for less.
constexpr double telling_closeness = 0.12;
// Correcting a real typo brings a query at least this much closer to its passage.
constexpr double least_correction_gain = 0.1;

constexpr size_t checked_titles = 10;

// A product code, a version or an identifier, of which a model knows nothing.
bool is_code(const Query& term, std::string_view typed) {
    constexpr size_t longest_plain_number = 4;
    const bool has_digit = std::ranges::any_of(typed, is_digit);
    return term.kind == Query::Kind::words && !contains(typed, " ") &&
           (contains(typed, "_") || (has_digit && (typed.size() > longest_plain_number ||
                                                   !std::ranges::all_of(typed, is_digit))));
}

// Limits a number of words to those that it takes to tell what a document is about. No document has
// all the words of a long question, and the best hit is none the worse for that.
double telling(size_t words) {
    constexpr size_t enough = 3;
    return static_cast<double>(std::clamp<size_t>(words, 1, enough));
}

std::vector<std::string> folded_words(std::string_view text) {
    std::vector<std::string> words;
    for (WordScanner scanner(text); scanner.next();) {
        words.push_back(fold(scanner.spelling()));
    }
    return words;
}

// One wording of the query, with the documents that are closest to it.
class MeaningSearch {
public:
    MeaningSearch(const Engine& engine, std::string_view text, const SearchOptions& options)
        : engine_(engine), options_(options) {
        const Query query = engine.parse(text, options);
        condition_ = Admission(engine, query, Admission::Demands::hold).condition();

        std::vector<Query> demands;
        size_t done = 0;
        each_term(query, [&](const Query& term) {
            const std::string_view typed = term.place.of(text);
            if (term.place.begin >= done && term.place.end <= text.size()) {
                words_.append(term.place.begin > done && !words_.empty() ? " " : "").append(typed);
                done = term.place.end;
            }
            // Only documents that have a code may rise, so that none of them falls behind the
            // others.
            if (!is_code(term, typed)) {
                has_plain_words_ = true;
            } else if (Probe(engine, options).exists(term)) {
                demands.push_back(term);
            }
        });
        if (!demands.empty()) {
            demands.push_back(condition_.value_or(all_of({})));
            condition_ = all_of(std::move(demands));
        }
    }

    void look(const Query& by_words) {
        const auto meaning = has_plain_words_ && !words_.empty()
                                 ? options_.meanings->meaning_of(words_, engine_.tuning().embed)
                                 : std::nullopt;
        if (!meaning) {
            return;
        }
        chance_ = meaning->chance;
        close_ = engine_.closest(
            {meaning->model, meaning->vector, condition_, by_words, options_, most_lifted});
        std::ranges::sort(close_, [](const CloseDocument& a, const CloseDocument& b) {
            return std::tie(b.similarity, a.url) < std::tie(a.similarity, b.url);
        });
        StringSet seen;
        std::erase_if(close_,
                      [&](const CloseDocument& one) { return !seen.insert(one.url).second; });
        close_.resize(std::min(close_.size(), most_lifted));
    }

    double best_closeness() const { return close_.empty() ? 0 : closeness(close_.front()); }

    std::vector<Lift> lifts(const Query& by_words) const {
        if (best_closeness() <= 0) {
            return {};
        }
        const auto [full, titled] = weigh_words(by_words);
        const double best = close_.front().similarity;
        const double floor =
            close_.size() < most_lifted ? chance_ : std::max(close_.back().similarity, chance_);

        const double most = full * std::min(best_closeness() / telling_closeness, 1.0);

        std::vector<Lift> lifts;
        for (const std::string& url : titled) {
            lifts.push_back({url, most, false});
        }
        for (const CloseDocument& one : close_) {
            const double share = best > floor ? (one.similarity - floor) / (best - floor) : 1;
            if (share > 0 && !titled.contains(one.url)) {
                const bool admits =
                    lifts.size() < most_admitted &&
                    closeness(one) >= std::max(least_closeness, best_closeness() / 2);
                lifts.push_back({one.url, most * share, admits, one.passage});
            }
        }
        return lifts;
    }

private:
    double closeness(const CloseDocument& one) const {
        return (one.similarity - chance_) / std::max(1.0 - chance_, 1e-3);
    }

    // Returns about what a document with all the words would score, and the best hits whose title
    // is the query. Those get the highest lift, so that nothing overtakes them.
    std::pair<double, std::set<std::string>> weigh_words(const Query& by_words) const {
        const SearchOptions options{.weights = options_.weights, .snippets = false, .loose = true};
        const std::vector<std::string> words = folded_words(words_);
        size_t terms = 0;
        each_term(by_words, [&](const Query& term) {
            terms += term.stress == Query::Stress::common ? 0 : 1;
        });

        std::optional<double> full;
        std::set<std::string> titled;
        engine_.search(by_words, options)
            ->each_ranked(0, checked_titles, Finish::yes, [&](const Hit& hit) {
                const size_t found = terms - std::min(hit.findings.missing.size(), terms);
                full = full.value_or(hit.score * telling(terms) / telling(found));
                if (folded_words(hit.title) == words ||
                    folded_words(Path(hit.title).stem().native()) == words) {
                    titled.insert(hit.url);
                }
            });
        return {full.value_or(1), std::move(titled)};
    }

    const Engine& engine_;
    const SearchOptions& options_;
    std::string words_;  // the query without its limits, exclusions and operators
    bool has_plain_words_ = false;
    std::optional<Query> condition_;
    float chance_ = 0;
    std::vector<CloseDocument> close_;
};

}  // namespace

std::vector<Lift> lifts_by_meaning(const Engine& engine, std::string_view text,
                                   const SearchOptions& options, LooseQuery& loose) {
    if (options.meanings == nullptr || !options.section.empty() || !engine.may_have_vectors()) {
        return {};
    }
    try {
        MeaningSearch typed(engine, text, options);
        typed.look(loose.query);
        if (!loose.loosening.corrected.empty() && typed.best_closeness() != 0) {
            MeaningSearch corrected(engine, loose.loosening.corrected, options);
            corrected.look(loose.query);
            // A word that no document has need not be a typo.
            if (typed.best_closeness() < least_closeness ||
                corrected.best_closeness() > typed.best_closeness() + least_correction_gain) {
                return corrected.lifts(loose.query);
            }
            loose = loosen(engine, text, options, Repairs::none);
        }
        return typed.lifts(loose.query);
    } catch (const Damaged&) {
        throw;
    } catch (const Error& error) {
        loose.loosening.meaning_trouble = error.what();
        return {};
    }
}

}  // namespace ds
