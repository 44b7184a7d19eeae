// Holds the values that a configuration sets. ds.conf(5) describes each directive.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "access/rights.hpp"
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
#include "config/selector.hpp"
#include "config/source_name.hpp"
#include "text/charset.hpp"
#include "tuning/tuning.hpp"
#include "url/address.hpp"

namespace ds {

enum class Method { allow, disallow, href_only, check_only, skip, check_mp3, check_mp3_only };
inline constexpr auto method_names = names_for<Method>("Allow", "Disallow", "HrefOnly", "CheckOnly",
                                                       "Skip", "CheckMP3", "CheckMP3Only");

enum class AuthScheme { basic, digest, ntlm, negotiate };

// A Login line.
struct FormLogin {
    std::string url;
    std::vector<std::pair<std::string, Secret>> fields;
    Location where;
};

// Credentials are sent only to the origin that they were set for.
struct Credentials {
    std::optional<Secret> login;  // user:password
    AuthScheme scheme = AuthScheme::basic;
    std::vector<FormLogin> forms;  // at most one for each origin
    std::vector<Secret> headers;
    std::string language_cookie;
    Path cookie_file;
    Path netrc;
    Path client_certificate;
    Path client_key;
    std::optional<Secret> key_password;

    // Returns the Login line for the URL's origin, or null.
    const FormLogin* form_for(std::string_view url) const;

    // Whether ds comes to this URL as somebody that the site knows.
    bool identify_to(std::string_view url) const;
    bool are_given() const { return !forms.empty() || identify_to({}); }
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

// Settings that apply to all the sources that follow them in the file, until they are set again.
struct SourceSettings {
    // These members are defined in config.cpp, so that they are not compiled into every file that
    // uses them.
    SourceSettings();
    SourceSettings(const SourceSettings&);
    SourceSettings(SourceSettings&&) noexcept;
    SourceSettings& operator=(const SourceSettings&);
    SourceSettings& operator=(SourceSettings&&) noexcept;
    ~SourceSettings();

    Seconds period{0};
    Seconds hold_bad{0};
    Seconds max_age = std::chrono::days(2);  // zero if the source never counts as stale
    size_t max_hops = 256;
    size_t max_repeats = 100;
    DeleteLimit max_delete;
    AccessRule access;
    Location access_line;
    bool index = true;  // if false, pages are read only for their links
    bool detect_clones = true;
    bool hidden_files = false;
    bool news_extensions = false;

    // Lower-case names of query parameters that are always dropped or always kept. These lists
    // override the detection of session ids.
    std::vector<std::string> dropped_parameters;
    std::vector<std::string> kept_parameters;

    bool use_cookies = true;
    bool robots = true;
    // True if there is a Robots line. Only then does robots.txt apply to URLs outside all sources.
    bool robots_stated = false;
    bool robots_meta = true;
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
    Selectors content;
    Selectors ignored_content;
    std::string ocr_languages;  // such as eng+deu; empty without an OCR line

    // Whether noindex and nofollow count.
    bool obeys_robots_meta() const { return robots && robots_meta; }

    // Returns the name by which robots.txt and robots directives address this crawler.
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

    // All URLs of a Server start with this prefix. For a Realm it is the pattern's literal start.
    std::string prefix;
    std::optional<Pattern> pattern;
    std::optional<Subnet> subnet;
    bool negated = false;  // true for Subnet NoMatch
    std::string alias;
    std::vector<Secret> bridge;  // a Bridge's URL, or its program and arguments
    SourceSettings settings;
    std::optional<Shard> worker;  // set if another worker crawls this source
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
    std::string type;  // may have a charset parameter
    Pattern pattern;
};

struct Converter {
    Pattern from;
    std::string to;                  // may have a charset parameter
    std::optional<Command> command;  // if absent, the body is just treated as type `to`
    Location where;
};

// The programs that ds uses if no Mime line names others.
constexpr std::string_view pdf_program = "pdftotext";
constexpr std::string_view word_program = "catdoc";
constexpr std::string_view rtf_program = "unrtf";
constexpr std::string_view ocr_program = "tesseract";

struct SectionSettings {
    size_t number = 1;  // 0: not indexed
    size_t stored_bytes = 0;
    bool html = false;
};

// A program of the operator's that ds-run starts: a hook or an Indexer.
struct Helper {
    std::vector<std::string> words;
    Path folder;
    Location where;
    bool is_common = true;  // true if its line is outside all Domain blocks
};

// The operator's own stages, which a Pipe line puts in place of the standard ones.
struct OwnPipe {
    std::string command;  // empty for the standard stages
    Path folder;          // where the command runs; empty for the current folder
};

enum class OnCompletion { quit, idle, loop };
inline constexpr auto on_completion_names = names_for<OnCompletion>("quit", "idle", "loop");

// The most that MaxDocSize may be.
constexpr size_t largest_doc_size = size_t{256} << 20;

// The configuration of one domain.
struct Config {
    Config();
    Config(const Config&);
    Config(Config&&) noexcept;
    Config& operator=(const Config&);
    Config& operator=(Config&&) noexcept;
    ~Config();

    std::vector<Source> sources;
    StringMap<size_t> source_places;  // maps a source's name to its index in `sources`
    std::vector<StartUrl> starts;
    std::vector<UrlFilter> filters;
    std::vector<ContentFilter> content_filters;
    std::vector<Alias> aliases;
    std::vector<Alias> reverse_aliases;
    std::vector<TypeRule> types;
    std::vector<Converter> converters;
    std::vector<Secret> databases;                                 // from DBAddr
    std::vector<IndexAddress> indexes;                             // also from DBAddr
    std::map<std::string, SectionSettings, std::less<>> sections;  // by lower-case name

    std::optional<bool> stemming;
    std::vector<Path> synonym_files;
    Tuning tuning;
    std::optional<Secret> embed_key;
    size_t max_doc_size = size_t{64} << 20;
    size_t index_memory = size_t{128} << 20;
    size_t workers = 0;  // 0 for one on each processor
    size_t connections = 32;
    Seconds parser_timeout{300};
    size_t parser_jobs;  // by default one for each processor, and at least 4

    std::optional<Secret> site_secret;
    std::string site_mail_from = "archie";

    RobotConfig robot;
    std::vector<std::string> domains;  // the names of all Domain blocks
    bool enable_indexing = true;
    bool is_idle = false;         // true if another worker crawls the whole domain
    std::string language_cookie;  // name=value
    OwnPipe pipe;
    std::optional<Helper> indexer;
    Seconds indexer_timeout = std::chrono::hours(24);
    std::optional<Helper> hook;
    Seconds hook_timeout = std::chrono::hours(1);
    OnCompletion on_completion = OnCompletion::quit;
    Seconds loop_delay{1};

    // The settings at the end of the configuration. They apply to URLs that no source covers.
    SourceSettings settings;

    // The absolute path of the configuration file. Empty if there are only defaults and -o lines.
    Path file;
    std::vector<std::string> warnings;

    const SourceSettings& settings_of(const Source* source) const {
        return source == nullptr ? settings : source->settings;
    }
};

}  // namespace ds
