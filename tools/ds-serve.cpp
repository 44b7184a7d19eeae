#include "cli/tools.hpp"
#include "serve/cgi.hpp"

int main(int argc, char** argv) {
    if (ds::redirect_bare_cgi_query()) {
        return 0;
    }
    ds::CommandLine line("ds-serve", "[DOMAIN...]", "Serve the search page and its JSON API.");
    ds::ServeOptions options;
    line.option("--listen", "[HOST:]PORT", options.listen, "Where (default: 127.0.0.1:8080)");
    line.option("--url", "URL", options.url, "The address that visitors use, behind a proxy");
    line.option("--title", "TEXT", options.title, "The page's name");
    line.option("--template", "FILE", options.template_file, "A Mustache template for the page");
    line.flag("--print-template", options.print_template, "Print the built-in template");
    line.option("--policy", "TEXT", options.policy, "Another content security policy");
    line.number("--searches", options.searches, "So many at once (default: twice the processors)");
    line.number("--queue", options.queue, "So many more may wait (default: 1024)");
    line.number("--time-limit", options.time_limit,
                "Seconds for one search (default: 20; 0 for any)");
    options.ranking.add_to(line);
    line.allow_index_addresses();
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::serve_tool(context, options); });
}
