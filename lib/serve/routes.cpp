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
WebResponse consult(Catalog& catalog, const Inquiry& inquiry, Answer answer) {
    return catalog[inquiry.parameters["domain"]].service().consult(inquiry.reader.get(), answer);
}

}  // namespace

// The pages are for people, and the API for scripts.
SearchOptions SearchSite::defaults_for(const Inquiry& inquiry) const {
    return {.weights = settings_.weights,
            .loose = is_one_of(inquiry.request.path, {"", "doc", "api/doc"}),
            .languages = inquiry.languages,
            .kind_names = &translated_kinds(),
            .meanings = settings_.meanings};
}

Results SearchSite::noted_search(const Inquiry& inquiry,
                                 std::shared_ptr<const Collection> collection,
                                 const SearchOptions& options) const {
    const auto start = Clock::now();
    Results results = search(std::move(collection), inquiry.parameters["q"], options);
    monitor_.note_model_trouble(results.loosening.meaning_trouble);
    monitor_.note_search({std::string(inquiry.parameters["q"]),
                          std::string(inquiry.parameters["domain"]), results.tally.total,
                          options.offset, results.loosening.is_loosened(results.some_lack_words),
                          Clock::now() - start});
    return results;
}

WebResponse SearchSite::search_page(const Inquiry& inquiry) const {
    const Parameters& parameters = inquiry.parameters;
    if (ServedDomain& domain = catalog_[parameters["domain"]];
        domain.has_sites() && !domain.has_index()) {
        return files_page(inquiry);
    }
    return consult(catalog_, inquiry, [&](const auto& collection) {
        const SearchOptions defaults = defaults_for(inquiry);
        SearchOutcome outcome{options_from(parameters, defaults)};
        const bool is_blank = trim(parameters["q"]).empty();
        if (!is_blank) {
            outcome.results = noted_search(inquiry, collection, outcome.options);
            outcome.hidden = hidden_matches(outcome.results, parameters, defaults);
        }
        return render(
            inquiry, template_, PageMode::documents,
            [&](const PageContext& context, Variables page) {
                add_search_form(context, &collection->engine(), page.flag("blank", is_blank));
                if (!is_blank) {
                    add_search_results(context, outcome, template_.mentions("statements"), page);
                }
            });
    });
}

WebResponse SearchSite::files_page(const Inquiry& inquiry) const {
    const FileResults results =
        find_files(inquiry, catalog_[inquiry.parameters["domain"]].stores(), names_on_a_page);
    return render(inquiry, template_, PageMode::files,
                  [&](const PageContext& context, Variables page) {
                      add_files_form(context, page);
                      add_file_results(context, results, inquiry.queue_position, page);
                      if (!results.has_sites() && !template_.mentions("hint")) {
                          page.text("warning", context.words["files.none"]);
                      }
                  });
}

WebResponse SearchSite::api_files(const Inquiry& inquiry) const {
    const FileResults results = find_files(inquiry, catalog_[inquiry.parameters["domain"]].stores(),
                                           NameSearch().most_hits);
    return {.type = json_type, .body = files_json(inquiry, results, inquiry.queue_position)};
}

WebResponse SearchSite::api_search(const Inquiry& inquiry) const {
    const std::string_view query = inquiry.parameters["q"];
    const SearchOptions options = options_from(inquiry.parameters, defaults_for(inquiry));
    return consult(catalog_, inquiry, [&](const auto& collection) -> WebResponse {
        Results results = noted_search(inquiry, collection, options);
        if (inquiry.parameters["domain"] != all_domains) {
            std::ranges::for_each(results.hits, [](Hit& hit) { hit.domain = {}; });
        }
        return {.type = json_type, .body = results_json(query, options, results)};
    });
}

WebResponse SearchSite::api_suggest(const Inquiry& inquiry) const {
    const std::string_view query = inquiry.parameters["q"];
    const SearchOptions options = options_from(inquiry.parameters, defaults_for(inquiry));
    return consult(catalog_, inquiry, [&](const auto& collection) -> WebResponse {
        return {.type = "application/x-suggestions+json",
                .body = completions_json(query, collection->complete(query, options))};
    });
}

WebResponse SearchSite::stored_text(const Inquiry& inquiry) const {
    const Parameters& parameters = inquiry.parameters;
    const SearchOptions options = options_from(parameters, defaults_for(inquiry));
    return consult(catalog_, inquiry, [&](const auto& collection) -> WebResponse {
        const auto hit =
            collection->fetch_marked(identity_of(parameters["url"]), parameters["q"], options);
        if (!hit) {
            no_such_document();
        }
        if (hit->forbids_archive) {
            throw WebError(HttpStatus::not_found, "no_archive");
        }
        if (inquiry.request.path != "doc") {
            return {.type = json_type, .body = document_json(*hit)};
        }
        return render(inquiry, built_in_ ? *built_in_ : template_, PageMode::documents,
                      [&](const PageContext& context, Variables page) {
                          add_search_form(context, &collection->engine(), page);
                          add_stored_text(context, *hit, page);
                      });
    });
}

WebResponse SearchSite::original(const Inquiry& inquiry) const {
    return consult(catalog_, inquiry, [&](const auto& collection) {
        const auto hit = collection->fetch(identity_of(inquiry.parameters["url"]));
        auto response =
            hit ? original_of(*hit, *inquiry.reader, inquiry.request,
                              [&] { return settings_.config_of(std::string(hit->domain)); })
                : std::nullopt;
        if (!response) {
            no_such_document();
        }
        return std::move(*response);
    });
}

WebResponse SearchSite::api_queue(const Inquiry& /*inquiry*/) const {
    const auto [running, waiting] = queuer_.load();
    return {.type = json_type,
            .body = fmt::format(R"({{"running":{},"waiting":{}}})", running, waiting)};
}

WebResponse SearchSite::description(const Inquiry& inquiry) const {
    const WebRequest& request = inquiry.request;
    const std::string own = request.origin + (request.root.empty() ? "/" : request.root);
    const std::string& domain = catalog_[inquiry.parameters["domain"]].name();
    const bool names_domain = !inquiry.parameters["domain"].empty();
    const std::string title = (settings_.page.title.empty() ? "Search" : settings_.page.title) +
                              (names_domain && domain != all_domains ? " " + domain : "");
    return {.type = "application/opensearchdescription+xml",
            .body = opensearch_description(
                title, settings_.url.empty() ? own : settings_.url,
                names_domain ? '&' + inquiry.parameters.only({"domain"}).link().substr(1) : "")};
}

WebResponse SearchSite::health(const Inquiry& /*inquiry*/) const {
    require_readable(catalog_);
    return {.type = json_type, .body = "{\"status\":\"ok\"}\n"};
}

WebResponse SearchSite::metrics(const Inquiry& /*inquiry*/) const {
    return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = monitor_.metrics(catalog_)};
}

}  // namespace ds
