// Routes the requests for the search page and its API. Nothing here writes to the store.
#pragma once

#include <thread>

#include "serve/cross_origin.hpp"
#include "serve/monitor.hpp"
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
    MeaningSource* meanings = nullptr;
    Path log;
    bool has_metrics = false;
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
        WebResponse (SearchSite::*answer)(const Inquiry&) const;
        bool is_search;  // it waits for its turn, and has the time limit
    };

    const Route* route_for(std::string_view path) const;
    void remove_prefix(WebRequest& request) const;
    WebResponse answer(Inquiry& inquiry) const;
    WebResponse failure(const Inquiry& inquiry) const;

    SearchOptions defaults_for(const Inquiry& inquiry) const;
    Results noted_search(const Inquiry& inquiry, std::shared_ptr<const Collection> collection,
                         const SearchOptions& options) const;
    WebResponse render(const Inquiry& inquiry, const PageTemplate& used, PageMode mode,
                       const std::function<void(const PageContext&, Variables)>& fill) const;

    WebResponse search_page(const Inquiry& inquiry) const;
    WebResponse files_page(const Inquiry& inquiry) const;
    WebResponse stored_text(const Inquiry& inquiry) const;
    WebResponse original(const Inquiry& inquiry) const;
    WebResponse api_search(const Inquiry& inquiry) const;
    WebResponse api_suggest(const Inquiry& inquiry) const;
    WebResponse api_files(const Inquiry& inquiry) const;
    WebResponse api_queue(const Inquiry& inquiry) const;
    WebResponse description(const Inquiry& inquiry) const;
    WebResponse mcp(const Inquiry& inquiry) const;
    WebResponse health(const Inquiry& inquiry) const;
    WebResponse metrics(const Inquiry& inquiry) const;

    Catalog& catalog_;
    SiteSettings settings_;
    std::string prefix_;  // the path of the public address, without its first slash
    PageTemplate template_;
    std::optional<PageTemplate>
        built_in_;  // set if the operator's template cannot show stored text
    mutable Queuer queuer_;
    mutable Readers readers_;
    mutable Monitor monitor_;
};

}  // namespace ds
