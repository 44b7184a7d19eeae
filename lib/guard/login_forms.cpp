#include "guard/login_forms.hpp"

#include <set>

#include "base/compress.hpp"
#include "base/hash.hpp"
#include "record/document.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// A longer page with a password field is taken for content with a login box beside it.
constexpr size_t longest_form = 2000;

std::set<std::string> words_in(std::string_view text) {
    std::string plain = lowered(text);
    std::ranges::replace_if(
        plain, [](char c) { return is_ascii(c) && !is_alnum(c); }, ' ');
    const std::vector<std::string_view> words = split(plain, " ");
    return {words.begin(), words.end()};
}

std::string_view body_of(const Record& record) {
    return record.fields ? first_value(*record.fields, "body") : "";
}

std::set<std::string> stored_words(Ledger& ledger, const Page& page) {
    return words_in(body_in(ledger.document(page)));
}

// Returns another page of the site, which is likely to have the same menus.
Page neighbour_of(Ledger& ledger, const Page& page) {
    Page other = ledger.find(page.via);
    for (const Link& link : other.has_document() ? std::vector<Link>() : ledger.links(page.id)) {
        if (other = ledger.find(link.url); other.has_document() && other.hash != page.hash) {
            break;
        }
    }
    return other;
}

// Returns the page's words without those of its URL and its neighbour, because a login form often
// keeps the site's menus and names the requested page.
std::set<std::string> own_words(Ledger& ledger, const Page& page) {
    const std::set<std::string> all = stored_words(ledger, page);
    const Page neighbour = neighbour_of(ledger, page);
    std::set<std::string> common = words_in(percent_decoded(page.url));
    if (neighbour.has_document()) {
        common.merge(stored_words(ledger, neighbour));
    }
    std::set<std::string> own;
    std::ranges::set_difference(all, common, std::inserter(own, own.end()));
    return own.empty() ? all : own;
}

}  // namespace

std::string body_in(std::string_view blob) {
    std::string buffer;
    return std::string(unpack_document(from_blob(blob, buffer)).first("body"));
}

bool is_bare_form(std::string_view body) {
    return body.size() <= longest_form;
}

bool is_replaced_by_form(Ledger& ledger, const Page& old, const Record& record) {
    if (!record.signin || old.signin || !old.has_document() || record.op == Op::keep) {
        return false;
    }
    const std::set<std::string> own = own_words(ledger, old);
    const std::set<std::string> now_there = words_in(body_of(record));
    const auto kept = std::ranges::count_if(
        own, [&](const std::string& word) { return now_there.contains(word); });
    return 2 * kept <= std::ssize(own);
}

bool say_the_same(std::string_view one, std::string_view other, std::string_view urls) {
    constexpr size_t room_for_urls = 500;
    if (std::max(one.size(), other.size()) - std::min(one.size(), other.size()) > room_for_urls) {
        return false;
    }
    const std::set<std::string> of_urls = words_in(percent_decoded(urls));
    std::vector<std::string> differing;
    std::ranges::set_symmetric_difference(words_in(one), words_in(other),
                                          std::back_inserter(differing));
    return std::ranges::all_of(differing, [&](const std::string& word) {
        return of_urls.contains(word) || std::ranges::any_of(word, is_digit);
    });
}

uint64_t title_likeness(const Record& record) {
    const std::set<std::string> of_url = words_in(percent_decoded(record.url));
    std::string rest;
    for (const std::string& word :
         words_in(record.fields ? first_value(*record.fields, "title") : "")) {
        rest += of_url.contains(word) ? "" : word + " ";
    }
    return hash64(rest) | 1;
}

bool looks_like_signin(std::string_view url) {
    const std::string place = lowered(cut(url, '?').first);
    return std::ranges::any_of(split(place, "/.;"), [](std::string_view word) {
        return is_one_of(word, {"login", "logon", "log-in", "signin", "sign-in", "sign_in", "sso",
                                "authorize", "wp-login"});
    });
}

}  // namespace ds
