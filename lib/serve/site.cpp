#include "serve/site.hpp"

#include "base/deadline.hpp"
#include "base/log.hpp"
#include "serve/api.hpp"
#include "serve/assets.hpp"
#include "serve/file_search.hpp"
#include "text/language.hpp"

namespace ds {
namespace {

constexpr const char* json_type = "application/json";

// A custom template may use inline styles, because its author expects them to apply.
std::string stock_policy(bool own_template) {
    return fmt::format(
        "default-src 'none'; script-src 'self'; style-src 'self'{}; img-src 'self' data:; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'self'",
        own_template ? " 'unsafe-inline'" : "");
}

// Returns the error to show the visitor for the exception that is being handled.
WebError current_failure(Seconds time_limit) {
    try {
        throw;
    } catch (const WebError& error) {
        return error;
    } catch (const BadQuery& error) {
        return {HttpStatus::bad_request, error.what()};
    } catch (const Abandoned& abandoned) {
        if (abandoned.cause() == Abandoned::Cause::unwanted) {
            return {HttpStatus::bad_request,
                    "the search was stopped, because the client closed its connection"};
        }
        return {
            HttpStatus::timed_out,
            fmt::format("the search was stopped at its time limit of {}; try fewer or rarer words",
                        counted(static_cast<size_t>(time_limit.count()), "second"))};
    } catch (const std::exception& error) {
        log_error(error.what());
        return {HttpStatus::unavailable,
                "the index cannot be read at the moment; the server's log says why"};
    }
}

WebResponse asset(const char* type, std::string_view bytes) {
    return {
        .type = type, .body = std::string(bytes), .headers = {{"Cache-Control", "max-age=3600"}}};
}

}  // namespace

SearchSite::SearchSite(Catalog& catalog, SiteSettings settings)
    : catalog_(catalog),
      settings_(std::move(settings)),
      page_(settings_.template_file),
      has_files_(has_ftp_sites(catalog.service("").first_store())),
      queuer_(settings_.searches, settings_.queue) {
    if (settings_.policy.empty()) {
        settings_.policy = stock_policy(!settings_.template_file.empty());
    }
}

WebResponse SearchSite::respond(const WebRequest& request) const {
    WebResponse response;
    try {
        response = route(request);
    } catch (const std::exception&) {
        const WebError failure = current_failure(settings_.time_limit);
        response = request.path.starts_with("api/")
                       ? WebResponse{failure.status(), json_type, error_json(failure.what())}
                       : WebResponse{failure.status(), "text/plain; charset=utf-8",
                                     fmt::format("{}\n", failure.what())};
    }

    if (response.headers.empty() || response.headers.front().first != "Cache-Control") {
        response.headers.emplace_back("Cache-Control", "no-cache");
    }
    if (response.status == HttpStatus::unavailable) {
        response.headers.emplace_back("Retry-After", "2");
    }
    if (response.status == HttpStatus::method_not_allowed) {
        response.headers.emplace_back("Allow", "GET, HEAD");
    }
    response.headers.insert(response.headers.end(), {{"Content-Security-Policy", settings_.policy},
                                                     {"X-Content-Type-Options", "nosniff"},
                                                     {"Referrer-Policy", "no-referrer"}});
    note("{} {} /{}", static_cast<unsigned>(response.status), request.method, request.path);
    return response;
}

WebResponse SearchSite::route(const WebRequest& request) const {
    const std::string& path = request.path;
    if (!is_one_of(request.method, {"GET", "HEAD"})) {
        throw WebError(HttpStatus::method_not_allowed, "only GET and HEAD are answered");
    }
    if (is_one_of(path, {"", "api/search", "api/suggest", "files", "api/files"})) {
        return in_turn(request);
    }
    if (path == "api/queue") {
        const auto [running, waiting] = queuer_.load();
        return {.type = json_type,
                .body = fmt::format(R"({{"running":{},"waiting":{}}})", running, waiting)};
    }
    if (path == "opensearch.xml") {
        const std::string own = request.origin + (request.root.empty() ? "/" : request.root);
        return {.type = "application/opensearchdescription+xml",
                .body = opensearch_description(settings_.title,
                                               settings_.url.empty() ? own : settings_.url)};
    }
    if (path == "page.css") {
        return asset("text/css; charset=utf-8", assets::style);
    }
    if (path == "page.js") {
        return asset("text/javascript; charset=utf-8", assets::script);
    }
    throw WebError(HttpStatus::not_found, "there is no such page");
}

WebResponse SearchSite::in_turn(const WebRequest& request) const {
    const std::string& path = request.path;
    const Queuer::Turn turn(queuer_, request.has_hung_up);
    const Deadline deadline(settings_.time_limit, request.has_hung_up);
    WebResponse response;
    if (path.ends_with("files")) {
        const Store& store = catalog_.service(request.parameter("domain")).first_store();
        response = path == "files"
                       ? file_search_page(request, store, settings_.title, turn.position())
                       : file_search_json(request, store, turn.position());
    } else {
        response = path.empty()           ? page(request)
                   : path == "api/search" ? api_search(request)
                                          : api_suggest(Parameters(request));
    }
    response.headers.emplace_back("Vary", "Accept-Language");
    response.headers.emplace_back("Queue-Position", std::to_string(turn.position()));
    return response;
}

// The page is for people, and the API for scripts.
SearchOptions SearchSite::defaults_for(const WebRequest& request) const {
    return {.weights = settings_.weights,
            .loose = request.path.empty(),
            .languages = preferred_languages(request.languages)};
}

WebResponse SearchSite::page(const WebRequest& request) const {
    constexpr const char* html_type = "text/html; charset=utf-8";
    const Parameters parameters(request);
    PageView view{settings_.title, request.root, parameters, catalog_.domains(), has_files_};
    try {
        return catalog_.service(parameters["domain"])
            .consult([&](const auto& collection) -> WebResponse {
                view.collection = collection;
                view.options = options_from(parameters, defaults_for(request));
                if (!trim(parameters["q"]).empty()) {
                    view.results = search(collection, parameters["q"], view.options);
                }
                return {.type = html_type, .body = page_.render(view)};
            });
    } catch (const std::exception&) {
        const WebError failure = current_failure(settings_.time_limit);
        view.results.reset();
        view.error = failure.what();
        return {failure.status(), html_type, page_.render(view)};
    }
}

WebResponse SearchSite::api_search(const WebRequest& request) const {
    const Parameters parameters(request);
    const SearchOptions options = options_from(parameters, defaults_for(request));
    return catalog_.service(parameters["domain"])
        .consult([&](const auto& collection) -> WebResponse {
            const Results results = search(collection, parameters["q"], options);
            return {.type = json_type, .body = results_json(parameters["q"], options, results)};
        });
}

WebResponse SearchSite::api_suggest(const Parameters& parameters) const {
    return catalog_.service(parameters["domain"])
        .consult([&](const auto& collection) -> WebResponse {
            const std::vector<std::string> queries = collection->complete(
                parameters["q"], options_from(parameters, {.weights = settings_.weights}));
            return {.type = "application/x-suggestions+json",
                    .body = completions_json(parameters["q"], queries)};
        });
}

}  // namespace ds
