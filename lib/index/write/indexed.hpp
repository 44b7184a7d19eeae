// Decides, for both kinds of index, which text of a document is searched and which is stored.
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

// Returns the code of the document's declared or guessed language, or an empty string.
std::string language_code_of(const Document& document);

// Appends the document's labels to `out`, and returns the language in which to stem it.
Language encode_labels(const Document& document, std::string_view url, const Provenance& provenance,
                       const IndexSettings& settings, std::string& out);

// Whether the file's name is indexed too. A hit without a title shows that name, and people know a
// PDF or an Office file by it. The name is not part of the document, so that copies count as
// duplicates and a renamed file counts as moved.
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

// Cuts each section to the length that its rule allows. Returns whether anything was cut.
bool cut_to_stored_lengths(Document& document, const IndexSettings& settings);

// Returns as much of the title as a hit shows.
std::string_view shown_title(const Document& document);

}  // namespace ds
