#include "scope/scope.hpp"

#include "scope/litter.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

constexpr size_t most_cached_hosts = 100'000;

std::string up_to_last_slash(std::string_view text) {
    return std::string(text.substr(0, text.rfind('/') + 1));
}

Reason reason_for(Method method, const std::string& line, const Location& where) {
    const auto reason = [&](std::string_view code, std::string_view effect) {
        return because(code, fmt::format("{} by \"{}\"", effect, line), where.text());
    };
    switch (method) {
    case Method::href_only:
        return reason(code::href_only, "read only for its links");
    case Method::check_only:
        return reason(code::check_only, "checked but not read");
    case Method::skip:
        return reason(code::skip, "left as it is");
    default:
        return reason(code::rule, "denied");
    }
}

Verdict verdict_for(const Source* source, Method method, const std::string& line,
                    const Location& where) {
    if (method == Method::check_mp3 || method == Method::check_mp3_only) {
        return {.source = source,
                .tags = method == Method::check_mp3 ? Tags::or_whole : Tags::or_nothing};
    }
    return {source, method, reason_for(method, line, where)};
}

Verdict left_to(const Shard& worker, const Source* source) {
    return {source, Method::disallow,
            because(code::scope,
                    fmt::format("out of scope: it is crawled by worker {} (--shard {}/{}), so ask "
                                "that worker's store",
                                worker.number, worker.number, worker.count))};
}

// A local result must stay within the folder that the literal start of the alias's target names.
std::optional<Route> alias_route(const std::string& result, std::string_view target) {
    const std::string_view literal = cut(target, '$').first;
    const auto url = normalise(result);
    if (!url) {
        return std::nullopt;
    }
    if (!traits_of(*url).is_local) {
        return Route{.url = *url, .aliased = true};
    }
    const auto root = normalise(up_to_last_slash(cut(literal, '?').first));
    if (!root || !url->starts_with(*root)) {
        return std::nullopt;
    }
    return Route{*url, *root, true};
}

std::optional<std::string> own_alias(const std::string& url, const Source& source) {
    if (source.alias.empty()) {
        return std::nullopt;
    }
    if (source.pattern) {
        return source.pattern->rewrite(url, source.alias);
    }
    return url == source.prefix ? std::optional(source.alias) : std::nullopt;
}

}  // namespace

bool is_own_origin(const Source& source, std::string_view url) {
    return !origin_of(url).empty() && equals_nocase(origin_of(source.prefix), origin_of(url));
}

bool is_file_tree(const Source& source) {
    return source.kind == SourceKind::server && source.extent == Extent::path &&
           traits_of(source.prefix).is_file_tree;
}

Scope::Scope(const Config& config) : config_(config), sources_(config.sources) {
    const auto name_host = [&](std::string_view text) {
        if (const auto url = parse_url(origin_of(cut(text, '$').first)); url && url->host) {
            named_hosts_.insert(*url->host);
        }
    };
    for (const Source& source : config.sources) {
        if (source.method != Method::disallow) {
            name_host(source.prefix);
            name_host(source.alias);
        }
        if (source.subnet) {
            subnets_.push_back(&source);
        }
    }
    for (const StartUrl& start : config.starts) {
        name_host(start.url);
        starts_.insert(start.url);
    }
    for (const Alias& alias : config.aliases) {
        name_host(alias.to);
    }
}

bool Scope::in_subnet(const Source& source, std::string_view url) const {
    const auto parsed = parse_url(url);
    if (!parsed || !parsed->host || !source.subnet) {
        return false;
    }
    if (addresses_.size() >= most_cached_hosts) {
        addresses_.clear();
    }
    const auto [known, is_new] = addresses_.try_emplace(*parsed->host);
    if (is_new) {
        known->second = resolve_host(*parsed->host);
    }
    return std::ranges::any_of(known->second, [&](const Address& address) {
        return source.subnet->has(address) != source.negated;
    });
}

// The source must be a candidate from the SourceIndex, so a Realm's pattern is known to match.
bool Scope::covers(const Source& source, std::string_view url) const {
    const Scheme scheme = scheme_of(url);
    const bool spelled_out = scheme_of(source.prefix) == scheme && contains(source.prefix, "/") &&
                             url.starts_with(source.prefix);
    if (!traits_of(url).is_network && !spelled_out) {
        // A wildcard can allow only network URLs, but it can deny any URL.
        return source.method == Method::disallow && source.pattern &&
               (source.kind == SourceKind::realm || source.pattern->matches_url(url));
    }
    if (source.kind == SourceKind::subnet) {
        return in_subnet(source, url);
    }
    if (source.kind == SourceKind::server && source.extent == Extent::world) {
        return true;
    }
    if (source.kind == SourceKind::realm) {
        return true;
    }
    return source.pattern ? source.pattern->matches(url) : url == source.prefix;
}

const Source* Scope::source_of(std::string_view url) const {
    url = without_part(url);
    for (const size_t place : sources_.candidates(url)) {
        if (covers(config_.sources[place], url)) {
            return &config_.sources[place];
        }
    }
    return nullptr;
}

std::vector<size_t> Scope::matching_filters(std::string_view url) const {
    if (!filters_) {
        std::vector<const Pattern*> patterns;
        patterns.reserve(config_.filters.size());
        for (const UrlFilter& filter : config_.filters) {
            patterns.push_back(&filter.pattern);
        }
        filters_.emplace(std::move(patterns));
    }
    return filters_->matching(without_part(url));
}

Verdict Scope::judge_by_filters(std::string_view url, const Source* source) const {
    const std::vector<size_t> places = matching_filters(url);
    const UrlFilter* filter = places.empty() ? nullptr : &config_.filters[places.front()];
    Verdict verdict{source};
    if (filter != nullptr && filter->worker) {
        return left_to(*filter->worker, source);
    }
    if (filter != nullptr && filter->method != Method::allow) {
        const std::string line =
            fmt::format("{} {}", method_names[filter->method], filter->pattern.describe());
        verdict = verdict_for(source, filter->method, line, filter->where);
    }
    if (filter == nullptr && source != nullptr && traits_of(url).has_file_names) {
        const std::string_view whole = without_part(url);
        const size_t named = std::max(source->prefix.size(), origin_of(whole).size());
        if (auto litter = litter_refusal(whole, named, config_)) {
            return {source, Method::disallow, std::move(litter)};
        }
    }
    if (verdict.method == Method::allow && !config_.settings_of(source).index) {
        return verdict_for(source, Method::href_only, "Index no", {});
    }
    return verdict;
}

// URL filters select documents, so they do not apply to robots.txt and sitemaps.
Verdict Scope::judge_guide(std::string_view url, PageKind kind) const {
    if (const Source* on_site = sources_.first_on_site(url);
        on_site != nullptr && traits_of(url).is_network) {
        return {on_site};
    }
    const bool named = starts_.contains(url);
    if (named || (kind == PageKind::robots && traits_of(url).is_network)) {
        return {};
    }
    return judge(url);
}

Verdict Scope::judge(std::string_view url, PageKind kind) const {
    const Source* source = source_of(url);
    if (source == nullptr && !is_open()) {
        if (is_guide(kind)) {
            return judge_guide(url, kind);
        }
        return {nullptr, Method::disallow,
                because(code::scope, "out of scope: no Server, Realm or argument covers it")};
    }
    if (source != nullptr && source->worker) {
        return left_to(*source->worker, source);
    }
    // A site whose pages come from a feed is HrefOnly so that the crawl does not index it too.
    const bool fed =
        kind == PageKind::changed && source != nullptr && source->method == Method::href_only;
    if (source != nullptr && source->method != Method::allow && !fed &&
        (!is_guide(kind) || source->method == Method::disallow)) {
        return verdict_for(source, source->method, source->name.text, source->where);
    }
    return is_guide(kind) ? Verdict{source} : judge_by_filters(url, source);
}

std::optional<Route> Scope::route(const std::string& url, const Source* source) const {
    if (const auto result = source != nullptr ? own_alias(url, *source) : std::nullopt) {
        return alias_route(*result, source->alias);
    }
    for (const Alias& alias : config_.aliases) {
        if (const auto result = alias.from.rewrite(url, alias.to)) {
            return alias_route(*result, alias.to);
        }
    }
    const bool confined = source != nullptr && source->pattern && traits_of(url).is_local;
    return Route{url, confined ? up_to_last_slash(source->prefix) : ""};
}

const SourceSettings& Scope::database_settings(const Route& route, const Source* source) const {
    for (const Source* candidate : {route.aliased ? source_of(route.url) : source, source}) {
        if (candidate != nullptr && candidate->settings.htdb.has_query()) {
            return candidate->settings;
        }
    }
    return config_.settings;
}

bool Scope::may_connect(const Address& address) const {
    const auto deciding = std::ranges::find_if(subnets_, [&](const Source* source) {
        return source->subnet->has(address) != source->negated;
    });
    if (deciding == subnets_.end()) {
        return !is_internal(address);
    }
    // Only a Subnet line without NoMatch can allow internal addresses.
    return (*deciding)->method != Method::disallow &&
           (!(*deciding)->negated || !is_internal(address));
}

}  // namespace ds
