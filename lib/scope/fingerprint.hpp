// Computes hashes that are equal for pages with the same content, even if their bytes differ.
#pragma once

#include <span>

#include "record/record.hpp"

namespace ds {

// A fingerprint is never 0.
using Fingerprint = uint64_t;

enum class Numbers {
    count,   // numbers are part of the content; only times of day are ignored
    ignore,  // words with a digit are ignored, and in a calendar so are month and day names
};

// Decides whether the numbers on a page are content. They are if the URL has a number too, because
// a catalogue's pages may differ only in their numbers. They are ignored if the URL has no number,
// or has a date or a random token.
Numbers numbers_for(std::string_view url);

// Hashes the title and the body. Mentions of the page's own URL are left out, because error pages
// and login forms repeat the URL.
Fingerprint fingerprint_of_text(std::string_view url, std::string_view title, std::string_view body,
                                Numbers numbers);

// Hashes the links of a page whose text is not kept. Only the last path segment and the query of
// each link count.
Fingerprint fingerprint_of_links(std::string_view url, std::span<const Link> links);

// Returns the fingerprint of the record's text or, if it has no text, of its links. Returns nothing
// if it has neither.
std::optional<Fingerprint> fingerprint_of(std::string_view url, const Record& record,
                                          Numbers numbers);

}  // namespace ds
