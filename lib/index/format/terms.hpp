// Defines how words are spelled as terms in a segment's dictionary. Each language has its own
// terms.
//
// A stem has positions. A form, which is a word that differs from its stem, has none.
#pragma once

#include <string>
#include <string_view>

#include "record/document.hpp"
#include "text/analyser.hpp"

namespace ds {

// Bit i stands for the language with number i.
using LanguageMask = uint32_t;
constexpr LanguageMask all_languages = ~LanguageMask{0};

constexpr LanguageMask mask_of(Language language) {
    return LanguageMask{1} << static_cast<unsigned>(language);
}

template <class Visit>
void each_language(LanguageMask mask, Visit visit) {
    for (; mask != 0; mask &= mask - 1) {
        visit(static_cast<Language>(std::countr_zero(mask)));
    }
}

// The words of margins have terms of their own. A word in every page's menu therefore neither
// counts as common, nor slows a search down, nor is offered as a completion.
// So do the names that a document defines, which are not words of its text.
enum class TermSpace : uint8_t { main = 0, margin = 0x40, definitions = 0x80 };

// The sections that an index adds to a document: the words of links to it, and the names that it
// defines.
constexpr std::string_view link_section = "linktext";
constexpr std::string_view definition_section = "page.defines";

constexpr TermSpace space_of(std::string_view section) {
    if (section == definition_section) {
        return TermSpace::definitions;
    }
    return section == margin_section ? TermSpace::margin : TermSpace::main;
}

// The terms that have the same first byte, apart from the bit for forms.
struct TermSet {
    Language language;
    TermSpace space;

    unsigned mark() const { return static_cast<unsigned>(language) | static_cast<unsigned>(space); }
};

constexpr Language stemming_in(TermSet set) {
    return set.space == TermSpace::definitions ? Language::none : set.language;
}

std::string stem_term(TermSet set, std::string_view stem);
std::string form_term(TermSet set, const Analysis& analysis);

// Returns the common start of the terms of all forms that start with `prefix`.
std::string forms_starting(TermSet set, std::string_view prefix);

// Returns the common start of the form terms of exactly this word. A word has one for each of its
// stems.
std::string forms_of(TermSet set, std::string_view word);

bool is_form_term(std::string_view term);

// Returns the stem or the form that a term spells.
std::string_view word_in(std::string_view term);

// Returns the stem that a form's term refers to.
std::string stem_in(std::string_view term);

}  // namespace ds
