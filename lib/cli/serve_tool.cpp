#include "base/log.hpp"
#include "base/signals.hpp"
#include "base/stream.hpp"
#include "base/utf8.hpp"
#include "cli/searched.hpp"
#include "cli/tools.hpp"
#include "index/lost_pages.hpp"
#include "serve/assets.hpp"
#include "serve/cgi.hpp"
#include "serve/daemon.hpp"
#include "serve/site.hpp"

namespace ds {
namespace {

// A year, in seconds. Much more would overflow the clock.
constexpr size_t longest_time_limit = size_t{365} * 24 * 3600;

SiteSettings settings_from(const ServeOptions& options) {
    if (!options.url.empty() && !options.url.starts_with("http://") &&
        !options.url.starts_with("https://")) {
        fail("--url is the page's address, such as https://search.example/, not \"{}\"",
             options.url);
    }
    if (printable(options.policy) != options.policy) {
        fail("--policy is one line of text");
    }
    SiteSettings settings{options.title, options.url, options.policy, options.template_file,
                          options.ranking.weights()};
    settings.url += settings.url.empty() || settings.url.ends_with('/') ? "" : "/";
    settings.searches = options.searches.value_or(settings.searches);
    settings.queue = options.queue.value_or(settings.queue);
    if (settings.searches == 0) {
        fail("--searches is at least 1");
    }
    if (options.time_limit) {
        settings.time_limit = Seconds(std::min(*options.time_limit, longest_time_limit));
    }
    return settings;
}

Exit print_template() {
    Output output;
    output.buffer() += assets::page;
    output.flush();
    return Exit::done;
}

// An index may yet be on its way, so the server starts without it.
void warn_of_missing_indexes(Catalog& catalog) {
    for (const std::string& domain : catalog.domains()) {
        try {
            catalog.engine(domain);
        } catch (const Error& error) {
            warn("{}", error.what());
        }
    }
}

}  // namespace

Exit serve_tool(const Context& context, const ServeOptions& options) {
    if (options.print_template) {
        return print_template();
    }
    survive_lost_pages();
    std::ranges::for_each(context.arguments, check_domain_name);
    const Config config = context.load_config();
    Catalog catalog(options.ranking.synonyms(config));
    for (const std::string& domain :
         context.arguments.empty() ? std::vector{context.store.domain} : context.arguments) {
        catalog.add(domain, searched_stores(context, config, {&domain, 1}));
    }
    const SearchSite site(catalog, settings_from(options));
    const auto respond = [&](const WebRequest& request) { return site.respond(request); };
    if (is_cgi()) {
        answer_cgi(respond);
        return Exit::done;
    }

    warn_of_missing_indexes(catalog);
    SignalWatch signals;
    const Daemon daemon(options.listen, options.url, respond);
    warn("listening on {}", daemon.url());
    while (!signals.wait(std::chrono::hours(1))) {
    }
    return Exit::done;
}

}  // namespace ds
