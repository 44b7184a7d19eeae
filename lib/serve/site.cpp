#include "serve/site.hpp"

#include "base/deadline.hpp"
#include "base/log.hpp"
#include "serve/api.hpp"
#include "serve/failure.hpp"
#include "serve/page/states.hpp"
#include "text/language.hpp"
#include "url/percent.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

// A custom template may use inline styles, because its author expects them to apply.
std::string stock_policy(bool own_template) {
    return fmt::format(
        "default-src 'none'; script-src 'self'; style-src 'self'{}; img-src 'self' data:; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'self'",
        own_template ? " 'unsafe-inline'" : "");
}

}  // namespace

SearchSite::SearchSite(Catalog& catalog, SiteSettings settings)
    : catalog_(catalog),
      settings_(std::move(settings)),
      template_(settings_.template_file),
      queuer_(settings_.searches, settings_.queue),
      readers_(settings_.readers),
      monitor_(settings_.log) {
    if (const auto url = parse_url(settings_.url)) {
        prefix_ = percent_decoded(url->path.substr(1));
    }
    if (settings_.policy.empty()) {
        settings_.policy = stock_policy(!settings_.template_file.empty());
    }
    if (!template_.mentions("{{#document}}")) {
        built_in_.emplace(Path());
    }
}

const SearchSite::Route* SearchSite::route_for(std::string_view path) const {
    static constexpr auto routes = std::to_array<Route>({
        {"", &SearchSite::search_page, true},
        {"files", &SearchSite::files_page, true},
        {"doc", &SearchSite::stored_text, true},
        {"original", &SearchSite::original, true},
        {"api/search", &SearchSite::api_search, true},
        {"api/suggest", &SearchSite::api_suggest, true},
        {"api/files", &SearchSite::api_files, true},
        {"api/doc", &SearchSite::stored_text, true},
        {"api/queue", &SearchSite::api_queue, false},
        {"mcp", &SearchSite::mcp, true},
        {"health", &SearchSite::health, false},
        {"metrics", &SearchSite::metrics, false},
        {"opensearch.xml", &SearchSite::description, false},
    });
    const Openings& openings = settings_.page.openings;
    const bool is_off = (!openings.copies && path.ends_with("doc")) ||
                        (!openings.originals && path == "original") ||
                        (!settings_.has_metrics && path == "metrics");
    const auto* found = std::ranges::find(routes, path, &Route::path);
    return found == routes.end() || is_off ? nullptr : found;
}

// A proxy may pass the path on with or without the public address's prefix.
void SearchSite::remove_prefix(WebRequest& request) const {
    if (request.path.starts_with(prefix_) && route_for(request.path) == nullptr) {
        request.path.erase(0, prefix_.size());
    } else if (request.path + '/' == prefix_ && route_for(request.path) == nullptr) {
        request.path.clear();
        request.root = '/' + percent_encoded(prefix_, path_set);
    }
    for (const char c : request.root.empty() ? request.path : "") {
        request.root += c == '/' ? "../" : "";
    }
}

WebResponse SearchSite::respond(WebRequest request) const {
    remove_prefix(request);
    Inquiry inquiry{request, Parameters(request),
                    preferred_languages(request.header("Accept-Language"))};
    WebResponse response;
    try {
        inquiry.reader =
            settings_.origins.is_nameless(request) ? inquiry.reader : readers_.of(request);
        response = answer(inquiry);
    } catch (const std::exception&) {
        response = failure(inquiry);
        monitor_.note_failure(response.status);
    }

    response.add_default("Cache-Control",
                         inquiry.reader->name.empty() ? "no-cache" : "private, no-store");
    response.add_default("Content-Security-Policy", settings_.policy);
    if (response.status == HttpStatus::unavailable) {
        response.headers.emplace_back("Retry-After", "2");
    }
    if (response.status == HttpStatus::method_not_allowed) {
        response.headers.emplace_back("Allow", request.path == "mcp" ? "POST" : "GET, HEAD");
    }
    response.headers.insert(response.headers.end(),
                            {{"Vary", "Accept-Language" + readers_.varying_headers()},
                             {"X-Content-Type-Options", "nosniff"},
                             {"Referrer-Policy", "no-referrer"}});
    settings_.origins.add_headers(request, response);
    note("{} {} /{}", static_cast<unsigned>(response.status), request.method, request.path);
    return response;
}

WebResponse SearchSite::answer(Inquiry& inquiry) const {
    const WebRequest& request = inquiry.request;
    if (request.method == "OPTIONS" && settings_.origins.allows(request)) {
        return {.type = json_type,
                .headers = {
                    {"Access-Control-Allow-Headers",
                     "Authorization, Content-Type, MCP-Protocol-Version, Mcp-Method, Mcp-Name"}}};
    }
    if (request.path != "mcp" && !is_one_of(request.method, {"GET", "HEAD"})) {
        throw WebError(HttpStatus::method_not_allowed, "only GET and HEAD are answered");
    }
    const Route* route = route_for(request.path);
    if (route == nullptr) {
        std::optional<WebResponse> file = static_file(request.path, settings_.static_folder);
        if (!file) {
            throw WebError(HttpStatus::not_found, "no_page");
        }
        return std::move(*file);
    }
    if (!route->is_search) {
        return (this->*route->answer)(inquiry);
    }
    const Queuer::Turn turn(queuer_, request.has_hung_up);
    const Deadline deadline(settings_.time_limit, request.has_hung_up);
    inquiry.queue_position = turn.position();
    WebResponse response = (this->*route->answer)(inquiry);
    response.headers.emplace_back("Queue-Position", std::to_string(turn.position()));
    return response;
}

WebResponse SearchSite::failure(const Inquiry& inquiry) const {
    if (inquiry.request.path.starts_with("api/") ||
        is_one_of(inquiry.request.path, {"health", "mcp"})) {
        const auto [status, message] =
            current_failure(Phrasebook::all().front(), settings_.time_limit);
        return {status, json_type, error_json(message)};
    }
    const Failure failure =
        current_failure(template_.words_for(inquiry.languages), settings_.time_limit);
    const PageMode mode = inquiry.request.path == "files" ? PageMode::files : PageMode::documents;
    WebResponse response =
        render(inquiry, template_, mode, [&](const PageContext& context, Variables page) {
            mode == PageMode::files ? add_files_form(context, page)
                                    : add_search_form(context, nullptr, page);
            page.text("error", failure.message);
        });
    response.status = failure.status;
    return response;
}

WebResponse SearchSite::render(
    const Inquiry& inquiry, const PageTemplate& used, PageMode mode,
    const std::function<void(const PageContext&, Variables)>& fill) const {
    const PageContext context{settings_.page, inquiry.parameters, used.words_for(inquiry.languages),
                              inquiry.request.root};
    return {.type = "text/html; charset=utf-8",
            .body = used.render(context.words, [&](Variables page) {
                add_frame(context, catalog_, mode, page);
                fill(context, page);
            })};
}

}  // namespace ds
