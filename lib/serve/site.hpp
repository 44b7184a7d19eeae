// Routes the requests for the search page and its API. Nothing here writes to the store.
#pragma once

#include <thread>

#include "serve/catalog.hpp"
#include "serve/queuer.hpp"
#include "serve/readers.hpp"
#include "serve/search_page.hpp"

namespace ds {

struct SiteSettings {
    std::string title;
    std::string url;     // the public address, ending in a slash; empty if unknown
    std::string policy;  // replaces the default content security policy
    Path template_file;
    Weights weights;
    ReaderSettings readers;
    Openings openings;
    size_t searches = 2 * std::max(1U, std::thread::hardware_concurrency());
    size_t queue = 1024;
    Seconds time_limit{20};  // of one search; zero for none
};

// Several threads may use one site at once.
class SearchSite {
public:
    SearchSite(Catalog& catalog, SiteSettings settings);

    // Turns failures into responses too. The details of a failure that the visitor did not cause go
    // only to the log.
    WebResponse respond(const WebRequest& request) const;

private:
    // One request, with its parameters and the person who makes it.
    struct Visit {
        const WebRequest& request;
        const ReaderIdentity& reader;
        Parameters parameters;
    };

    WebResponse route(const Visit& visit) const;
    WebResponse in_turn(const Visit& visit) const;
    SearchOptions options_for(const Visit& visit) const;
    WebResponse page(const Visit& visit) const;
    WebResponse api_search(const Visit& visit) const;
    WebResponse api_suggest(const Visit& visit) const;
    WebResponse stored_text(const Visit& visit) const;
    WebResponse original(const Visit& visit) const;

    Catalog& catalog_;
    SiteSettings settings_;
    SearchPage page_;
    bool has_files_;
    mutable Queuer queuer_;
    mutable Readers readers_;
};

}  // namespace ds
