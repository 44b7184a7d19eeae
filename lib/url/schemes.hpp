// The table of schemes. Its columns say all that the crawler needs to know about a kind of source,
// so only the code that speaks a protocol has to name a scheme.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ds {

// In the order of the table's rows.
enum class Scheme : uint8_t {
    http,
    https,
    ftp,
    ftps,
    news,
    nntp,
    file,
    smb,
    exec,
    cgi,
    htdb,
    other
};

// Each has a folder in lib/source.
enum class Protocol : uint8_t { none, web, ftp, news, file, smb, exec, sql };

// The tool that fetches a URL: ds-fetch, ds-exec or ds-sql.
enum class FetcherKind : uint8_t { fetch, exec, sql };

struct SchemeTraits {
    Protocol protocol = Protocol::none;
    FetcherKind fetcher = FetcherKind::fetch;

    // A URL names a server. Pages and feeds may introduce such URLs.
    bool is_network = false;
    // A URL reaches this machine's files, programs or databases, so the operator must name it.
    bool is_local = false;
    // Pages are found by their links. Such a source has a robots.txt, and may have session ids,
    // traps, login pages and "not found" pages.
    bool is_web_site = false;
    // Folders list every document, and each document has its own permissions. A refusal therefore
    // concerns one document, and never means that a login has expired.
    bool is_file_tree = false;
    // The system lists a folder, so ds needs no connection and no login for that.
    bool is_mounted = false;
    // A listing may give only the minute or the day of a document's time.
    bool lists_rough_times = false;
    // The URL of a listing need not end with a slash.
    bool lists_without_slash = false;
    // Documents are rows with keys. Two rows with equal text are still two documents, and a
    // listing may give URLs that lie anywhere.
    bool has_rows = false;
    // A URL names a program, which may answer for many other URLs.
    bool is_program = false;
    // People know a document by the name and the folders in its URL.
    bool has_file_names = false;
};

struct SchemeRow {
    std::string_view name;
    SchemeTraits traits;
};

inline constexpr auto scheme_table = [] {
    using enum Protocol;
    constexpr SchemeTraits web_site{
        .protocol = web, .is_network = true, .is_web_site = true, .has_file_names = true};
    constexpr SchemeTraits archive{
        .protocol = ftp, .is_network = true, .lists_rough_times = true, .has_file_names = true};
    constexpr SchemeTraits groups{
        .protocol = news, .is_network = true, .lists_without_slash = true};
    constexpr SchemeTraits tree{.protocol = file,
                                .is_local = true,
                                .is_file_tree = true,
                                .is_mounted = true,
                                .has_file_names = true};
    // A share counts as local, so that no page can make ds present a login to a server.
    constexpr SchemeTraits share{
        .protocol = smb, .is_local = true, .is_file_tree = true, .has_file_names = true};
    constexpr SchemeTraits program{
        .protocol = exec, .fetcher = FetcherKind::exec, .is_local = true, .is_program = true};
    constexpr SchemeTraits table{
        .protocol = sql, .fetcher = FetcherKind::sql, .is_local = true, .has_rows = true};

    return std::to_array<SchemeRow>({
        {"http", web_site},
        {"https", web_site},
        {"ftp", archive},
        {"ftps", archive},
        {"news", groups},
        {"nntp", groups},
        {"file", tree},
        {"smb", share},
        {"exec", program},
        {"cgi", program},
        {"htdb", table},
        {"", {}},
    });
}();
static_assert(scheme_table.size() == static_cast<size_t>(Scheme::other) + 1);

// Returns the scheme that a URL, or a pattern for URLs, spells out at its start.
Scheme scheme_of(std::string_view url);

inline const SchemeTraits& traits_of(std::string_view url) {
    return scheme_table[static_cast<size_t>(scheme_of(url))].traits;
}

inline Protocol protocol_of(std::string_view url) {
    return traits_of(url).protocol;
}

}  // namespace ds
