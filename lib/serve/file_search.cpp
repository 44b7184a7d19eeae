#include "serve/file_search.hpp"

#include "archie/layout.hpp"
#include "base/utf8.hpp"

namespace ds {
namespace {

// Throws Error if the visitor's parameters are invalid. A template that was written for the main
// page sends the way of matching as "in".
NameSearch search_from(const Inquiry& inquiry) {
    NameSearch search{inquiry.request.parameter("q")};
    using Variable = std::pair<std::string_view, std::string_view>;
    for (const auto& [parameter, variable] :
         {Variable{"in", "search"}, Variable{"type", "search"}, Variable{"sort", "sortby"},
          Variable{"match_domain", "match_domain"}, Variable{"match_path", "match_path"}}) {
        if (const std::string_view value = inquiry.parameters[parameter]; !value.empty()) {
            search.set(variable, value);
        }
    }
    search.check();
    search.counts_all = true;
    return search;
}

// Reads the pattern as people mean it: without spaces around it, with wildcards, and with the
// folders before the last slash.
NameSearch as_meant(NameSearch search) {
    std::string_view text = trim(search.pattern);
    if (search.match != NameMatch::regex && search.match != NameMatch::exact_regex) {
        text = text.substr(0, text.find_last_not_of('/') + 1);
        search.folder_end = text.substr(0, text.rfind('/') + 1);
        text.remove_prefix(search.folder_end.size());
        search.is_wildcard = text.find_first_of("*?") != text.npos;
    }
    search.pattern = std::string(text);
    return search;
}

void find_in_all(const NameSearch& search, FileResults& results) {
    for (NameFinder& finder : results.finders) {
        results.total +=
            finder.find(search, [&](const NameHit& hit) { results.hits.push_back(hit); });
    }
    if (results.finders.size() > 1) {
        sort_hits(results.hits, search);
    }
}

}  // namespace

bool FileResults::has_sites() const {
    return std::ranges::any_of(finders, [](const NameFinder& one) { return !one.sites().empty(); });
}

FileResults find_files(const Inquiry& inquiry, std::span<const SearchedStore> stores,
                       size_t usual_count) {
    const auto [count, offset] = page_from(inquiry.parameters, usual_count, deepest_name_offset);
    FileResults results{.offset = offset, .page_size = count};
    for (const SearchedStore& searched : stores) {
        results.finders.emplace_back(searched.store, *inquiry.reader);
    }
    if (inquiry.request.path == "api/files" || !trim(inquiry.parameters["q"]).empty()) {
        NameSearch search = as_bad_request([&] { return search_from(inquiry); });
        search.most_hits = offset + count;
        find_in_all(search, results);
        // A name may really have a star or a space in it, so it is first sought as it is.
        if (const NameSearch meant = as_meant(search);
            results.total == 0 && !meant.pattern.empty() &&
            (meant.is_wildcard || meant.pattern != search.pattern)) {
            find_in_all(meant, results);
        }
    }
    results.hits.resize(std::min(results.hits.size(), offset + count));
    results.hits.erase(
        results.hits.begin(),
        results.hits.begin() + static_cast<ptrdiff_t>(std::min(offset, results.hits.size())));
    return results;
}

std::string files_json(const Inquiry& inquiry, const FileResults& results, size_t queue_position) {
    std::string out;
    JsonWriter json(out);
    json.begin_object()
        .member("query", inquiry.parameters["q"])
        .member("queue_position", queue_position);
    json.member("total", results.total).member("offset", results.offset).key("hits").begin_array();
    for (const NameHit& hit : results.hits) {
        write_name_hit(hit, json);
    }
    json.end_array().end_object();
    return out;
}

}  // namespace ds
