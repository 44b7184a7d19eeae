#include "serve/file_search.hpp"

#include "archie/layout.hpp"
#include "base/utf8.hpp"
#include "index/format/lost_pages.hpp"
#include "serve/api.hpp"

namespace ds {
namespace {

constexpr std::string_view files_page = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="robots" content="noindex, nofollow">
<title>File names – {title}</title>
<link rel="stylesheet" href="{root}page.css">
<link rel="icon" href="data:,">
<header>
  <h1><a href="{root}?">{title}</a>: file names</h1>
  <form role="search">
    <input type="search" name="q" value="{query}" aria-label="Name to search for" autocapitalize="off" autofocus>
    <select name="type" aria-label="How to match">{types}</select>
    <select name="sort" aria-label="Order">{orders}</select>
    <input type="hidden" name="domain" value="{domain}">
    <button>Find</button>
  </form>
</header>
<main>
{results}</main>
</html>
)";

// Throws Error if the visitor's parameters are invalid.
NameSearch search_from(const WebRequest& request) {
    NameSearch search{request.parameter("q")};
    using Variable = std::pair<std::string_view, std::string_view>;
    for (const auto& [parameter, variable] :
         {Variable{"type", "search"}, Variable{"sort", "sortby"}, Variable{"n", "maxhits"},
          Variable{"match_domain", "match_domain"}, Variable{"match_path", "match_path"}}) {
        if (const std::string value = request.parameter(parameter); !value.empty()) {
            search.set(variable, value);
        }
    }
    if (search.most_hits == 0 || search.most_hits > most_hits_a_page) {
        fail("n must be a whole number from 1 to {}", most_hits_a_page);
    }
    search.check();
    return search;
}

size_t find_for(const FileInquiry& inquiry, const std::function<void(const NameHit&)>& visit) {
    NameSearch search;
    try {
        search = search_from(inquiry.request);
    } catch (const Error& error) {
        throw WebError(HttpStatus::bad_request, valid_utf8(error.what()));
    }

    // SQLite maps the index of its write-ahead log into memory, so pages can be lost if the store
    // is overwritten during the search.
    const uint64_t lost_before = lost_pages();
    const size_t count = NameFinder(inquiry.store, inquiry.reader).find(search, visit);
    if (lost_pages() != lost_before) {
        throw Overwritten(inquiry.store.folder());
    }
    return count;
}

std::string options_for(
    std::initializer_list<std::pair<std::string_view, std::string_view>> choices,
    std::string_view chosen) {
    std::string markup;
    for (const auto& [value, label] : choices) {
        markup += fmt::format("<option value=\"{}\"{}>{}</option>", value,
                              value == chosen ? " selected" : "", label);
    }
    return markup;
}

std::string hit_markup(const NameHit& hit) {
    const auto text = [](std::string_view bytes) { return escaped_markup(printable(bytes)); };
    return fmt::format(
        "<li><h3><a href=\"{}\">{}</a></h3><p class=\"address\"><bdi>{}{}</bdi></p><p "
        "class=\"facts\"><span>{}</span><time>{}</time></p></li>\n",
        text(hit.url()), text(hit.name), text(hit.site->host), text(hit.location()),
        hit.kind == ListedFile::Kind::folder ? "Folder" : counted(hit.size, "byte"),
        format_rfc3339(hit.time).substr(0, 10));
}

std::string results_markup(const FileInquiry& inquiry) {
    const size_t queue_position = inquiry.queue_position;
    std::string hits;
    const size_t count = find_for(inquiry, [&](const NameHit& hit) { hits += hit_markup(hit); });
    return fmt::format(
        "<div class=\"bar\"><h2 role=\"status\">{}{}</h2></div>\n<div class=\"results\"><ol "
        "class=\"hits\">\n{}</ol></div>\n",
        count == 0 ? "No name matches" : counted(count, "result"),
        queue_position == 0
            ? ""
            : fmt::format(", after waiting at position {} in the queue", queue_position),
        hits);
}

}  // namespace

bool has_ftp_sites(const Store& store) {
    try {
        return !NameFinder(store).sites().empty();
    } catch (const Error&) {
        // The server may be allowed to read only the index.
        return false;
    }
}

WebResponse file_search_json(const FileInquiry& inquiry) {
    WebResponse response{.type = "application/json"};
    JsonWriter json(response.body);
    json.begin_object()
        .member("query", valid_utf8(inquiry.request.parameter("q")))
        .member("queue_position", inquiry.queue_position);
    json.key("hits").begin_array();
    find_for(inquiry, [&](const NameHit& hit) { write_name_hit(hit, json); });
    json.end_array().end_object();
    return response;
}

WebResponse file_search_page(const FileInquiry& inquiry, std::string_view title) {
    const WebRequest& request = inquiry.request;
    const std::string query = request.parameter("q");
    HttpStatus status = HttpStatus::ok;
    std::string results;
    try {
        results = query.empty() ? "" : results_markup(inquiry);
    } catch (const WebError& error) {
        status = error.status();
        results =
            fmt::format("<section class=\"notice error\" role=\"alert\"><p>{}.</p></section>\n",
                        escaped_markup(error.what()));
    }
    const std::string types = options_for({{"sub", "Part of the name"},
                                           {"subcase", "Part, case-sensitive"},
                                           {"exact", "Whole name"},
                                           {"regex", "Regular expression"}},
                                          request.parameter("type"));
    const std::string orders = options_for({{"none", "By site"},
                                            {"filename", "By name"},
                                            {"size", "Largest first"},
                                            {"time", "Newest first"}},
                                           request.parameter("sort"));
    return {status, "text/html; charset=utf-8",
            fmt::format(files_page, fmt::arg("title", escaped_markup(title)),
                        fmt::arg("root", escaped_markup(request.root)),
                        fmt::arg("query", escaped_markup(printable(query))),
                        fmt::arg("domain", escaped_markup(inquiry.store.domain)),
                        fmt::arg("types", types), fmt::arg("orders", orders),
                        fmt::arg("results", results))};
}

}  // namespace ds
