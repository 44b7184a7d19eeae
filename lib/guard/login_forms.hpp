// Distinguishes a login form that has replaced a page from a page that merely has a login box.
#pragma once

#include "config/config.hpp"
#include "ledger/ledger.hpp"

namespace ds {

// Returns the body text of a stored document.
std::string body_in(std::string_view blob);

// Returns true if the page has gained a password field and lost at least half of its own words.
// Words that it shares with its URL or with a neighbouring page do not count.
bool is_replaced_by_form(Ledger& ledger, const Page& old, const Record& record);

// Returns true if two texts differ only in numbers and in words that occur in `urls`.
bool say_the_same(std::string_view one, std::string_view other, std::string_view urls);

// Returns true if a page with a password field and this text is little more than a login form.
bool is_bare_form(std::string_view body);

// Returns a hash of the words in the form's title, except the words that occur in the record's URL.
uint64_t title_likeness(const Record& record);

bool looks_like_signin(std::string_view url);

}  // namespace ds
