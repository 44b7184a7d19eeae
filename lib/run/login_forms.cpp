#include "run/login_forms.hpp"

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

// The share of the document's different words that the record still has.
double share_kept(Ledger& ledger, const Page& old, const Record& record) {
    std::string buffer;
    const std::string blob = ledger.document(old);
    const std::set<std::string> before =
        words_in(unpack_document(from_blob(blob, buffer)).first("body"));
    const std::set<std::string> after = words_in(body_of(record));
    const auto kept = std::ranges::count_if(
        before, [&](const std::string& word) { return after.contains(word); });
    return before.empty() ? 0 : static_cast<double>(kept) / static_cast<double>(before.size());
}

}  // namespace

bool is_bare_form(std::string_view body) {
    return body.size() <= longest_form;
}

// A wall often keeps the site's menus, which may be most of a short page's words.
bool is_replaced_by_form(Ledger& ledger, const Page& old, const Record& record,
                         bool has_credentials) {
    constexpr double most = 0.9;
    constexpr double half = 0.5;
    if (!record.signin || !old.has_document() || record.op == Op::keep) {
        return false;
    }
    if (old.signin) {
        return is_bare_form(body_of(record)) && !body_of(record).empty() &&
               share_kept(ledger, old, record) < half;
    }
    return share_kept(ledger, old, record) <
           (is_bare_form(body_of(record)) || has_credentials ? 1 : most);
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

bool has_credentials(const SourceSettings& settings) {
    const Credentials& credentials = settings.credentials;
    return credentials.login || !credentials.headers.empty() || !credentials.cookie_file.empty() ||
           !credentials.netrc.empty() || !credentials.client_certificate.empty();
}

}  // namespace ds
