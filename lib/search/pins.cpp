#include "search/pins.hpp"

#include "search/admission.hpp"
#include "text/fold.hpp"

namespace ds {
namespace {

constexpr size_t most_pins_in_answer = 20;

// Two forms of a word nearly always start with this many equal bytes.
constexpr size_t shared_start = 3;

template <class AreAlike>
bool has_all_words(std::string_view pinned, std::span<const std::string> words,
                   AreAlike are_alike) {
    for (WordScanner scanner(pinned); scanner.next();) {
        if (std::ranges::none_of(words, [&](const std::string& word) {
                return are_alike(scanner.spelling(), word);
            })) {
            return false;
        }
    }
    return true;
}

std::optional<Language> language_of_page(const Engine& engine, const std::string& url) {
    const SearchOptions plain;
    std::optional<Language> language;
    engine.search(query_for_page(url), plain)->each_ranked(0, 1, Finish::no, [&](const Hit& hit) {
        language = hit.labels.language;
    });
    return language;
}

}  // namespace

FoundPins find_pins(const Engine& engine, const Query& typed, const Query& searched) {
    std::vector<std::string> words;
    for (const Query* query : {&typed, &searched}) {
        each_term(*query, [&](const Query& term) {
            std::ranges::transform(term.typed(), std::back_inserter(words), &Word::text);
        });
    }
    const auto start_alike = [](std::string_view a, std::string_view b) {
        return fold(a).substr(0, shared_start) == fold(b).substr(0, shared_start);
    };

    const Admission admission(engine, typed, Admission::Demands::ignored);
    FoundPins found;
    for (const Pin& pin : engine.tuning().pins) {
        if (!has_all_words(pin.words, words, start_alike) || lift_of(found.lifts, pin.url) > 0) {
            continue;
        }
        const std::optional<Language> language = language_of_page(engine, pin.url);
        const auto stem_alike = [&](std::string_view a, std::string_view b) {
            const Analysis first = analyse(a, language.value_or(Language::none));
            const Analysis second = analyse(b, language.value_or(Language::none));
            return first.word == second.word || first.stem == second.stem;
        };
        if (!has_all_words(pin.words, words, stem_alike)) {
            continue;
        }
        if (!language) {
            found.gone.push_back(pin);
        } else if (found.lifts.size() < most_pins_in_answer && admission.admits(pin.url)) {
            found.lifts.push_back({pin.url, pin_score});
        }
    }

    // An earlier line gets a higher place.
    for (size_t i = 0; i < found.lifts.size(); ++i) {
        found.lifts[i].score *= static_cast<double>(found.lifts.size() - i);
    }
    return found;
}

}  // namespace ds
