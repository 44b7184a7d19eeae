#include "source/exec/invocation.hpp"

#include "url/percent.hpp"

namespace ds {
namespace {

struct Located {
    const Grant* grant;
    std::string program;
    std::string extra_path;
};

Response refusal(int64_t code, std::string_view kind, std::string_view message) {
    return {.status = code, .failure = because(kind, message)};
}

void add_grant(std::vector<Grant>& grants, std::string_view text) {
    const auto url = traits_of(text).fetcher == FetcherKind::exec ? parse_url(text) : std::nullopt;
    if (url && url->path.starts_with('/')) {
        grants.push_back({percent_decoded(url->path), url->query.value_or("").starts_with('-')});
    }
}

bool is_beneath(const Path& folder, const Path& file) {
    std::error_code error;
    const Path root = std::filesystem::canonical(folder, error) / "";
    return !error && std::filesystem::canonical(file, error).native().starts_with(root.native());
}

// Within a folder, the program is the first name on the path that is a file.
std::optional<Located> locate(const std::string& path, const Grant& grant) {
    if (!path.starts_with(grant.path)) {
        return std::nullopt;
    }
    size_t end = grant.path.size();
    if (!grant.path.ends_with('/')) {
        const bool whole_name = end == path.size() || path[end] == '/';
        return whole_name ? std::optional(Located{&grant, grant.path, path.substr(end)})
                          : std::nullopt;
    }
    std::error_code ignored;
    do {
        end = std::min(path.find('/', end + 1), path.size());
    } while (end < path.size() && std::filesystem::is_directory(path.substr(0, end), ignored));
    return Located{&grant, path.substr(0, end), path.substr(end)};
}

std::optional<Response> check_in_folder(const Located& located) {
    std::error_code error;
    if (!std::filesystem::is_directory(located.grant->path, error)) {
        return refusal(status::unavailable, code::program,
                       "cannot read the folder " + located.grant->path);
    }
    const auto facts = std::filesystem::status(located.program, error);
    if (error == std::errc::permission_denied) {
        return refusal(status::forbidden, code::program, located.program + ": " + error.message());
    }
    if (!std::filesystem::is_regular_file(facts)) {
        return refusal(status::not_found, code::scope, "there is no program " + located.program);
    }
    if (!is_beneath(located.grant->path, located.program)) {
        return refusal(status::forbidden, code::scope,
                       "the program lies outside " + located.grant->path);
    }
    return std::nullopt;
}

// Returns the variables of RFC 3875. They describe a request for the public URL, if that is a web
// URL.
Environment cgi_environment(const Record& record, const Url& target, const Located& located,
                            const SourceSettings& settings) {
    const Url asked =
        protocol_of(record.url) == Protocol::web ? parse_url(record.url).value_or(target) : target;
    const std::string path = percent_decoded(asked.path);
    const bool secure = asked.scheme == "https";
    const std::string host = asked.host.value_or("").empty() ? "localhost" : *asked.host;

    Environment variables{
        {"GATEWAY_INTERFACE", "CGI/1.1"},
        {"REQUEST_METHOD", "GET"},
        {"REQUEST_SCHEME", secure ? "https" : "http"},
        {"REQUEST_URI", asked.path + (asked.query ? "?" + *asked.query : "")},
        {"QUERY_STRING", target.query.value_or("")},
        {"SCRIPT_NAME", path.ends_with(located.extra_path)
                            ? path.substr(0, path.size() - located.extra_path.size())
                            : path},
        {"SCRIPT_FILENAME", located.program},
        {"PATH_INFO", located.extra_path},
        {"SERVER_NAME", host},
        {"SERVER_PORT", std::to_string(asked.port.value_or(secure ? 443 : 80))},
        {"SERVER_PROTOCOL", "HTTP/1.1"},
        {"SERVER_SOFTWARE", "ds/" DS_VERSION},
        {"REMOTE_ADDR", "127.0.0.1"},
        {"HTTP_HOST", host + (asked.port ? fmt::format(":{}", *asked.port) : "")},
        {"HTTP_USER_AGENT", settings.user_agent},
        {"HTTP_ACCEPT", "*/*"},
        {"HTTP_COOKIE", settings.credentials.language_cookie},
        {"REDIRECT_STATUS", "200"},  // php-cgi refuses to run without it
    };
    if (secure) {
        variables["HTTPS"] = "on";
    }
    return variables;
}

}  // namespace

std::vector<Grant> grants_of(const Config& config) {
    std::vector<Grant> grants;
    for (const StartUrl& start : config.starts) {
        add_grant(grants, start.url);
    }
    for (const Source& source : config.sources) {
        // A Server's prefix is the folder around the program, which the operator did not name.
        if (source.kind == SourceKind::realm && source.method != Method::disallow) {
            add_grant(grants, source.prefix);
        }
        add_grant(grants, cut(source.alias, '$').first);
    }
    for (const Alias& alias : config.aliases) {
        add_grant(grants, cut(alias.to, '$').first);
    }
    return grants;
}

Grant grant_for(const Path& path) {
    const Path absolute = std::filesystem::absolute(path).lexically_normal();
    return {std::filesystem::is_directory(absolute) ? absolute / "" : absolute};
}

std::variant<Program, Response> invocation_for(const Record& record, const Route& route,
                                               std::span<const Grant> grants,
                                               const SourceSettings& settings) {
    const Url url = parse_url(route.url).value_or(Url());
    const std::string path = percent_decoded(url.path);
    if (contains(path, std::string_view("\0", 1)) || contains(path + "/", "/../") ||
        !url.host.value_or("").empty()) {
        return Response{.status = status::not_found};
    }

    std::optional<Located> located;
    for (const Grant& grant : grants) {
        auto candidate = locate(path, grant);
        if (candidate &&
            (!located || std::pair(grant.path.size(), grant.with_option) >
                             std::pair(located->grant->path.size(), located->grant->with_option))) {
            located = std::move(candidate);
        }
    }
    if (!located) {
        // This is a mistake in the configuration, and says nothing about the document.
        return refusal(
            status::forbidden, code::program,
            fmt::format("{} may not be run: {}", path,
                        path.starts_with('/')
                            ? "neither the configuration nor --allow names it or its folder"
                            : "its path must be absolute"));
    }
    if (auto refused =
            located->grant->path.ends_with('/') ? check_in_folder(*located) : std::nullopt) {
        return std::move(*refused);
    }

    Program program{.words = {located->program}, .time_limit = settings.doc_timeout};
    if (url.scheme == "cgi") {
        program.environment = cgi_environment(record, url, *located, settings);
    } else if (!located->extra_path.empty()) {
        return Response{.status = status::not_found};
    } else if (url.query) {
        const bool crawled =
            route.aliased || !record.via.empty() || record.kind == PageKind::changed;
        if (crawled && url.query->starts_with('-') && !located->grant->with_option) {
            return refusal(status::forbidden, code::scope,
                           "its argument starts with \"-\" and would be taken for an option");
        }
        program.words.push_back(*url.query);
    }
    return program;
}

}  // namespace ds
