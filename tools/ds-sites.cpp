#include "cli/tools.hpp"

int main(int argc, char** argv) {
    ds::CommandLine line("ds-sites", "add|del|update HOST[:PORT] | list | find PATTERN | mail",
                         "Keep the list of FTP sites and find file names in them.");
    ds::SitesOptions options;
    line.option("--listing", "FILE", options.listing, "Take the site's ls -lR from this file");
    line.flag("--force", options.force, "Add a virtual host, or take a listing that has shrunk");
    line.option("--type", "TYPE", options.type,
                "sub, subcase, exact, regex, or exact_ and one of them");
    line.list("--match-domain", "ENDING", options.match_domains, "Only hosts that end so");
    line.list("--match-path", "TEXT", options.match_paths, "Only folders whose paths have this");
    line.option("--sort", "ORDER", options.sort,
                "filename, hostname, size or time; r before it reverses");
    line.number("-n", options.count, "So many hits (default: 100; 0 for all)");
    line.option("--format", "json|verbose|terse|machine|url", options.format, "How to print");
    line.option("--sendmail", "PROGRAM", options.sendmail,
                "Send the reply with this, not to standard output");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::sites_tool(context, options); });
}
