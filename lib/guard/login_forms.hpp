// Tells a login form that stands in place of a page from a page that has a login box.
#pragma once

#include "config/config.hpp"
#include "ledger/ledger.hpp"

namespace ds {

// The text of a stored document.
std::string body_in(std::string_view blob);

// Whether the page has gained a password field and lost at least half of the words that were its
// own.
bool is_replaced_by_form(Ledger& ledger, const Page& old, const Record& record);

// Whether two texts differ only in numbers and in the words of their URLs.
bool say_the_same(std::string_view one, std::string_view other, std::string_view urls);

// Whether a page that has a password field and this text is little more than a login form.
bool is_bare_form(std::string_view body);

// A hash of the words of the form's title, without those that name the page that was asked for.
uint64_t title_likeness(const Record& record);

bool looks_like_signin(std::string_view url);

bool has_credentials(const SourceSettings& settings);

}  // namespace ds
