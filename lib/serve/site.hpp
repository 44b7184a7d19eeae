// The routes of the search page and its API. Nothing here writes.
#pragma once

#include <thread>

#include "serve/catalog.hpp"
#include "serve/queuer.hpp"
#include "serve/search_page.hpp"

namespace ds {

struct SiteSettings {
    std::string title;
    std::string url;     // where visitors reach it, with a slash at its end; empty if unknown
    std::string policy;  // in place of the stock content security policy
    Path template_file;
    Weights weights;
    size_t searches = 2 * std::max(1U, std::thread::hardware_concurrency());
    size_t queue = 1024;
    Seconds time_limit{20};  // of one search; zero for none
};

// Threads may share it.
class SearchSite {
public:
    SearchSite(Catalog& catalog, SiteSettings settings);

    // A failure is a response too. Only the log hears of those that are not the visitor's.
    WebResponse respond(const WebRequest& request) const;

private:
    WebResponse route(const WebRequest& request) const;
    WebResponse in_turn(const WebRequest& request) const;
    WebResponse page(const WebRequest& request) const;
    WebResponse api_search(const Parameters& parameters) const;
    WebResponse api_suggest(const Parameters& parameters) const;

    Catalog& catalog_;
    SiteSettings settings_;
    SearchPage page_;
    bool has_files_;
    mutable Queuer queuer_;
};

}  // namespace ds
