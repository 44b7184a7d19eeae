// ds-sites: keep the list of FTP sites and find file names in them.
#include "archie/layout.hpp"
#include "archie/mail_reply.hpp"
#include "archie/site_list.hpp"
#include "base/log.hpp"
#include "base/stream.hpp"
#include "cli/command_line.hpp"

namespace ds {
namespace {

struct SitesOptions {
    std::string listing;
    bool force = false;
    std::string type = "sub";
    std::vector<std::string> match_domains;
    std::vector<std::string> match_paths;
    std::string sort = "none";
    std::optional<size_t> count;
    std::string format;
    std::string sendmail;
};

using Words = std::span<const std::string>;

NameLayout layout_for(const SitesOptions& options) {
    const auto layout = options.format.empty()
                            ? (Output::is_terminal() ? NameLayout::verbose : NameLayout::json)
                            : name_layout_names.find(options.format);
    if (!layout) {
        fail("--format must be json, verbose, terse, machine or url, not \"{}\"", options.format);
    }
    return *layout;
}

void report(const FtpSite& site) {
    if (wants_summary()) {
        warn("{}: {}, by {}", site.host, describe_counts(site), site.method);
    }
}

Exit change_sites(const Context& context, const SitesOptions& options, std::string_view command,
                  Words given) {
    if ((given.empty() && command != "update") || (!options.listing.empty() && given.size() != 1)) {
        fail("{} needs {}", command,
             options.listing.empty() ? "a site, as HOST[:PORT]" : "one site for --listing");
    }
    const Config config = context.load_config();
    SiteList list(context.store, config);
    std::vector<std::string> hosts(given.begin(), given.end());
    if (hosts.empty()) {
        std::ranges::transform(list.sites(), std::back_inserter(hosts), &FtpSite::host);
    }

    const SiteChange change{options.listing, options.force};
    Exit exit = Exit::done;
    for (const std::string& host : hosts) {
        try {
            if (command == "del") {
                list.remove(host);
            } else {
                report(command == "add" ? list.add(host, change) : list.update(host, change));
            }
        } catch (const Error& error) {
            log_error(error.what());
            exit = worse_of(exit, error.exit());
        }
    }
    return exit;
}

Exit list_sites(const Context& context, const SitesOptions& options, Words words) {
    const Pattern pattern(join(words, " "), {Syntax::regex}, {"the pattern"});
    const NameLayout layout = layout_for(options);
    const NameFinder finder(context.store);
    Output output;
    for (const FtpSite& site : finder.sites()) {
        if (!pattern.matches(site.host)) {
            continue;
        }
        if (JsonWriter json(output.buffer()); layout == NameLayout::json) {
            write_site(site, json);
        } else {
            output.buffer() += layout == NameLayout::url ? site.root : describe_site(site);
        }
        output.end_line();
    }
    output.flush();
    return Exit::done;
}

Exit find_names(const Context& context, const SitesOptions& options, Words words) {
    NameSearch search{join(words, " ")};
    search.set("search", options.type);
    search.set("sortby", options.sort);
    search.set("match_domain", join(options.match_domains, ":"));
    search.set("match_path", join(options.match_paths, ":"));
    search.most_hits = options.count.value_or(search.most_hits);

    const NameLayout layout = layout_for(options);
    NameFinder finder(context.store);
    if (finder.sites().empty()) {
        warn("{} has no sites; \"ds-sites add HOST\" adds one", context.store.folder().string());
    }
    NameFormatter formatter(layout);
    Output output;
    const size_t count = finder.find(search, [&](const NameHit& hit) {
        formatter.format(hit, output.buffer());
        output.end_line();
    });
    if (count == 0 && layout != NameLayout::json && layout != NameLayout::url) {
        output.line(no_names_found);
    }
    output.flush();
    return count > 0 ? Exit::done : Exit::no_match;
}

Exit sites_tool(const Context& context, const SitesOptions& options) {
    const std::string command = context.arguments.empty() ? "" : context.arguments.front();
    const Words words = Words(context.arguments).subspan(command.empty() ? 0 : 1);
    if (is_one_of(command, {"add", "del", "update"})) {
        return change_sites(context, options, command, words);
    }
    if (command == "list") {
        return list_sites(context, options, words);
    }
    if (command == "find") {
        return find_names(context, options, words);
    }
    if (command != "mail" || !words.empty()) {
        fail("the command must be add, del, list, update, find or mail; see --help");
    }
    answer_mail(context.store, context.load_config(), options.sendmail);
    return Exit::done;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-sites", "add|del|update HOST[:PORT] | list | find PATTERN | mail",
                         "Keep the list of FTP sites and find file names in them.");
    ds::SitesOptions options;
    line.option("--listing", "FILE", options.listing,
                "Read the site's ls -lR listing from this file");
    line.flag("--force", options.force, "Accept a virtual host, or a listing that has shrunk");
    line.option("--type", "TYPE", options.type,
                "Match by sub, subcase, exact, regex, exact_sub, etc.");
    line.list("--match-domain", "ENDING", options.match_domains,
              "Search only hosts whose names end in ENDING");
    line.list("--match-path", "TEXT", options.match_paths,
              "Search only folders whose paths contain TEXT");
    line.option("--sort", "ORDER", options.sort,
                "By filename, hostname, size, time; prefix r reverses");
    line.number("-n", options.count, "Show N hits (default: 100; 0 for all)");
    line.option("--format", "json|verbose|terse|machine|url", options.format, "The output format");
    line.option("--sendmail", "PROGRAM", options.sendmail,
                "Send the mail reply with PROGRAM; do not print it");
    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::sites_tool(context, options); });
}
