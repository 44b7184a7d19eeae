// Routes the requests for the search page and its API. Nothing here writes to the store.
#pragma once

#include <thread>

#include "serve/cross_origin.hpp"
#include "serve/page/frame.hpp"
#include "serve/queuer.hpp"
#include "serve/readers.hpp"

namespace ds {

struct SiteSettings {
    PageSettings page;
    std::string url;     // the public address, ending in a slash; empty if unknown
    std::string policy;  // replaces the default content security policy
    Path template_file;
    Path static_folder;
    Weights weights;
    ReaderSettings readers;
    CrossOrigin origins;
    std::function<Config(const std::string& domain)> config_of;
    size_t searches = 2 * std::max(1U, std::thread::hardware_concurrency());
    size_t queue = 1024;
    Seconds time_limit{20};  // of one search; zero for none
};

// Several threads may use one site at once.
class SearchSite {
public:
    SearchSite(Catalog& catalog, SiteSettings settings);

    // Turns failures into responses too.
    WebResponse respond(WebRequest request) const;

private:
    struct Route {
        std::string_view path;
        WebResponse (SearchSite::*answer)(const Visit&) const;
        bool is_search;  // it waits for its turn, and has the time limit
    };

    const Route* route_for(std::string_view path) const;
    void remove_prefix(WebRequest& request) const;
    WebResponse answer(Visit& visit) const;
    WebResponse failure(const Visit& visit) const;

    SearchOptions defaults_for(const Visit& visit) const;
    WebResponse render(const Visit& visit, const PageTemplate& used, PageMode mode,
                       const std::function<void(const PageContext&, Variables)>& fill) const;

    WebResponse search_page(const Visit& visit) const;
    WebResponse files_page(const Visit& visit) const;
    WebResponse stored_text(const Visit& visit) const;
    WebResponse original(const Visit& visit) const;
    WebResponse api_search(const Visit& visit) const;
    WebResponse api_suggest(const Visit& visit) const;
    WebResponse api_files(const Visit& visit) const;
    WebResponse api_queue(const Visit& visit) const;
    WebResponse description(const Visit& visit) const;

    Catalog& catalog_;
    SiteSettings settings_;
    std::string prefix_;  // the path of the public address, without its first slash
    PageTemplate template_;
    std::optional<PageTemplate>
        built_in_;  // set if the operator's template cannot show stored text
    mutable Queuer queuer_;
    mutable Readers readers_;
};

}  // namespace ds
