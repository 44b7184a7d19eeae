#include "config/sources.hpp"

#include "url/identity.hpp"
#include "url/percent.hpp"

namespace ds {
namespace {

// Reads a URL, or a path that is relative to the configuration's folder.
Url read_url(Arguments& arguments) {
    std::string text = arguments.word();
    text = text.starts_with(R"(\\)") ? url_from_argument(text) : text;
    if (scheme_of(text) == Scheme::other && !contains(text, "://")) {
        const bool like_host = contains(cut(text, '/').first, ".") && !text.starts_with('.');
        const Path path =
            std::filesystem::absolute(arguments.folder() / "." / text).lexically_normal();
        std::error_code ignored;
        if (like_host && !std::filesystem::exists(path, ignored)) {
            arguments.reject(
                fmt::format("\"{0}\" is neither a URL nor a path (try https://{0})", text));
        }
        text = file_url(path.native());
    }

    auto url = parse_url(text);
    if (!url || scheme_of(text) == Scheme::other) {
        arguments.reject("this is not a URL that ds can fetch");
    }
    return std::move(*url);
}

// Any path that is not a file counts as a folder, even if it is missing. The source thus keeps its
// name while a disk is not mounted.
Url with_folder_slash(Url url) {
    const auto path = file_path(url);
    std::error_code ignored;
    if (traits_of(url.text()).is_file_tree && !url.path.ends_with('/') &&
        !(path && std::filesystem::is_regular_file(*path, ignored))) {
        url.path += '/';
    }
    return url;
}

Source make_server(Url url, Extent extent, const Location& where, const SourceSettings& settings) {
    Source source{.where = where, .extent = extent, .settings = settings};
    const bool local = traits_of(url.text()).is_local;
    if (extent == Extent::page || extent == Extent::urllist) {
        source.prefix = url.text();
        source.name = SourceName::of("Server page", source.prefix);
        return source;
    }

    // No extent widens a local source beyond the folder that the operator wrote.
    url.query.reset();
    url.path.resize(extent == Extent::path || local ? url.path.rfind('/') + 1 : 0);
    url.path += url.path.empty() ? "/" : "";
    source.prefix = url.text();
    source.extent = local ? Extent::path : extent;
    source.name =
        SourceName::of(source.extent == Extent::world ? "Server world" : "Server", source.prefix);
    return source;
}

void add_source(Config& config, Source source) {
    const auto [place, is_new] =
        config.source_places.try_emplace(source.name.text, config.sources.size());
    if (is_new) {
        config.sources.push_back(std::move(source));
    } else {
        config.sources[place->second] = std::move(source);
    }
}

// Returns the pattern's literal start as the start of a URL. A Realm's pattern may be written
// without percent escapes, and as a plain path for files.
std::string url_start_of(const Pattern& pattern) {
    const std::string literal = pattern.literal_prefix();
    return url_spelling(literal.starts_with('/') ? "file://" + literal : literal);
}

struct SourceOptions {
    Method method = Method::allow;
    std::optional<Extent> extent;
    PatternOptions pattern;
};

SourceOptions read_options(Arguments& arguments) {
    SourceOptions options;
    while (true) {
        if (const auto method = arguments.option(method_names)) {
            options.method = *method;
        } else if (const auto extent = arguments.option(extent_names)) {
            options.extent = extent;
        } else if (!arguments.pattern_option(options.pattern)) {
            return options;
        }
    }
}

std::string read_source_alias(Arguments& arguments) {
    std::string alias = arguments.left() > 0 ? arguments.word() : "";
    if (!alias.empty() && scheme_of(alias) == Scheme::other) {
        arguments.reject(fmt::format("the alias \"{}\" is not a URL", alias));
    }
    return alias;
}

void add_start(Arguments& arguments, Config& config, bool sitemap) {
    do {
        const Url url = read_url(arguments);
        if (!url.user.empty() || !url.password.empty()) {
            arguments.reject("give the login with AuthBasic, not in the URL");
        }
        config.starts.push_back({normalised(url).text(), arguments.where(), sitemap});
    } while (arguments.left() > 0);
}

}  // namespace

void read_server(Arguments& arguments, Config& config) {
    const SourceOptions options = read_options(arguments);
    const Extent extent = options.extent.value_or(Extent::path);
    const Url given = read_url(arguments);
    const bool single = extent == Extent::page || extent == Extent::urllist;
    const Url url = normalised(single ? given : with_folder_slash(given));

    Source source = make_server(url, extent, arguments.where(), config.settings);
    source.method = options.method;
    source.alias = read_source_alias(arguments);
    if (!single) {
        const bool ignore_case = options.pattern.ignore_case && !traits_of(source.prefix).is_local;
        source.pattern.emplace(source.prefix, PatternOptions{Syntax::prefix, ignore_case},
                               source.where);
    }
    if (!given.user.empty()) {
        source.settings.credentials.login = {percent_decoded(given.user + ":" + given.password),
                                             arguments.folder(), source.where};
    }

    if (source.method != Method::disallow) {
        config.starts.push_back({url.text(), source.where});
    }
    add_source(config, std::move(source));
}

void read_realm(Arguments& arguments, Config& config) {
    const SourceOptions options = read_options(arguments);
    const std::string text = arguments.word();
    const Pattern pattern(text, options.pattern, arguments.where());
    add_source(config, {.kind = SourceKind::realm,
                        .name = {"Realm " + pattern.describe(), text},
                        .where = arguments.where(),
                        .method = options.method,
                        .extent = options.extent == Extent::site ? Extent::site : Extent::world,
                        .prefix = url_start_of(pattern),
                        .pattern = pattern,
                        .alias = read_source_alias(arguments),
                        .settings = config.settings});
}

void read_subnet(Arguments& arguments, Config& config) {
    const SourceOptions options = read_options(arguments);
    const std::string text = arguments.word();
    const auto subnet = parse_subnet(text);
    if (!subnet) {
        arguments.reject(
            fmt::format("\"{}\" is not a subnet such as 10.1.*.* or 10.1.0.0/16", text));
    }
    add_source(config,
               {.kind = SourceKind::subnet,
                .name = SourceName::of(options.pattern.negated ? "Subnet NoMatch" : "Subnet", text),
                .where = arguments.where(),
                .method = options.method,
                .extent = Extent::world,
                .subnet = subnet,
                .negated = options.pattern.negated,
                .settings = config.settings});
}

void read_bridge(Arguments& arguments, Config& config) {
    const std::string name = arguments.word();
    if (name.empty() || name.starts_with('-') || name.find_first_of(" /:") != std::string::npos) {
        arguments.reject("a bridge's name comes first, and is one word such as \"board\"");
    }
    Source source{.kind = SourceKind::bridge,
                  .name = SourceName::of("Bridge", name),
                  .where = arguments.where(),
                  .settings = config.settings};
    do {
        source.bridge.push_back({arguments.word(), arguments.folder(), arguments.where()});
    } while (arguments.left() > 0 && !traits_of(source.bridge.front().text).is_network);
    if (config.source_places.contains(source.name.text)) {
        arguments.reject("another bridge has this name");
    }
    add_source(config, std::move(source));
}

void read_start_url(Arguments& arguments, Config& config) {
    add_start(arguments, config, false);
}

void read_sitemap(Arguments& arguments, Config& config) {
    add_start(arguments, config, true);
}

void read_index_address(Arguments& arguments, Config& config) {
    constexpr size_t most_indexes = 256;
    Secret place{arguments.word(), arguments.folder(), arguments.where()};
    const std::string type = lowered(cut(place.text, ':').first);
    if (contains(place.text, ":") &&
        is_one_of(type,
                  {"sqlite", "sqlite3", "pgsql", "postgres", "postgresql", "mysql", "mariadb",
                   "oracle", "mssql", "sybase", "db2", "ibase", "mimer", "odbc", "virtuoso"})) {
        return config.databases.push_back(std::move(place));
    }
    if (!is_cluster_address(place.text)) {
        const auto url = type == "file" ? parse_url(place.text) : std::nullopt;
        const std::string path = (url ? file_path(*url) : std::nullopt).value_or(place.text);
        // A mistyped address must not become a folder, with a password in its name.
        const std::string_view first = cut(path, '/').first;
        if (path.empty() || contains(path, "://") || starts_with_nocase(path, "opensearch//") ||
            contains(path, "${") || contains(first, ":") || first == "~") {
            arguments.reject(
                "an address is a folder's path, without ~, or starts with opensearch://, "
                "opensearch+https://, sqlite3://, pgsql:// or mysql://; only its login may be a "
                "reference");
        }
        place.text = std::filesystem::absolute(arguments.folder() / path / ".")
                         .lexically_normal()
                         .parent_path();
    }
    if (config.indexes.size() == most_indexes) {
        arguments.reject(fmt::format("a domain may have at most {} indexes", most_indexes));
    }
    config.indexes.push_back({std::move(place)});
}

Source source_for_argument(const std::string& url, const SourceSettings& settings) {
    const Location where{"argument " + url};
    const auto parsed = parse_url(url);
    if (!parsed || scheme_of(url) == Scheme::other) {
        fail("{} is not a URL that ds can fetch", url);
    }

    const bool local = traits_of(url).is_local;
    const bool single = local && !url.ends_with('/') && !traits_of(url).is_program;
    const Extent extent = single ? Extent::page : Extent::path;
    Source source = make_server(*parsed, extent, where, settings);
    if (extent == Extent::path) {
        source.pattern.emplace(source.prefix, PatternOptions{Syntax::prefix, !local}, where);
    }
    return source;
}

void add_argument(Config& config, const std::string& url) {
    Source source = source_for_argument(url, config.settings);
    config.starts.push_back({url, source.where});
    if (!config.source_places.contains(source.name.text)) {
        add_source(config, std::move(source));
    }
}

}  // namespace ds
