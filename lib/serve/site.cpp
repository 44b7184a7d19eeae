#include "serve/site.hpp"

#include "base/deadline.hpp"
#include "base/log.hpp"
#include "serve/api.hpp"
#include "serve/assets.hpp"
#include "serve/document_markup.hpp"
#include "serve/file_search.hpp"
#include "serve/original.hpp"
#include "text/language.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr const char* json_type = "application/json";
constexpr const char* html_type = "text/html; charset=utf-8";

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

// A hidden document gets this answer too.
[[noreturn]] void no_such_document() {
    throw WebError(HttpStatus::not_found, "there is no such document");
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
      queuer_(settings_.searches, settings_.queue),
      readers_(settings_.readers) {
    if (settings_.policy.empty()) {
        settings_.policy = stock_policy(!settings_.template_file.empty());
    }
}

WebResponse SearchSite::respond(const WebRequest& request) const {
    WebResponse response;
    std::shared_ptr<const ReaderIdentity> reader;
    try {
        reader = readers_.of(request);
        response = route({request, *reader, Parameters(request)});
    } catch (const std::exception&) {
        const WebError failure = current_failure(settings_.time_limit);
        response = request.path.starts_with("api/")
                       ? WebResponse{failure.status(), json_type, error_json(failure.what())}
                       : WebResponse{failure.status(), "text/plain; charset=utf-8",
                                     fmt::format("{}\n", failure.what())};
    }

    response.add_default("Cache-Control",
                         reader && reader->name.empty() ? "no-cache" : "private, no-store");
    response.add_default("Content-Security-Policy", settings_.policy);
    if (response.status == HttpStatus::unavailable) {
        response.headers.emplace_back("Retry-After", "2");
    }
    if (response.status == HttpStatus::method_not_allowed) {
        response.headers.emplace_back("Allow", "GET, HEAD");
    }
    response.headers.insert(response.headers.end(), {{"X-Content-Type-Options", "nosniff"},
                                                     {"Referrer-Policy", "no-referrer"}});
    note("{} {} /{}", static_cast<unsigned>(response.status), request.method, request.path);
    return response;
}

WebResponse SearchSite::route(const Visit& visit) const {
    const WebRequest& request = visit.request;
    const std::string& path = request.path;
    if (!is_one_of(request.method, {"GET", "HEAD"})) {
        throw WebError(HttpStatus::method_not_allowed, "only GET and HEAD are answered");
    }
    if (is_one_of(path, {"", "api/search", "api/suggest", "files", "api/files"}) ||
        (settings_.openings.copies && is_one_of(path, {"doc", "api/doc"})) ||
        (settings_.openings.originals && path == "original")) {
        return in_turn(visit);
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

WebResponse SearchSite::in_turn(const Visit& visit) const {
    const WebRequest& request = visit.request;
    const std::string& path = request.path;
    const Queuer::Turn turn(queuer_, request.has_hung_up);
    const Deadline deadline(settings_.time_limit, request.has_hung_up);
    WebResponse response;
    if (path.ends_with("files")) {
        const FileInquiry inquiry{request, visit.reader,
                                  catalog_.service(visit.parameters["domain"]).first_store(),
                                  turn.position()};
        response = path == "files" ? file_search_page(inquiry, settings_.title)
                                   : file_search_json(inquiry);
    } else if (path.ends_with("doc")) {
        response = stored_text(visit);
    } else if (path == "original") {
        response = original(visit);
    } else {
        response = path.empty()           ? page(visit)
                   : path == "api/search" ? api_search(visit)
                                          : api_suggest(visit);
    }
    response.headers.emplace_back("Vary", "Accept-Language" + readers_.varying_headers());
    response.headers.emplace_back("Queue-Position", std::to_string(turn.position()));
    return response;
}

// The pages are for people, and the API for scripts.
SearchOptions SearchSite::options_for(const Visit& visit) const {
    return options_from(
        visit.parameters,
        {.weights = settings_.weights,
         .loose = is_one_of(visit.request.path, {"", "doc", "api/doc"}),
         .languages = preferred_languages(visit.request.header("Accept-Language"))});
}

WebResponse SearchSite::page(const Visit& visit) const {
    const Parameters& parameters = visit.parameters;
    PageView view{settings_.title,    visit.request.root, parameters,
                  catalog_.domains(), settings_.openings, has_files_};
    try {
        return catalog_.service(parameters["domain"])
            .consult(visit.reader, [&](const auto& collection) -> WebResponse {
                view.collection = collection;
                view.options = options_for(visit);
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

WebResponse SearchSite::api_search(const Visit& visit) const {
    const std::string_view query = visit.parameters["q"];
    const SearchOptions options = options_for(visit);
    return catalog_.service(visit.parameters["domain"])
        .consult(visit.reader, [&](const auto& collection) -> WebResponse {
            const Results results = search(collection, query, options);
            return {.type = json_type, .body = results_json(query, options, results)};
        });
}

WebResponse SearchSite::api_suggest(const Visit& visit) const {
    const std::string_view query = visit.parameters["q"];
    return catalog_.service(visit.parameters["domain"])
        .consult(visit.reader, [&](const auto& collection) -> WebResponse {
            return {
                .type = "application/x-suggestions+json",
                .body = completions_json(query, collection->complete(query, options_for(visit)))};
        });
}

WebResponse SearchSite::stored_text(const Visit& visit) const {
    const Parameters& parameters = visit.parameters;
    return catalog_.service(parameters["domain"])
        .consult(visit.reader, [&](const auto& collection) -> WebResponse {
            const auto hit = collection->fetch_marked(identity_of(parameters["url"]),
                                                      parameters["q"], options_for(visit));
            if (!hit) {
                no_such_document();
            }
            if (hit->forbids_archive) {
                throw WebError(HttpStatus::not_found, "this page asks that no copy of it is shown");
            }
            if (visit.request.path != "doc") {
                return {.type = json_type, .body = document_json(*hit)};
            }
            const PageView view{
                settings_.title, visit.request.root, parameters, {}, settings_.openings};
            return {.type = html_type, .body = page_.render_document(view, *hit)};
        });
}

WebResponse SearchSite::original(const Visit& visit) const {
    return catalog_.service(visit.parameters["domain"])
        .consult(visit.reader, [&](const auto& collection) {
            const auto hit = collection->fetch(identity_of(visit.parameters["url"]));
            auto response = hit ? original_of(*hit, visit.reader, visit.request) : std::nullopt;
            if (!response) {
                no_such_document();
            }
            return std::move(*response);
        });
}

}  // namespace ds
