// What any kind of index makes of a document: which text it searches, and which it keeps.
#pragma once

#include "base/time.hpp"
#include "index/format/settings.hpp"
#include "record/document.hpp"
#include "url/identity.hpp"

namespace ds {

// What the ledger knows of a document besides its content.
struct Provenance {
    std::string_view source;
    std::optional<Time> modified;
};

// The code of the language that a document declares or seems to be in; empty if there is none.
std::string language_code_of(const Document& document);

// Appends the labels that a segment keeps of a document, and gives the language of its stems.
Language encode_labels(const Document& document, std::string_view url, const Provenance& provenance,
                       const IndexSettings& settings, std::string& out);

// A hit without a title shows its file's name, which is how people know a PDF or an Office file.
// The name is no part of the document, so that copies fold and a renamed file has only moved.
bool goes_by_its_name(const Document& document);

template <class Visit>
void each_indexed_passage(const Document& document, std::string_view url,
                          const IndexSettings& settings, Visit visit) {
    for (const Passage& passage : document.passages) {
        if (settings.number_of(passage.section) != 0U) {
            visit(passage);
        }
    }
    if (goes_by_its_name(document) && settings.number_of("url.file") != 0U) {
        visit(Passage{"url.file", file_name(url)});
    }
}

// Cuts each section to the length that its rule allows. False if nothing had to be cut.
bool cut_to_stored_lengths(Document& document, const IndexSettings& settings);

// As much of the title as a hit shows.
std::string_view shown_title(const Document& document);

}  // namespace ds
