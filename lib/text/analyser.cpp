#include "text/analyser.hpp"

#include <libstemmer.h>
#include <unicode/uscript.h>

#include <map>
#include <new>

#include "base/error.hpp"
#include "base/owner.hpp"
#include "base/utf8.hpp"
#include "text/fold.hpp"
#include "text/inflection.hpp"

namespace ds {
namespace {

UScriptCode script_of(std::string_view word) {
    // The end of a word is what gets stemmed. Numbers and codes have no endings.
    if (is_ascii(word.back())) {
        return is_alpha(word.back()) ? USCRIPT_LATIN : USCRIPT_COMMON;
    }
    size_t at = utf8_prefix(word, word.size() - 1).size();
    UErrorCode status = U_ZERO_ERROR;
    return uscript_getScript(static_cast<UChar32>(next_code_point(word, at)), &status);
}

// Returns the name of the Snowball stemmer for the word, or an empty string if none applies.
std::string_view algorithm_for(std::string_view word, Language language) {
    if (language == Language::none || word.size() < 3) {
        return {};
    }
    const std::string_view own = language_names[language];
    switch (script_of(word)) {
    case USCRIPT_LATIN:
        return language == Language::nepali || language == Language::yiddish ? "english" : own;
    case USCRIPT_CYRILLIC:
        return language == Language::serbian ? own : "russian";
    case USCRIPT_DEVANAGARI:
        return language == Language::nepali ? own : "hindi";
    case USCRIPT_HEBREW:
        return language == Language::yiddish ? own : "";
    case USCRIPT_ARABIC:
        return "arabic";
    case USCRIPT_ARMENIAN:
        return "armenian";
    case USCRIPT_GREEK:
        return "greek";
    case USCRIPT_TAMIL:
        return "tamil";
    default:
        return {};
    }
}

// The result is valid until the next call.
std::string_view snowball_stem(std::string_view word, std::string_view algorithm) {
    thread_local std::map<std::string_view, Owner<sb_stemmer, sb_stemmer_delete>> stemmers;
    auto& stemmer = stemmers[algorithm];
    if (!stemmer) {
        stemmer.reset(sb_stemmer_new(std::string(algorithm).c_str(), "UTF_8"));
    }
    if (!stemmer) {
        fail("Snowball has no stemmer for {}", algorithm);
    }
    const sb_symbol* stem =
        sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                        static_cast<int>(word.size()));
    if (stem == nullptr) {
        throw std::bad_alloc();
    }
    return {reinterpret_cast<const char*>(stem),
            static_cast<size_t>(sb_stemmer_length(stemmer.get()))};
}

}  // namespace

Analysis analyse(std::string_view spelling, Language language) {
    const std::string accented = fold_case(spelling);
    Analysis analysis{fold_accents(accented)};

    const std::string_view algorithm = algorithm_for(analysis.word, language);
    if (!algorithm.empty()) {
        analysis.stem = fold_accents(
            snowball_stem(stems_with_accents(language) ? accented : analysis.word, algorithm));
    }
    if (analysis.stem.empty()) {
        analysis.stem = analysis.word;
    }
    return analysis;
}

std::vector<std::string> stems_of(std::string_view spelling, Language language) {
    constexpr size_t shortest_guessed_stem = 3;
    Analysis typed = analyse(spelling, language);
    std::vector<std::string> all{std::move(typed.stem)};
    for (const std::string& accented : accented_spellings(typed.word, language)) {
        if (std::string other = analyse(accented, language).stem;
            other.size() >= shortest_guessed_stem && std::ranges::count(all, other) == 0) {
            all.push_back(std::move(other));
        }
    }
    return all;
}

}  // namespace ds
