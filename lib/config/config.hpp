// What a configuration says, as values; ds.conf(5) describes each directive.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/names.hpp"
#include "base/store.hpp"
#include "base/time.hpp"
#include "config/command.hpp"
#include "config/index_address.hpp"
#include "config/lexer.hpp"
#include "config/pattern.hpp"
#include "config/robot.hpp"
#include "config/secret.hpp"
#include "config/source_name.hpp"
#include "text/charset.hpp"
#include "url/address.hpp"

namespace ds {

enum class Method { allow, disallow, href_only, check_only, skip, check_mp3, check_mp3_only };
inline constexpr auto method_names = names_for<Method>("Allow", "Disallow", "HrefOnly", "CheckOnly",
                                                       "Skip", "CheckMP3", "CheckMP3Only");

enum class AuthScheme { basic, digest };

// These go only to the origin that they were set for.
struct Credentials {
    std::optional<Secret> login;  // user:password
    AuthScheme scheme = AuthScheme::basic;
    std::vector<Secret> headers;
    std::string language_cookie;
    Path cookie_file;
    Path netrc;
    Path client_certificate;
    Path client_key;
    std::optional<Secret> key_password;
};

struct MirrorSettings {
    Path root;
    Path headers_root;
    Seconds period{-1};
};

struct HtdbSettings {
    std::optional<Secret> address;
    std::string list;
    std::string document;
    std::string rows;
    size_t limit = 0;

    bool has_query() const { return !list.empty() || !document.empty() || !rows.empty(); }
};

// A run may delete up to `count` documents of a source, or up to `percent` of them.
struct DeleteLimit {
    size_t percent = 25;
    size_t count = 10;
};

// These apply to the sources that follow them, until they are set again.
struct SourceSettings {
    // These are defined once, because each would otherwise be compiled into every file that uses it.
    SourceSettings();
    SourceSettings(const SourceSettings&);
    SourceSettings(SourceSettings&&) noexcept;
    SourceSettings& operator=(const SourceSettings&);
    SourceSettings& operator=(SourceSettings&&) noexcept;
    ~SourceSettings();

    Seconds period{0};
    Seconds hold_bad{0};
    size_t max_hops = 256;
    size_t max_repeats = 100;
    DeleteLimit max_delete;
    bool index = true;  // without it, pages are read only for their links
    bool detect_clones = true;
    bool hidden_files = false;
    bool news_extensions = false;

    // Names of query parameters, in lower case, that overrule the search for session ids.
    std::vector<std::string> dropped_parameters;
    std::vector<std::string> kept_parameters;

    bool use_cookies = true;
    bool robots = true;
    bool robots_stated = false;  // only then is robots.txt asked about URLs outside any source
    std::chrono::milliseconds crawl_delay{0};
    size_t host_connections = 4;
    Seconds read_timeout{30};
    Seconds doc_timeout{90};
    size_t retries = 2;
    Seconds max_wait{120};
    size_t max_net_errors = 16;
    std::string user_agent = "ds/" DS_VERSION;
    std::optional<Secret> proxy;
    std::optional<Secret> proxy_login;
    Path ca_file;
    Credentials credentials;
    MirrorSettings mirror;
    HtdbSettings htdb;

    Charset remote_charset = utf8_charset;
    bool use_remote_type = true;
    std::string default_type;
    std::string default_lang;

    // The name that robots.txt and robots directives know this crawler by.
    std::string agent_name() const {
        return lowered(user_agent.substr(0, user_agent.find_first_of("/ (")));
    }
};

enum class SourceKind { server, realm, subnet, bridge };
enum class Extent { page, path, site, world, urllist };
inline constexpr auto extent_names = names_for<Extent>("page", "path", "site", "world", "urllist");

// A Server, Realm, Subnet or Bridge line, or an argument of ds-run.
struct Source {
    SourceKind kind = SourceKind::server;
    SourceName name;
    Location where;
    Method method = Method::allow;
    Extent extent = Extent::path;

    // A Server's URLs start with this. For a Realm it is the pattern's literal start.
    std::string prefix;
    std::optional<Pattern> pattern;
    std::optional<Subnet> subnet;
    bool negated = false;  // of a Subnet
    std::string alias;
    std::vector<Secret> bridge;  // its URL, or its program and arguments
    SourceSettings settings;
    std::optional<Shard> worker;  // the other worker that crawls it, if it is not this one's
};

struct StartUrl {
    std::string url;
    Location where;
    bool sitemap = false;
};

struct UrlFilter {
    Method method;
    Pattern pattern;
    Location where;
    std::optional<Shard> worker;  // set if the rule only keeps out another worker's host
};

struct ContentFilter {
    bool index;
    std::string section;
    Pattern pattern;
    Location where;
};

struct Alias {
    Pattern from;
    std::string to;
    Location where;
};

struct TypeRule {
    std::string type;  // perhaps with a charset parameter
    Pattern pattern;
};

struct Converter {
    Pattern from;
    std::string to;                  // perhaps with a charset parameter
    std::optional<Command> command;  // without one, the body is only taken for that type
    Location where;
};

// It reads PDF where no Mime line does.
constexpr std::string_view pdf_program = "pdftotext";

struct SectionSettings {
    size_t number = 1;  // 0: not indexed
    size_t stored_bytes = 0;
    bool html = false;
};

// A program of the operator's that ds-run starts.
struct Helper {
    std::vector<std::string> words;
    Path folder;
    Location where;
    bool is_common = true;  // it stands outside the Domain blocks
};

// The operator's own stages, in place of the stock ones.
struct OwnPipe {
    std::string command;  // empty for the stock stages
    Path folder;          // to run it in; empty for the current one
};

enum class OnCompletion { quit, idle, loop };
inline constexpr auto on_completion_names = names_for<OnCompletion>("quit", "idle", "loop");

// For one domain.
struct Config {
    Config();
    Config(const Config&);
    Config(Config&&) noexcept;
    Config& operator=(const Config&);
    Config& operator=(Config&&) noexcept;
    ~Config();

    std::vector<Source> sources;
    StringMap<size_t> source_places;  // where each name stands among the sources
    std::vector<StartUrl> starts;
    std::vector<UrlFilter> filters;
    std::vector<ContentFilter> content_filters;
    std::vector<Alias> aliases;
    std::vector<Alias> reverse_aliases;
    std::vector<TypeRule> types;
    std::vector<Converter> converters;
    std::vector<Secret> databases;                                 // from DBAddr
    std::vector<IndexAddress> indexes;                             // from DBAddr too
    std::map<std::string, SectionSettings, std::less<>> sections;  // by lower-case name

    std::optional<bool> stemming;
    std::vector<Path> synonym_files;
    size_t max_doc_size = size_t{64} << 20;
    size_t index_memory = size_t{128} << 20;
    size_t connections = 32;
    Seconds parser_timeout{300};
    size_t parser_jobs;  // by default one for each processor, and at least 4

    std::optional<Secret> site_secret;
    std::string site_mail_from = "archie";

    RobotConfig robot;
    std::vector<std::string> domains;  // all that have a block
    bool enable_indexing = true;
    bool is_idle = false;         // the domain is all another worker's
    std::string language_cookie;  // name=value
    OwnPipe pipe;
    std::optional<Helper> indexer;
    Seconds indexer_timeout = std::chrono::hours(24);
    std::optional<Helper> hook;
    Seconds hook_timeout = std::chrono::hours(1);
    OnCompletion on_completion = OnCompletion::quit;
    Seconds loop_delay{1};

    // As they stand at the end; they serve URLs that no source covers.
    SourceSettings settings;

    // Absolute. Empty if there are only defaults and -o lines.
    Path file;
    std::vector<std::string> warnings;

    const SourceSettings& settings_of(const Source* source) const {
        return source == nullptr ? settings : source->settings;
    }
};

}  // namespace ds
