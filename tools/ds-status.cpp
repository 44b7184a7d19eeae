// ds-status: report the health of each source, or what people search for.
#include "base/log.hpp"
#include "base/stream.hpp"
#include "cli/command_line.hpp"
#include "report/status/searches.hpp"
#include "report/status/status.hpp"

namespace ds {
namespace {

struct StatusOptions {
    bool json = false;
    bool prometheus = false;
    bool history = false;
    std::vector<std::string> searches;
    std::optional<size_t> count;
};

// A configuration with a mistake is often the very thing that is to be reported.
DomainStatus status_with_config(const Context& context, const Store& store) {
    if (context.config_file.empty() && context.overrides.empty()) {
        return status_of(store, nullptr);
    }
    try {
        const Config config = context.config_of(store);
        return status_of(store, &config);
    } catch (const Error& error) {
        DomainStatus status = status_of(store, nullptr);
        status.warnings.emplace(status.warnings.begin(), error.what());
        return status;
    }
}

std::vector<DomainStatus> read_domains(const Context& context) {
    std::vector<DomainStatus> domains;
    for (const std::string& name : domains_with_status(context.store.root)) {
        const Store store{context.store.root, name};
        if (context.domains.empty() ||
            std::ranges::count(context.domains, name) +
                    std::ranges::count(context.domains, store.whole_domain()) >
                0) {
            domains.push_back(status_with_config(context, store));
        }
    }
    if (domains.empty()) {
        fail("no run has been at work in {}; name the store with -d",
             context.store.folder().string());
    }
    return domains;
}

Exit status_tool(const Context& context, const StatusOptions& options) {
    constexpr size_t usual_count = 7;
    require_exclusive({options.json, options.prometheus}, "--json and --prometheus");
    require_exclusive({options.prometheus, options.history, !options.searches.empty()},
                      "--prometheus, --history and --searches");

    Output output;
    if (!options.searches.empty()) {
        output.buffer() = report_searches(
            options.searches, options.count == 0U ? SIZE_MAX : options.count.value_or(usual_count),
            options.json);
        output.flush();
        return Exit::done;
    }

    const std::vector<DomainStatus> domains = read_domains(context);
    if (options.json) {
        std::ranges::for_each(domains, [&](const DomainStatus& one) {
            output.buffer() += status_json(one, options.history);
        });
    } else {
        output.buffer() = options.prometheus ? status_metrics(domains)
                          : options.history
                              ? history_text(domains)
                              : status_text(domains, verbosity() == Verbosity::verbose);
    }
    output.flush();
    return std::ranges::count(domains, Health::ok, &DomainStatus::health) == std::ssize(domains)
               ? Exit::done
               : Exit::incomplete;
}

}  // namespace
}  // namespace ds

int main(int argc, char** argv) {
    ds::CommandLine line("ds-status", "", "Report the health of each source.");
    ds::StatusOptions options;
    line.flag("--json", options.json, "Print a line of JSON for each domain");
    line.flag("--prometheus", options.prometheus, "Print metrics for Prometheus");
    line.flag("--history", options.history, "List the latest runs");
    line.list("--searches", "FILE", options.searches, "Report on this log of ds-serve instead");
    line.number("-n", options.count, "With --searches, list N queries of each kind (0 for all)");
    line.allow_several_domains();

    return line.run(argc, argv,
                    [&](ds::Context& context) { return ds::status_tool(context, options); });
}
