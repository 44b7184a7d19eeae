#include "config/directives.hpp"

#include "base/utf8.hpp"

#include "config/login_lines.hpp"
#include "config/sources.hpp"
#include "config/tuning_lines.hpp"
#include "url/identity.hpp"
#include "url/url.hpp"

namespace ds {
namespace {

constexpr size_t mebibyte = size_t{1} << 20;
constexpr size_t billion = 1'000'000'000;

template <Method method>
void read_filter(Arguments& a, Config& config) {
    PatternOptions options = a.pattern_options();
    options.denies = method == Method::disallow;
    for (Pattern& pattern : a.patterns(options)) {
        config.filters.push_back({method, std::move(pattern), a.where()});
    }
}

template <bool index>
void read_content_filter(Arguments& a, Config& config) {
    const PatternOptions options = a.pattern_options();
    const std::string section = a.word();
    for (Pattern& pattern : a.patterns(options)) {
        config.content_filters.push_back({index, section, std::move(pattern), a.where()});
    }
}

Alias read_alias(Arguments& a) {
    const PatternOptions options = a.pattern_options(Syntax::prefix);
    const std::string from = options.syntax == Syntax::prefix ? url_spelling(a.word()) : a.word();
    Alias alias{Pattern(from, options, a.where()), a.word(), a.where()};
    if (scheme_of(alias.to) == Scheme::other && !alias.to.starts_with('$')) {
        a.reject(fmt::format("\"{}\" is not a URL", alias.to));
    }
    return alias;
}

void read_type(Arguments& a, Config& config) {
    const PatternOptions options = a.pattern_options();
    const std::string type = a.word();
    if (!contains(type, "/")) {
        a.reject(fmt::format("\"{}\" is not a media type such as text/plain", type));
    }
    for (Pattern& pattern : a.patterns(options)) {
        config.types.push_back({type, std::move(pattern)});
    }
}

void read_converter(Arguments& a, Config& config) {
    const PatternOptions options = a.pattern_options();
    Converter converter{Pattern(a.word(), options, a.where()), a.word(), {}, a.where()};
    if (!contains(converter.to, "/")) {
        a.reject(fmt::format("\"{}\" is not a media type such as text/plain", converter.to));
    }
    if (a.left() > 0) {
        converter.command.emplace(a.word(), std::filesystem::absolute(a.folder() / "."), a.where());
    }
    if (a.left() > 0 && a.word() != "${HTTP.Content}") {
        a.reject("write the command as one argument, in quotes; its input is always the body");
    }
    config.converters.push_back(std::move(converter));
}

void read_section(Arguments& a, Config& config) {
    const std::string name = a.word();
    SectionSettings section{a.number(0, 255), a.number(0, billion)};
    std::string ignored;
    while (a.left() > 0) {
        const std::string option = lowered(a.word());
        if (option == "html" || option == "text") {
            section.html = option == "html";
        } else {
            ignored += " " + option;
        }
    }
    if (!ignored.empty()) {
        config.warnings.push_back(fmt::format("{}: ds ignores these arguments of Section {}:{}",
                                              a.where().text(), name, ignored));
    }
    config.sections[lowered(name)] = section;
}

void read_max_delete(Arguments& a, SourceSettings& settings) {
    DeleteLimit limit{0, 0};
    do {
        const std::string text = a.word();
        const bool share = text.ends_with('%');
        const auto value =
            to_number<size_t>(std::string_view(text).substr(0, text.size() - (share ? 1 : 0)));
        if (!value || (share && *value > 100)) {
            a.reject(fmt::format("\"{}\" is neither a share such as 25% nor a count", text));
        }
        (share ? limit.percent : limit.count) = *value;
    } while (a.left() > 0);
    settings.max_delete = limit;
}

void read_access(Arguments& a, SourceSettings& settings) {
    const Location before = std::exchange(settings.access_line, a.where());
    if (before.file == a.where().file && before.line + 1 == a.where().line) {
        a.reject(
            "this line would replace the one before it; to require both, write one line such as "
            "\"Access files group:hr\"");
    }
    settings.access = {.is_stated = true,
                       .origin = a.where().file == "-o" ? AccessRule::from_option : 0};
    std::vector<std::string> words{a.word()};
    while (a.left() > 0) {
        words.push_back(a.word());
    }
    settings.access.takes_files = equals_nocase(words.front(), "files");
    words.erase(words.begin(), words.begin() + (settings.access.takes_files ? 1 : 0));
    if (words.empty()) {
        return;
    }
    Gate gate;
    for (const std::string& word : words) {
        const std::optional<Gate> entries = word == "," ? Gate() : parse_gate(word);
        if (!entries) {
            a.reject(fmt::format(
                "\"{}\" is not an entry such as user:ann, group:hr, -user:bob or everyone; an "
                "entry with a space needs quotes, and \"files\" must come first",
                word));
        }
        std::ranges::copy(*entries, std::back_inserter(gate));
    }
    if (std::ranges::all_of(gate, is_denial) && std::ranges::count(gate, "-everyone") == 0) {
        a.reject("these entries let nobody in; add \"everyone\" at the end to admit all others");
    }
    settings.access.fixed = Rights({gate});
}

void read_crawl_delay(Arguments& a, SourceSettings& settings) {
    Arguments as_duration = a;
    const auto seconds = to_number<double>(a.phrase());
    if (seconds && *seconds >= 0 && *seconds < billion) {
        settings.crawl_delay = std::chrono::milliseconds(static_cast<int64_t>(*seconds * 1000));
    } else {
        settings.crawl_delay = as_duration.duration(Seconds(0));
    }
}

void read_charset(Arguments& a, SourceSettings& settings) {
    const std::string label = a.word();
    const auto charset = find_any_charset(label);
    if (!charset) {
        a.reject(fmt::format("unknown charset \"{}\"", label));
    }
    settings.remote_charset = *charset;
}

void read_ocr(Arguments& a, SourceSettings& settings) {
    const std::string text = a.left() > 0 ? a.phrase() : "yes";
    std::vector<std::string> languages;
    for (const std::string_view name : split(text, " +,")) {
        if (equals_nocase(name, "no") || equals_nocase(name, "off")) {
            return settings.ocr_languages.clear();
        }
        if (equals_nocase(name, "yes") || equals_nocase(name, "on")) {
            languages.emplace_back("eng");
        } else if (name.size() < 3 ||
                   !std::ranges::all_of(name, [](char c) { return is_alpha(c) || c == '_'; })) {
            a.reject(fmt::format(
                "\"{}\" is not one of Tesseract's languages, such as eng, deu or chi_sim", name));
        } else {
            languages.emplace_back(name.size() == 3 ? lowered(name) : name);
        }
    }
    settings.ocr_languages = join(languages, "+");
}

template <std::vector<std::string> SourceSettings::*names>
void read_parameters(Arguments& a, SourceSettings& settings) {
    (settings.*names).clear();
    while (a.left() > 0) {
        const std::string word = lowered(a.word());
        for (const std::string_view name : split(word, ",=?&")) {
            (settings.*names).emplace_back(name);
        }
    }
}

template <Selectors SourceSettings::*selectors>
void read_selectors(Arguments& a, SourceSettings& settings) {
    settings.*selectors = parse_selectors(a.left() > 0 ? a.phrase() : "", a.where());
}

void read_pipe(Arguments& a, Config& config) {
    config.pipe = {a.left() > 0 ? a.word() : "", std::filesystem::absolute(a.folder() / ".")};
    if (a.left() > 0) {
        a.reject("write the command as one argument, in quotes");
    }
}

// HTDBList and HTDBRows replace each other.
template <std::string HtdbSettings::*query>
void read_listing_query(Arguments& a, SourceSettings& settings) {
    settings.htdb.list.clear();
    settings.htdb.rows.clear();
    settings.htdb.*query = a.word();
}

std::optional<Helper> read_helper(Arguments& a) {
    const Path program = a.path();
    if (program.empty()) {
        return std::nullopt;
    }
    Helper helper{{std::filesystem::absolute(program).lexically_normal()},
                  std::filesystem::absolute(a.folder() / "."),
                  a.where()};
    while (a.left() > 0) {
        helper.words.push_back(a.word());
    }
    return helper;
}

void read_indexer(Arguments& a, Config& config) {
    if (config.indexer) {
        a.where().reject("a domain can have only one Indexer, and there is one at {}",
                         config.indexer->where.text());
    }
    config.indexer = read_helper(a);
    if (!config.indexer) {
        a.reject("the program is missing");
    }
}

void read_language_cookie(Arguments& a, Config& config) {
    std::string cookie = a.word();
    cookie += !contains(cookie, "=") && a.left() > 0 ? "=" + a.word() : "";
    if (cookie.starts_with('=') || !contains(cookie, "=") || contains(cookie, ";") ||
        printable(cookie) != cookie) {
        a.reject("a cookie is a name, an equals sign and a value");
    }
    config.language_cookie = cookie;
}

void read_on_completion(Arguments& a, Config& config) {
    const std::string word = a.word();
    const auto choice =
        equals_nocase(word, "shutdown") ? OnCompletion::quit : on_completion_names.find(word);
    if (!choice) {
        a.reject(fmt::format("\"{}\" is not quit, idle or loop", word));
    }
    config.on_completion = *choice;
}

constexpr std::string_view filter_usage = "[NoMatch] [NoCase] [Regex] PATTERN...";
constexpr std::string_view content_usage = "[NoMatch] [NoCase] [Regex] SECTION PATTERN...";
constexpr std::string_view alias_usage = "[Regex] [NoCase] FROM TO";

using A = Arguments;
using S = SourceSettings;

constexpr auto types = std::to_array<DirectiveType>({
    {"Include", "FILE", Structure::include},
    {"Domain", "NAME", Structure::domain},
    {"EndDomain", "", Structure::end_domain},

    {"EnableIndexing", "yes|no", [](A& a, Config& c) { c.enable_indexing = a.yes_or_no(); }},
    {"LanguageCookie", "NAME=VALUE", read_language_cookie},
    {"Pipe", "[\"COMMAND\"]", read_pipe},
    {"Indexer", "PROGRAM [ARGUMENT...]", read_indexer},
    {"IndexerTimeOut", "TIME", [](A& a, Config& c) { c.indexer_timeout = a.duration(Seconds(1)); }},
    {"cmdHook", "[PROGRAM [ARGUMENT...]]", [](A& a, Config& c) { c.hook = read_helper(a); }},
    {"cmd-hook", "[PROGRAM [ARGUMENT...]]", [](A& a, Config& c) { c.hook = read_helper(a); }},
    {"HookTimeOut", "TIME", [](A& a, Config& c) { c.hook_timeout = a.duration(Seconds(1)); }},
    {"onCompletion", "quit|idle|loop", read_on_completion},
    {"LoopDelay", "TIME", [](A& a, Config& c) { c.loop_delay = a.duration(Seconds(0)); }},
    {"enumeration-filter", "NAME", [](A& a, Config& c) { c.robot.enumerator = {a.word(), a.where()}; }},
    {"generation-filter", "NAME", [](A& a, Config& c) { c.robot.generator = {a.word(), a.where()}; }},
    {"SiteSecret", "[SECRET]", [](A& a, Config& c) { c.site_secret = a.secret_phrase(); }},
    {"SiteMailFrom", "ADDRESS", [](A& a, Config& c) { c.site_mail_from = a.word(); }},
    {"LogLevel", "NUMBER", [](A& a, Config& c) { c.robot.log_level = a.number(0, 100); }},

    {"Server", "[METHOD] [page|path|site|world|urllist] URL [ALIAS]", read_server},
    {"Realm", "[METHOD] [site|world] [NoMatch] [NoCase] [Regex] PATTERN [ALIAS]", read_realm},
    {"Subnet", "[METHOD] [NoMatch] ADDRESSES", read_subnet},
    {"Bridge", "NAME URL|PROGRAM [ARGUMENT...]", read_bridge},
    {"DBAddr", "FOLDER|ADDRESS", read_index_address},
    {"URL", "URL...", read_start_url},
    {"Sitemap", "URL...", read_sitemap},

    {"Allow", filter_usage, read_filter<Method::allow>},
    {"Disallow", filter_usage, read_filter<Method::disallow>},
    {"HrefOnly", filter_usage, read_filter<Method::href_only>},
    {"CheckOnly", filter_usage, read_filter<Method::check_only>},
    {"Skip", filter_usage, read_filter<Method::skip>},
    {"CheckMP3", filter_usage, read_filter<Method::check_mp3>},
    {"CheckMP3Only", filter_usage, read_filter<Method::check_mp3_only>},
    {"IndexIf", content_usage, read_content_filter<true>},
    {"NoIndexIf", content_usage, read_content_filter<false>},
    {"Alias", alias_usage, [](A& a, Config& c) { c.aliases.push_back(read_alias(a)); }},
    {"ReverseAlias", alias_usage,
     [](A& a, Config& c) { c.reverse_aliases.push_back(read_alias(a)); }},

    {"AddType", "[NoCase] [Regex] TYPE PATTERN...", read_type},
    {"Mime", "[NoCase] [Regex] FROM TO [\"COMMAND\"]", read_converter},
    {"ParserTimeOut", "TIME", [](A& a, Config& c) { c.parser_timeout = a.duration(Seconds(1)); }},
    {"ParserJobs", "NUMBER", [](A& a, Config& c) { c.parser_jobs = a.number(1, 512); }},
    {"Section", "NAME NUMBER LENGTH [html]", read_section},
    {"Stemming", "yes|no",
[](A& a, Config& c) { c.stemming = a.yes_or_no(); }},
    {"Synonym", "FILE", [](A& a, Config& c) { c.synonym_files.push_back(a.folder() / a.word()); }},
    {"Pin", "WORDS URL", read_pin},
    {"Boost", "FACTOR PATTERN...", read_boost},
    {"Weight", "SECTION NUMBER", read_weight},
    {"Embed", "URL MODEL", read_embed},
    {"EmbedKey", "[REFERENCE]", read_embed_key},
    {"EmbedPrefix", "QUERY [DOCUMENT]", read_embed_prefix},
    {"EmbedTimeOut", "TIME", [](A& a, Config& c) { c.tuning.embed.query_timeout = a.duration(Seconds(1), Seconds(60)); }},
    {"MaxDocSize", "SIZE", [](A& a, Config& c) { c.max_doc_size = a.size(1, largest_doc_size); }},
    {"IndexMemory", "SIZE",
     [](A& a, Config& c) { c.index_memory = a.size(1024, 8192 * mebibyte); }},
    {"Workers", "NUMBER", [](A& a, Config& c) { c.workers = a.number(1, 64); }},
    {"Connections", "NUMBER", [](A& a, Config& c) { c.connections = a.number(1, 512); }},

    {"Period", "TIME", [](A& a, S& s) { s.period = a.duration(); }},
    {"HoldBadHrefs", "TIME", [](A& a, S& s) { s.hold_bad = a.duration(); }},
    {"MaxAge", "TIME", [](A& a, S& s) { s.max_age = a.duration(Seconds(0)); }},
    {"MaxHops", "NUMBER", [](A& a, S& s) { s.max_hops = a.number(0, billion); }},
    {"MaxRepeats", "NUMBER", [](A& a, S& s) { s.max_repeats = a.number(1, billion); }},
    {"MaxDelete", "[SHARE%] [COUNT]", read_max_delete},
    {"Access", "[files] [ENTRY...]", read_access},
    {"DropParameter", "[NAME...]", read_parameters<&SourceSettings::dropped_parameters>},
    {"KeepParameter", "[NAME...]", read_parameters<&SourceSettings::kept_parameters>},
    {"Index", "yes|no", [](A& a, S& s) { s.index = a.yes_or_no(); }},
    {"DetectClones", "yes|no", [](A& a, S& s) { s.detect_clones = a.yes_or_no(); }},
    {"HiddenFiles", "yes|no", [](A& a, S& s) { s.hidden_files = a.yes_or_no(); }},
    {"NewsExtensions", "yes|no", [](A& a, S& s) { s.news_extensions = a.yes_or_no(); }},

    {"Robots", "yes|no",
     [](A& a, S& s) {
         s.robots = a.yes_or_no();
         s.robots_stated = true;
     }},
    {"RobotsMeta", "yes|no", [](A& a, S& s) { s.robots_meta = a.yes_or_no(); }},
    {"CrawlDelay", "TIME", read_crawl_delay},
    {"HostConnections", "NUMBER", [](A& a, S& s) { s.host_connections = a.number(1, 512); }},
    {"ReadTimeOut", "TIME", [](A& a, S& s) { s.read_timeout = a.duration(Seconds(1)); }},
    {"DocTimeOut", "TIME", [](A& a, S& s) { s.doc_timeout = a.duration(Seconds(1)); }},
    {"Retries", "NUMBER", [](A& a, S& s) { s.retries = a.number(0, 20); }},
    {"MaxWait", "TIME", [](A& a, S& s) { s.max_wait = a.duration(Seconds(0)); }},
    {"MaxNetErrors", "NUMBER", [](A& a, S& s) { s.max_net_errors = a.number(0, billion); }},
    {"UserAgent", "TEXT", [](A& a, S& s) { s.user_agent = a.phrase(); }},
    {"Proxy", "[URL]", [](A& a, S& s) { s.proxy = a.secret(); }},
    {"ProxyAuthBasic", "[USER:PASSWORD]", [](A& a, S& s) { s.proxy_login = a.secret(); }},
    {"CAFile", "[FILE]", [](A& a, S& s) { s.ca_file = a.path(); }},

    {"AuthBasic", "[USER:PASSWORD]", read_login<AuthScheme::basic>},
    {"AuthDigest", "[USER:PASSWORD]", read_login<AuthScheme::digest>},
    {"AuthNTLM", "[USER:PASSWORD]", read_login<AuthScheme::ntlm>},
    {"AuthNegotiate", "[yes|no]", read_negotiate},
    {"Login", "[URL FIELD=VALUE...]", read_form_login},
    {"HTTPHeader", "[\"NAME: VALUE\"]", read_header},
    {"CookieFile", "[FILE]", [](A& a, S& s) { s.credentials.cookie_file = a.path(); }},
    {"UseCookie", "yes|no", [](A& a, S& s) { s.use_cookies = a.yes_or_no(); }},
    {"Netrc", "[FILE]", [](A& a, S& s) { s.credentials.netrc = a.path(); }},
    {"ClientCert", "[FILE [KEYFILE [PASSWORD]]]", read_client_certificate},

    {"MirrorRoot", "[FOLDER]", [](A& a, S& s) { s.mirror.root = a.path(); }},
    {"MirrorHeadersRoot", "[FOLDER]", [](A& a, S& s) { s.mirror.headers_root = a.path(); }},
    {"MirrorPeriod", "TIME", [](A& a, S& s) { s.mirror.period = a.duration(); }},

    {"HTDBAddr", "[ADDRESS]", [](A& a, S& s) { s.htdb.address = a.secret(); }},
    {"HTDBList", "\"QUERY\"", read_listing_query<&HtdbSettings::list>},
    {"HTDBRows", "\"QUERY\"", read_listing_query<&HtdbSettings::rows>},
    {"HTDBDoc", "\"QUERY\"", [](A& a, S& s) { s.htdb.document = a.word(); }},
    {"HTDBLimit", "NUMBER", [](A& a, S& s) { s.htdb.limit = a.number(0, billion); }},
    {"RemoteCharset", "CHARSET", read_charset},
    {"UseRemoteContentType", "yes|no", [](A& a, S& s) { s.use_remote_type = a.yes_or_no(); }},
    {"DefaultContentType", "TYPE", [](A& a, S& s) { s.default_type = a.phrase(); }},
    {"Content", "[SELECTOR]", read_selectors<&SourceSettings::content>},
    {"IgnoreContent", "[SELECTOR]", read_selectors<&SourceSettings::ignored_content>},
    {"OCR", "[yes|no|LANGUAGE...]", read_ocr},
    {"DefaultLang", "LANGUAGE", [](A& a, S& s) { s.default_lang = lowered(a.word()); }},
});

constexpr std::string_view legacy_names =
    "AddEncoding Affix AliasProg AlnumFactor BrowserCharset CaseFolding Category CollectLinks "
    "CrawlerThreads CrossWords CustomLog CVSIgnore DateFactor DateFormat DefaultCharset "
    "DeleteBad DeleteNoServer DocSizeWeight ExcerptPadding ExcerptSize ExcerptStopword "
    "FlushServerTable Follow FollowSymLinks ForceIISCharset1251 GroupBySite GuesserUseMeta "
    "HlBeg HlEnd IDFFactor ImportEnv IndexCacheSize IndexerThreads IndexTime LangMapFile "
    "LangMapUpdate Limit LoadChineseList LoadTagInfo LoadThaiList LoadURLInfo LocalCharset "
    "Locale Log2Stderr MaxDocPerSite MaxWordLength MinCoordFactor MinWordLength "
    "NetErrorDelayTime NumberFactor NumDistinctWordFactor NumSections NumWordFactor "
    "PagesPerScreen PopRankFeedBack PopRankShowCntRatio PopRankShowCntWeight "
    "PopRankSkipSameSite PopRankUseShowCnt PopRankUseTracking RemoteFileNameCharset ReplaceVar "
    "ResultContentType ResultsLimit ReverseAliasProg SaveSectionSize Segmenter ServerTable "
    "ServerWeight SkipIf Spell SQLWordForms StartHops StopwordFile StrictModeThreshold "
    "StripAccents SubstringMatchMinWordLength Suggest SyslogFacility Tag URLDataThreshold "
    "URLSelectCacheSize URLSelectSkipLock UseCRC32URLId UseLocalCachedCopy UseNumericOperators "
    "UseRangeOperators UserCacheQuery UserOrder UserScore UserScoreFactor UserSiteScore "
    "UserSiteScoreFactor UseSitemap VarDir VaryLang WordCacheSize WordDensityFactor "
    "WordDistanceWeight WordFormFactor";

}  // namespace

std::span<const DirectiveType> directive_types() {
    return types;
}

const DirectiveType* find_directive(std::string_view name) {
    const auto* found = std::ranges::find_if(
        types, [&](const DirectiveType& type) { return equals_nocase(type.name, name); });
    return found == types.end() ? nullptr : found;
}

bool is_legacy_directive(std::string_view name) {
    return std::ranges::any_of(split(legacy_names, " "),
                               [&](std::string_view known) { return equals_nocase(known, name); });
}

std::string_view nearest_directive(std::string_view name) {
    const std::u32string typed = code_points(lowered(name.substr(0, 64)));
    const auto distance = [&](std::string_view known) {
        return edit_distance(typed, code_points(lowered(known)));
    };
    std::vector<std::string_view> names(filter_phase_names.words.begin(),
                                        filter_phase_names.words.end());
    std::ranges::transform(types, std::back_inserter(names), &DirectiveType::name);
    return std::ranges::min(names, {}, distance);
}

}  // namespace ds
