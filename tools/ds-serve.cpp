// ds-serve: serve the search page and its JSON API.
#include "base/log.hpp"
#include "base/stream.hpp"
#include "base/utf8.hpp"
#include "cli/command_line.hpp"
#include "cli/search/ranking_options.hpp"
#include "cli/search/searched.hpp"
#include "embed/query_meanings.hpp"
#include "index/format/lost_pages.hpp"
#include "process/signals.hpp"
#include "serve/assets.hpp"
#include "serve/cgi.hpp"
#include "serve/daemon.hpp"
#include "serve/site.hpp"

namespace ds {
namespace {

struct ServeOptions {
    std::string listen = "8080";
    std::string url;
    std::string title;
    std::string template_file;
    std::string policy;
    std::string user_header;
    std::string groups_header;
    std::vector<std::string> trusted;
    std::vector<std::string> origins;
    std::vector<std::string> private_origins;
    std::string static_folder;
    std::string log;
    bool metrics = false;
    bool no_copies = false;
    bool originals = false;
    bool print_template = false;
    std::optional<size_t> searches;
    std::optional<size_t> queue;
    std::optional<size_t> time_limit;
    RankingOptions ranking;
};

// A year, in seconds. Much more would overflow the clock.
constexpr size_t longest_time_limit = size_t{365} * 24 * 3600;

ReaderSettings readers_from(const ServeOptions& options) {
    for (const std::string& header : {options.user_header, options.groups_header}) {
        if (!std::ranges::all_of(header,
                                 [](char c) { return is_alnum(c) || c == '-' || c == '_'; })) {
            fail("\"{}\" is not the name of a header, such as X-Remote-User", header);
        }
    }
    if (!options.groups_header.empty() && options.user_header.empty() && !is_cgi()) {
        fail("--groups-header needs --user-header, because a reader without a name has no groups");
    }
    ReaderSettings settings{options.user_header, options.groups_header};
    const std::string trusted =
        options.trusted.empty() ? "127.0.0.0/8,::1" : join(options.trusted, ",");
    for (const std::string_view text : split(trusted, ", ")) {
        const auto subnet = parse_subnet(text);
        if (!subnet) {
            fail(
                "--trust must be an address or a network, such as 10.0.0.5 or 10.0.0.0/24, not "
                "\"{}\"",
                text);
        }
        settings.trusted.push_back(*subnet);
    }
    return settings;
}

SiteSettings settings_from(const ServeOptions& options) {
    if (!options.url.empty() && !options.url.starts_with("http://") &&
        !options.url.starts_with("https://")) {
        fail("--url must be the page's address, such as https://search.example/, not \"{}\"",
             options.url);
    }
    if (printable(options.policy) != options.policy) {
        fail("--policy must be one line of text");
    }
    SiteSettings settings{{options.title,
                           branding_in(options.static_folder),
                           {!options.no_copies, options.originals}},
                          options.url,
                          options.policy,
                          options.template_file,
                          options.static_folder,
                          options.ranking.weights(),
                          readers_from(options),
                          {options.origins, options.private_origins}};
    settings.url += settings.url.empty() || settings.url.ends_with('/') ? "" : "/";
    settings.searches = options.searches.value_or(settings.searches);
    settings.log = options.log;
    settings.has_metrics = options.metrics;
    settings.queue = options.queue.value_or(settings.queue);
    if (settings.searches == 0) {
        fail("--searches must be at least 1");
    }
    if (options.time_limit) {
        settings.time_limit = Seconds(std::min(*options.time_limit, longest_time_limit));
    }
    return settings;
}

Exit print_template() {
    Output output;
    output.buffer() += asset_named("page.html");
    output.flush();
    return Exit::done;
}

// The first run may not have made an index yet, so the server starts without it.
void warn_of_missing_indexes(Catalog& catalog) {
    for (ServedDomain& domain : catalog.domains()) {
        try {
            if (domain.name() != all_domains && (domain.has_index() || !domain.has_sites())) {
                domain.service().current();
            }
        } catch (const Error& error) {
            const std::vector<std::string> others =
                stored_domains(domain.stores().front().store.root);
            const bool has_others =
                !others.empty() && std::ranges::count(others, domain.name()) == 0;
            warn("{}{}", error.what(),
                 has_others ? "; to serve those, name them: ds-serve " + join(others, " ") : "");
        }
    }
}

Exit serve_tool(const Context& context, const ServeOptions& options) {
    if (options.print_template) {
        return print_template();
    }
    survive_lost_pages();
    std::ranges::for_each(context.arguments, check_domain_name);
    const Config config = context.load_config();
    std::vector<Catalog::Domain> domains;
    for (const std::string& domain :
         context.arguments.empty() ? std::vector{context.store.domain} : context.arguments) {
        domains.emplace_back(domain, searched_stores(context, config, {&domain, 1}));
    }
    Catalog catalog(domains, options.ranking.fresh_synonyms(context, config));
    SiteSettings settings = settings_from(options);
    const auto meanings = open_meanings(config, catalog.domains().back().stores());
    settings.meanings = meanings.get();
    settings.config_of = [&](const std::string& domain) {
        Context own = context;
        own.store.domain = domain.empty() ? domains.front().first : domain;
        return own.load_config();
    };
    const SearchSite site(catalog, std::move(settings));
    const auto respond = [&](WebRequest request) { return site.respond(std::move(request)); };
    if (is_cgi()) {
        answer_cgi(respond);
        return Exit::done;
    }

    warn_of_missing_indexes(catalog);
    SignalWatch signals;
    const Daemon daemon(options.listen, options.url, !options.user_header.empty(), respond);
    warn("listening on {}", daemon.url());
    while (!signals.wait(std::chrono::hours(1))) {
    }
    return Exit::done;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    if (ds::redirect_bare_cgi_query()) {
        return 0;
    }
    ds::CommandLine line("ds-serve", "[DOMAIN...]", "Serve the search page and its JSON API.");
    ds::ServeOptions options;
    line.option("--listen", "ADDRESS", options.listen,
                "[HOST:]PORT or unix:PATH (default: 127.0.0.1:8080)");
    line.option("--url", "URL", options.url, "The address that visitors use, behind a proxy");
    line.option("--title", "TEXT", options.title, "The name shown on the search page");
    line.option("--template", "FILE", options.template_file,
                "Use this Mustache template for the page");
    line.flag("--print-template", options.print_template, "Print the built-in template");
    line.option("--policy", "TEXT", options.policy, "Use this content security policy");
    line.option("--static", "DIR", options.static_folder,
                "Serve a logo, a style sheet and other files");
    line.list("--allow-origin", "ORIGIN", options.origins,
              "Let this site's pages search public documents");
    line.list("--allow-private-origin", "ORIGIN", options.private_origins,
              "Let this site's pages search as the reader");
    line.option("--user-header", "NAME", options.user_header,
                "Take the reader's name from this header");
    line.option("--groups-header", "NAME", options.groups_header,
                "Take more of the reader's groups from this header");
    line.list("--trust", "ADDRESS", options.trusted,
              "Believe those headers from this proxy (default: loopback)");
    line.flag("--no-copies", options.no_copies, "Do not show the stored text of documents");
    line.flag("--originals", options.originals, "Send the files of file sources to their readers");
    line.option("--log", "FILE", options.log,
                "Record each search here, without names or addresses");
    line.flag("--metrics", options.metrics, "Answer /metrics, for Prometheus");
    line.number("--searches", options.searches,
                "Run N searches at once (default: 2 per processor)");
    line.number("--queue", options.queue, "Let N more searches wait (default: 1024)");
    line.number("--time-limit", options.time_limit,
                "Stop a search after N seconds (default: 20; 0 never)");
    options.ranking.add_to(line);
    line.allow_index_addresses();
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::serve_tool(context, options); });
}
