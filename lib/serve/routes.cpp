// Answers each route of the site.
#include "serve/api.hpp"
#include "serve/document_markup.hpp"
#include "serve/original.hpp"
#include "serve/page/hits.hpp"
#include "serve/page/states.hpp"
#include "serve/site.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t names_on_a_page = 25;

// A hidden document gets this answer too.
[[noreturn]] void no_such_document() {
    throw WebError(HttpStatus::not_found, "no_document");
}

template <class Answer>
WebResponse consult(Catalog& catalog, const Visit& visit, Answer answer) {
    return catalog[visit.parameters["domain"]].service().consult(*visit.reader, answer);
}

}  // namespace

// The pages are for people, and the API for scripts.
SearchOptions SearchSite::defaults_for(const Visit& visit) const {
    return {.weights = settings_.weights,
            .loose = is_one_of(visit.request.path, {"", "doc", "api/doc"}),
            .languages = visit.languages,
            .kind_names = &translated_kinds()};
}

WebResponse SearchSite::search_page(const Visit& visit) const {
    const Parameters& parameters = visit.parameters;
    if (ServedDomain& domain = catalog_[parameters["domain"]];
        domain.has_sites() && !domain.has_index()) {
        return files_page(visit);
    }
    return consult(catalog_, visit, [&](const auto& collection) {
        const SearchOptions defaults = defaults_for(visit);
        SearchOutcome outcome{options_from(parameters, defaults)};
        const bool is_blank = trim(parameters["q"]).empty();
        if (!is_blank) {
            outcome.results = search(collection, parameters["q"], outcome.options);
            outcome.hidden = hidden_matches(outcome.results, parameters, defaults);
        }
        return render(
            visit, template_, PageMode::documents, [&](const PageContext& context, Variables page) {
                add_search_form(context, &collection->engine(), page.flag("blank", is_blank));
                if (!is_blank) {
                    add_search_results(context, outcome, template_.mentions("statements"), page);
                }
            });
    });
}

WebResponse SearchSite::files_page(const Visit& visit) const {
    const FileResults results =
        find_files(visit, catalog_[visit.parameters["domain"]].stores(), names_on_a_page);
    return render(visit, template_, PageMode::files,
                  [&](const PageContext& context, Variables page) {
                      add_files_form(context, page);
                      add_file_results(context, results, visit.queue_position, page);
                      if (!results.has_sites() && !template_.mentions("hint")) {
                          page.text("warning", context.words["files.none"]);
                      }
                  });
}

WebResponse SearchSite::api_files(const Visit& visit) const {
    const FileResults results =
        find_files(visit, catalog_[visit.parameters["domain"]].stores(), NameSearch().most_hits);
    return {.type = json_type, .body = files_json(visit, results, visit.queue_position)};
}

WebResponse SearchSite::api_search(const Visit& visit) const {
    const std::string_view query = visit.parameters["q"];
    const SearchOptions options = options_from(visit.parameters, defaults_for(visit));
    return consult(catalog_, visit, [&](const auto& collection) -> WebResponse {
        Results results = search(collection, query, options);
        if (visit.parameters["domain"] != all_domains) {
            std::ranges::for_each(results.hits, [](Hit& hit) { hit.domain = {}; });
        }
        return {.type = json_type, .body = results_json(query, options, results)};
    });
}

WebResponse SearchSite::api_suggest(const Visit& visit) const {
    const std::string_view query = visit.parameters["q"];
    const SearchOptions options = options_from(visit.parameters, defaults_for(visit));
    return consult(catalog_, visit, [&](const auto& collection) -> WebResponse {
        return {.type = "application/x-suggestions+json",
                .body = completions_json(query, collection->complete(query, options))};
    });
}

WebResponse SearchSite::stored_text(const Visit& visit) const {
    const Parameters& parameters = visit.parameters;
    const SearchOptions options = options_from(parameters, defaults_for(visit));
    return consult(catalog_, visit, [&](const auto& collection) -> WebResponse {
        const auto hit =
            collection->fetch_marked(identity_of(parameters["url"]), parameters["q"], options);
        if (!hit) {
            no_such_document();
        }
        if (hit->forbids_archive) {
            throw WebError(HttpStatus::not_found, "no_archive");
        }
        if (visit.request.path != "doc") {
            return {.type = json_type, .body = document_json(*hit)};
        }
        return render(visit, built_in_ ? *built_in_ : template_, PageMode::documents,
                      [&](const PageContext& context, Variables page) {
                          add_search_form(context, &collection->engine(), page);
                          add_stored_text(context, *hit, page);
                      });
    });
}

WebResponse SearchSite::original(const Visit& visit) const {
    return consult(catalog_, visit, [&](const auto& collection) {
        const auto hit = collection->fetch(identity_of(visit.parameters["url"]));
        auto response =
            hit ? original_of(*hit, *visit.reader, visit.request,
                              [&] { return settings_.config_of(std::string(hit->domain)); })
                : std::nullopt;
        if (!response) {
            no_such_document();
        }
        return std::move(*response);
    });
}

WebResponse SearchSite::api_queue(const Visit& /*visit*/) const {
    const auto [running, waiting] = queuer_.load();
    return {.type = json_type,
            .body = fmt::format(R"({{"running":{},"waiting":{}}})", running, waiting)};
}

WebResponse SearchSite::description(const Visit& visit) const {
    const WebRequest& request = visit.request;
    const std::string own = request.origin + (request.root.empty() ? "/" : request.root);
    const std::string& domain = catalog_[visit.parameters["domain"]].name();
    const bool names_domain = !visit.parameters["domain"].empty();
    const std::string title = (settings_.page.title.empty() ? "Search" : settings_.page.title) +
                              (names_domain && domain != all_domains ? " " + domain : "");
    return {.type = "application/opensearchdescription+xml",
            .body = opensearch_description(
                title, settings_.url.empty() ? own : settings_.url,
                names_domain ? '&' + visit.parameters.only({"domain"}).link().substr(1) : "")};
}

}  // namespace ds
