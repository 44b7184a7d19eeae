// Hashes that are equal for pages which say the same, although their bytes differ.
#pragma once

#include <span>

#include "record/record.hpp"

namespace ds {

// Never 0.
using Fingerprint = uint64_t;

enum class Numbers {
    count,   // only the time of day is ignored
    ignore,  // so is every word that has a digit, and in a calendar the names of months and days
};

// A catalogue's pages may differ only in their numbers, and its URLs are then numbered too. Where
// the URL has no number, or has a date or a random token, a new number is no new text.
Numbers numbers_for(std::string_view url);

// A page's quotations of its own URL are left out, since error pages and login forms quote it.
Fingerprint fingerprint_of_text(std::string_view url, std::string_view title, std::string_view body,
                                Numbers numbers);

// For a page whose text is not kept. Only the last name of each link counts.
Fingerprint fingerprint_of_links(std::string_view url, std::span<const Link> links);

// By its text, else by its links. Nothing if it has neither.
std::optional<Fingerprint> fingerprint_of(std::string_view url, const Record& record,
                                          Numbers numbers);

}  // namespace ds
