// Decides, for both kinds of index, which text of a document is searched and which is stored.
#pragma once

#include "base/time.hpp"
#include "index/format/labels.hpp"
#include "index/format/settings.hpp"
#include "index/write/definitions.hpp"
#include "record/document.hpp"
#include "url/identity.hpp"

namespace ds {

// What the ledger knows of a document besides its content.
struct Provenance {
    std::string_view source;
    std::optional<Time> modified;
    Relatedness relatedness;
    std::string_view rights;  // from Rights::text()
    bool has_file_rights = false;
    std::string_view vectors;  // from Vectors::pack()
};

// Returns the code of the document's declared or guessed language, or an empty string.
std::string language_code_of(const Document& document);

// What an index keeps about a document besides its text. `labels` refers to `language_code`, to the
// document, and to the arguments of the constructor.
struct Description {
    // `packed` is the document before it was unpacked.
    Description(const Document& document, std::string_view packed, std::string_view url,
                const Provenance& provenance, const IndexSettings& settings);
    Description(const Description&) = delete;
    Description& operator=(const Description&) = delete;
    ~Description() = default;

    std::string language_code;
    Labels labels;
    KinKeys kin{};
};

// The words that an index takes from a document's URL. They are not part of the document, so that
// copies count as duplicates, a renamed file counts as moved, and a Section line needs no fetch.
class UrlWords {
public:
    // Leaves out what the document has as a section of its own, such as the name of a download.
    UrlWords(const Document& document, std::string_view url, std::string_view source,
             const IndexSettings& settings);

    std::string name;
    // Without a Section line, only the folders below the source, which tell its documents apart.
    std::string folders;
    std::string host;
    std::string scheme;
};

// Whether the passage only repeats a part of the URL, as ds-parse adds it for a Section line.
bool repeats_url(const Passage& passage, std::string_view url);

// Lets a search find a name such as Budget2026 both whole and by its word and its number.
std::string with_seams_at_numbers(std::string_view name);

template <class Visit>
void each_indexed_passage(const Document& document, std::string_view url,
                          const Provenance& provenance, const IndexSettings& settings,
                          Visit visit) {
    const auto offer = [&](const Passage& passage) {
        if (passage.text.empty() || settings.number_of(passage.section) == 0U) {
            return;
        }
        if (passage.section == "url.file" || passage.section == "url.path") {
            visit(Passage{passage.section, with_seams_at_numbers(passage.text)});
        } else {
            visit(passage);
        }
    };
    for (const Passage& passage : document.passages) {
        if (!repeats_url(passage, url)) {
            offer(passage);
        }
    }
    const UrlWords words(document, url, provenance.source, settings);
    offer({"url.file", words.name});
    offer({"url.path", words.folders});
    offer({"url.host", words.host});
    offer({"url.proto", words.scheme});

    // A document's own section of the same name takes the place of these two.
    const std::vector<std::string>& link_texts = provenance.relatedness.citations.texts;
    if (!link_texts.empty() && document.first(link_section).empty()) {
        std::ranges::for_each(link_texts, [&](const std::string& text) {
            offer({link_section, text});
        });
    }
    if (const std::string keys = definition_keys(document, words.name);
        !keys.empty() && document.first(definition_section).empty()) {
        offer({definition_section, keys});
    }
}

// Cuts each section to the length that its rule allows. Returns whether anything was cut.
bool cut_to_stored_lengths(Document& document, const IndexSettings& settings);

// Returns as much of the title as a hit shows. A document without a title may have a name instead.
std::string_view shown_title(const Document& document);

}  // namespace ds
