#include "sweep/unused_rules.hpp"
#include "scope/litter.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

// Returns the rules that do not decide any URL that the store knows.
std::vector<const UrlFilter*> unused_filters(RunLog& log, const RunScope& scope) {
    const std::vector<UrlFilter>& filters = scope.config().filters;
    std::vector<bool> used(filters.size());
    // A last "Allow *" or "Disallow *" only says what is to happen to the rest.
    std::transform(filters.begin(), filters.end(), used.begin(),
                   [](const UrlFilter& filter) { return filter.pattern.describe() == "*"; });
    auto left = std::ranges::count(used, false);
    log.each_known_url([&](std::string_view url) {
        const auto places = left > 0 ? scope.scope().matching_filters(url) : std::vector<size_t>();
        // A later rule with the same effect as the first match also counts as used.
        for (const size_t place : places) {
            if (filters[place].method != filters[places.front()].method) {
                break;
            }
            left -= used[place] ? 0 : 1;
            used[place] = true;
        }

        // The rules for the members of an archive are applied by the parser, not by the scope.
        for (size_t place = 0; place < filters.size() && contains(url, member_mark); ++place) {
            if (!used[place] && matches_member(filters[place].pattern, url)) {
                used[place] = true;
                --left;
            }
        }

        return left > 0;
    });
    std::vector<const UrlFilter*> unused;
    for (size_t place = 0; place < filters.size(); ++place) {
        if (!used[place]) {
            unused.push_back(&filters[place]);
        }
    }
    return unused;
}

void report_unused_filters(RunLog& log, const RunScope& scope, Summary& summary) {
    constexpr size_t most_named = 5;
    const std::vector<const UrlFilter*> unused = unused_filters(log, scope);
    std::vector<std::string> names;
    for (const UrlFilter* filter : std::span(unused).first(std::min(unused.size(), most_named))) {
        names.push_back(fmt::format("\"{} {}\" at {}", method_names[filter->method],
                                    filter->pattern.describe(), filter->where.text()));
    }
    if (!unused.empty()) {
        summary.warnings.push_back(fmt::format(
            "{} matched nothing{} {}; a pattern without Regex must match the whole URL or path "
            "(for example */private/*), and the first rule that matches decides",
            counted(unused.size(), "rule"), unused.size() > most_named ? ", such as" : ":",
            join(names, ", ")));
    }
}

void report_unused_realms(RunLog& log, const RunScope& scope, Summary& summary) {
    const std::vector<Source>& sources = scope.config().sources;
    std::set<const Source*> unused;
    for (const Source& source : sources) {
        if (source.kind == SourceKind::realm) {
            unused.insert(&source);
        }
    }
    log.each_known_url([&](std::string_view url) {
        unused.erase(unused.empty() ? nullptr : scope.scope().source_of(url));
        return !unused.empty();
    });
    if (!unused.empty()) {
        summary.warnings.push_back(
            fmt::format("{} covered nothing, such as \"{}\" at {}; a Realm line has no start URL, "
                        "so add one with a URL line",
                        counted(unused.size(), "Realm line"), (*unused.begin())->name.text,
                        (*unused.begin())->where.text()));
    }
}

void report_unused_aliases(RunLog& log, const Config& config, Summary& summary) {
    std::vector<const Alias*> unused;
    unused.reserve(config.aliases.size());
    for (const Alias& alias : config.aliases) {
        unused.push_back(&alias);
    }
    log.each_known_url([&](std::string_view url) {
        std::erase_if(unused, [&](const Alias* alias) { return alias->from.matches(url); });
        return !unused.empty();
    });
    if (!unused.empty()) {
        summary.warnings.push_back(
            fmt::format("{} matched nothing, such as \"Alias {}\" at {}; an alias must match the "
                        "start of a URL",
                        counted(unused.size(), "rule"), unused.front()->from.describe(),
                        unused.front()->where.text()));
    }
}

// The reason of a denied page names the file and line of the rule that denied it.
void report_unused_content_filters(RunLog& log, const Config& config, Summary& summary) {
    std::map<std::string, const ContentFilter*> unused;
    for (const ContentFilter& filter : config.content_filters) {
        if (!filter.index) {
            unused.try_emplace(filter.where.text(), &filter);
        }
    }
    if (unused.empty()) {
        return;
    }
    log.ledger().each_troubled_page([&](const Page& page) {
        std::erase_if(unused, [&](const auto& one) {
            return page.reason && page.reason->code == code::content &&
                   (page.reason->rule == one.first ||
                    contains(page.reason->message, one.second->pattern.describe()));
        });
    });
    if (!unused.empty()) {
        const ContentFilter& filter = *unused.begin()->second;
        summary.warnings.push_back(fmt::format(
            "{} matched nothing, such as \"NoIndexIf {} {}\" at {}; the pattern must match the "
            "section's whole text (for example *secret*)",
            counted(unused.size(), "rule"), filter.section, filter.pattern.describe(),
            filter.where.text()));
    }
}

}  // namespace

void report_unused_rules(RunLog& log, const RunScope& scope, Summary& summary) {
    // A worker sees only its own hosts.
    if (std::ranges::none_of(scope.config().filters,
                             [](const UrlFilter& one) { return one.worker.has_value(); })) {
        report_unused_filters(log, scope, summary);
        report_unused_realms(log, scope, summary);
        report_unused_aliases(log, scope.config(), summary);
        report_unused_content_filters(log, scope.config(), summary);
    }
}

}  // namespace ds
