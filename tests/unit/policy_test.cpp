#include "config/sources.hpp"
#include "response/mirror.hpp"
#include "scope/fingerprint.hpp"
#include "scope/following.hpp"
#include "scope/robots.hpp"
#include "scope/session_ids.hpp"
#include "scope/traps.hpp"
#include "support.hpp"

namespace ds {
namespace {

using testing::HasSubstr;

bool allows(const std::string& config_text, std::string_view url) {
    const Config config = config_from(config_text);
    return Scope(config).judge(url).method == Method::allow;
}

bool follows(const std::string& config_text, std::string_view from, std::string_view url,
             LinkRel relation = LinkRel::plain) {
    const Config config = config_from(config_text);
    const Scope scope(config);
    return judge_link(scope, {from, {}, scope.source_of(from)}, url, relation).verdict.method ==
           Method::allow;
}

std::string routed(const std::string& config_text, const std::string& url) {
    const Config config = config_from(config_text);
    const Scope scope(config);
    return scope.route(url, scope.source_of(url)).value_or(Route{"refused"}).url;
}

bool may_connect(const std::string& config_text, std::string_view address) {
    const Config config = config_from(config_text);
    return Scope(config).may_connect(parse_address(address).value_or(Address()));
}

TEST(Scopes, AServersExtentDecidesWhatItCovers) {
    EXPECT_TRUE(allows("Server http://h/a/i.html", "http://h/a/b/c"));
    EXPECT_FALSE(allows("Server http://h/a/i.html", "http://h/ab"));
    EXPECT_FALSE(allows("Server page http://h/a/i.html", "http://h/a/j.html"));
    EXPECT_TRUE(allows("Server site http://h/a/", "http://h/b"));
    EXPECT_FALSE(allows("Server site http://h/a/", "http://h:81/a/"));
    EXPECT_FALSE(allows("Server site http://h/", "http://h.evil/"));
    EXPECT_TRUE(allows("Server world http://h/a/", "https://other/"));
}

TEST(Scopes, TheFirstLineWinsAndNotTheLongest) {
    EXPECT_TRUE(allows("Server http://h/\nServer Disallow http://h/x/", "http://h/x/y"));
    EXPECT_FALSE(allows("Server Disallow http://h/x/\nServer http://h/", "http://h/x/y"));
    EXPECT_TRUE(allows("Allow *.html\nDisallow *", "http://h/a.html"));
    EXPECT_FALSE(allows("Allow *.html\nDisallow *", "http://h/a.txt"));
}

TEST(Scopes, PatternsMayBeWrittenWithoutEscapes) {
    for (const std::string_view rule :
         {"\"*/HR Büro/*\"", "Regex Büro", "*/HR%20B*", "/srv/*", "NoMatch */Cafe/*"}) {
        EXPECT_FALSE(allows(fmt::format("Disallow {}", rule), "file:///srv/HR%20B%C3%BCro/a"))
            << rule;
    }
    EXPECT_TRUE(allows("Disallow NoMatch */Büro/*", "http://h/B%C3%BCro/a"));
}

TEST(Scopes, ARealmAndAnAliasMayBeWrittenWithoutEscapesToo) {
    for (const std::string_view realm :
         {"file:///srv/a b/*", "file:///srv/a%20b/*", "/srv/a b/*"}) {
        EXPECT_TRUE(allows(fmt::format("Realm \"{}\"", realm), "file:///srv/a%20b/c")) << realm;
    }
    EXPECT_TRUE(allows("Realm file:///srv/Büro/*", "file:///srv/B%C3%BCro/c"));
    EXPECT_EQ(routed("Alias \"http://a/x y/\" http://b/", "http://a/x%20y/z"), "http://b/z");
}

TEST(Scopes, ADenialThatWasAWholeUrlAlreadyDeniesNoMorePages) {
    EXPECT_TRUE(allows("Disallow */", "http://h/a/b.html"));
    EXPECT_TRUE(allows("Disallow http://h/a/", "http://h/a/b.html"));
    EXPECT_TRUE(allows("Disallow ftp*", "http://h/ftp-guide"));
    EXPECT_TRUE(allows("Disallow /tmp/*", "file:///srv/tmp/a"));
    EXPECT_TRUE(allows("Disallow *.d", "file:///etc/conf.d/a"));
    EXPECT_FALSE(allows("Disallow /tmp/", "http://h/tmp/a"));
    EXPECT_FALSE(allows("Disallow h/a/*", "http://h/a/b"));
}

TEST(Scopes, ASetOfPatternsMatchesAsEachOfThemDoes) {
    const Config config = config_from(
        "Allow *.html */a?c/* /srv/*\nDisallow NoMatch *b* http://*\nSkip NoCase *B*\n"
        "Disallow Regex ^/srv/x Büro$\nDisallow Prefix http://h/a /srv/a\nDisallow abc/ .txt");
    const Scope scope(config);
    for (const std::string_view url :
         {"http://h/abc/x.html", "file:///srv/x/B%C3%BCro", "file:///srv/a.txt", "key"}) {
        std::vector<size_t> expected;
        for (size_t place = 0; place < config.filters.size(); ++place) {
            if (config.filters[place].pattern.matches_url(url)) {
                expected.push_back(place);
            }
        }
        EXPECT_EQ(scope.matching_filters(url), expected) << url;
    }
}

TEST(Scopes, NoWildcardCoversALocalUrl) {
    for (const std::string_view line :
         {"Realm *", "Realm Regex .*", "Realm NoMatch x", "Realm *:*", "Realm file:*",
          "Server world http://h/", "Subnet NoMatch 10.*.*.*"}) {
        for (const std::string_view url :
             {"file:///etc/passwd", "exec:/bin/id", "cgi:/bin/id", "htdb:/1"}) {
            EXPECT_FALSE(allows(std::string(line), url)) << line << " " << url;
        }
    }
    EXPECT_TRUE(allows("Realm file:///srv/*.txt", "file:///srv/a.txt"));
    EXPECT_FALSE(allows("Realm file:///srv/*.txt", "file:///SRV/a.txt"));
}

TEST(Scopes, ANetworkPageCannotReferToALocalSource) {
    const std::string config = "Server http://h/\nRealm file:///srv/*";
    EXPECT_FALSE(follows(config, "http://h/", "file:///srv/a"));
    EXPECT_FALSE(follows(config, "http://h/", "file:///srv/a", LinkRel::redirect));
    EXPECT_TRUE(follows(config, "file:///srv/b", "file:///srv/a"));
}

TEST(Scopes, OnlyAUrlListLeadsIntoAnotherSiteOfARealmSite) {
    const std::string config = "Server urllist http://list/all\nRealm site *";
    EXPECT_TRUE(follows(config, "http://list/all", "http://a/"));
    EXPECT_TRUE(follows(config, "http://a/", "http://a/x"));
    EXPECT_FALSE(follows(config, "http://a/", "http://b/"));
}

TEST(Scopes, APageCannotPassOffALinkAsASitemap) {
    EXPECT_FALSE(follows("Server http://h/a/", "http://h/a/", "http://h/b", LinkRel::sitemap));
}

TEST(Aliases, TheFirstAppliesOnceAndAServersOwnComesBefore) {
    EXPECT_EQ(routed("Alias http://a/ http://b/\nAlias http://b/ http://c/", "http://a/x"),
              "http://b/x");
    EXPECT_EQ(routed("Alias http://a/ http://b/\nServer http://a/ http://own/", "http://a/x"),
              "http://own/x");
    EXPECT_EQ(routed(R"(Alias Regex ^http://a/(\w+) file:///srv/$1.txt)", "http://a/x"),
              "file:///srv/x.txt");
}

TEST(Aliases, AUrlCannotLeadOutOfALocalTarget) {
    EXPECT_EQ(routed("Alias http://a/?f= file:///srv/", "http://a/?f=../etc/passwd"), "refused");
    EXPECT_EQ(routed("Alias Regex ^http://a/.u=(.*) $1", "http://a/?u=file:///etc/passwd"),
              "refused");
}

TEST(Aliases, ReverseAliasRepeatsAndEnds) {
    EXPECT_EQ(
        reverse_aliased(
            "http://a/x",
            config_from("ReverseAlias http://b/ http://c/\nReverseAlias http://a/ http://b/")),
        "http://c/x");
    EXPECT_THAT(reverse_aliased("http://a/x", config_from("ReverseAlias http://a/ http://a/a/")),
                HasSubstr("a/a/x"));
}

TEST(AddressGuard, InternalAddressesNeedASubnet) {
    for (const std::string_view address :
         {"127.0.0.1", "127.9.9.9", "0.0.0.0", "10.0.0.1", "172.16.0.1", "172.31.255.255",
          "192.168.1.1", "169.254.0.1", "100.64.0.1", "::1", "::", "fe80::1", "fd00::1",
          "::ffff:127.0.0.1"}) {
        EXPECT_FALSE(may_connect("", address)) << address;
    }
    for (const std::string_view address : {"172.32.0.1", "172.15.255.255", "11.0.0.1", "2600::1"}) {
        EXPECT_TRUE(may_connect("", address)) << address;
    }
    EXPECT_TRUE(may_connect("Subnet 10.1.*.*", "10.1.2.3"));
    EXPECT_FALSE(may_connect("Subnet 10.1.0.0/16", "10.2.0.1"));
    EXPECT_FALSE(may_connect("Subnet NoMatch 10.1.*.*", "127.0.0.1"));
    EXPECT_FALSE(may_connect("Subnet Disallow 10.1.2.*\nSubnet 10.*.*.*", "10.1.2.3"));
}

TEST(Traps, GrowthIsNamedAndOrdinaryUrlsAreNot) {
    EXPECT_THAT(find_growth("http://h/find?q=a&q=a&q=a").value_or(""), HasSubstr("q=a"));
    EXPECT_TRUE(find_growth("http://h/a/b/a/b/a/b/a/"));
    EXPECT_TRUE(find_growth("http://h/" + repeat("x", longest_followed_url)));
    EXPECT_FALSE(find_growth("http://h/1/1/1/docs/docs?tag=a&tag=b&tag=c"));
}

TEST(Traps, APatternLeavesOutNumbersAndValues) {
    EXPECT_EQ(url_pattern("http://h:81/cal/2030-01/page12/f3a9?y=1&m=2"),
              "http://h:81/cal/N-N/pageN/N?m=*&y=*");
}

TEST(Traps, OnlySessionIdsAreRemoved) {
    EXPECT_EQ(without_session_id("http://h/a;jsessionid=X1?PHPSESSID=1&p=2"), "http://h/a?p=2");
    EXPECT_EQ(without_session_id("http://h/a?sid=0123456789abcdef"), "http://h/a");
    EXPECT_EQ(without_session_id("http://h/t?session=keynote-2024-opening"),
              "http://h/t?session=keynote-2024-opening");
    EXPECT_EQ(without_session_id("http://h/a?sid=42&&x"), "http://h/a?sid=42&&x");
}

TEST(Fingerprints, QuotationsOfTheUrlAndTheTimeOfDayAreNoNewText) {
    const auto of = [](std::string_view url, std::string_view text) {
        return fingerprint_of_text(url, "", text, numbers_for(url));
    };
    EXPECT_EQ(of("http://h/1/a%20b", "no /1/a b at 08:00:01"),
              of("http://h/2/", "no /2/ at 09:30:00"));
    EXPECT_EQ(of("http://h/a?t=x1y2z3x4y5z6", "visitor 7"), of("http://h/a", "visitor 8"));
    EXPECT_EQ(of("http://h/2030/01", "May 2030: none"), of("http://h/2031/02", "June 2031: none"));
    EXPECT_NE(of("http://h/item?id=7", "item 7"), of("http://h/item?id=8", "item 8"));
    EXPECT_NE(of("http://h/i?id=AB1000000007", "bolt M7"),
              of("http://h/i?id=AB1000000008", "bolt M8"));
    EXPECT_NE(of("http://h/p7", "part p7"), of("http://h/p8", "part p8"));
}

TEST(RobotsTxt, AnEscapedStarOrDollarStandsForItself) {
    const Robots robots = parse_robots(
        "User-agent: *\nDisallow: /foo-%24\nDisallow: /a-%2A.html\nDisallow: /x$y", "ds");
    for (const std::string_view path : {"/foo-$", "/foo-%24", "/a-*.html", "/x$y"}) {
        EXPECT_NE(robots.forbidding(path), nullptr) << path;
    }
    EXPECT_EQ(robots.forbidding("/foo-"), nullptr);
    EXPECT_EQ(robots.forbidding("/a-b.html"), nullptr);
}

TEST(RobotsTxt, TheLongestMatchDecidesAndIsQuoted) {
    const Robots robots =
        parse_robots("User-agent: *\nDisallow: /*.bak$\nDisallow: /a/\nAllow: /a/b\n", "ds");
    ASSERT_NE(robots.forbidding("/a.bak"), nullptr);
    EXPECT_EQ(robots.forbidding("/a.bak")->text, "Disallow: /*.bak$");
    EXPECT_EQ(robots.forbidding("/a.bak")->line, 2);
    EXPECT_EQ(robots.forbidding("/a.bak.html"), nullptr);
    EXPECT_EQ(robots.forbidding("/a/b"), nullptr);
}

TEST(RobotsTxt, OurOwnGroupReplacesTheGeneralOne) {
    const Robots robots = parse_robots(
        "User-agent: *\nDisallow: /\n\nUser-agent: DS/1.0\nCrawl-delay: 0.5\nDisallow: "
        "/x\nSitemap: /s.xml",
        "ds");
    EXPECT_EQ(robots.forbidding("/a"), nullptr);
    EXPECT_NE(robots.forbidding("/x"), nullptr);
    EXPECT_EQ(robots.delay.count(), 500);
    EXPECT_THAT(robots.sitemaps, testing::ElementsAre("/s.xml"));
}

TEST(Mirrors, NamesNeverCollideOrLeaveTheRoot) {
    const std::string long_name = repeat("n", 300);
    const std::vector<std::string> urls{"http://h/",
                                        "http://h/index.html",
                                        "http://h/%index",
                                        "http://h:81/",
                                        "https://h/",
                                        "http://h/a",
                                        "http://h/a/",
                                        "http://h/a.body/x",
                                        "http://h/a//x",
                                        "http://h/a/x",
                                        "http://h/a?x/y",
                                        "http://h/a?x%2Fy",
                                        "http://h/a?x%_y",
                                        "http://h/?/../../../x",
                                        "http://../x",
                                        "http://h/" + long_name + "1",
                                        "http://h/" + long_name + "2",
                                        "http://h/" + repeat("dir/", 1000)};
    const ScratchFolder scratch;
    const MirrorSettings mirror{scratch.path() / "root", scratch.path() / "root", Seconds(600)};
    for (const std::string& url : urls) {
        write_mirror(mirror, url, {.status = status::ok, .body = url});
        EXPECT_EQ(mirror_name(url).lexically_normal(), mirror_name(url));
    }
    for (const std::string& url : urls) {
        EXPECT_EQ(read_mirror(mirror, url, 10'000).value_or(Response()).body, url);
    }
    EXPECT_EQ(mirror_name("http://h:81/a/b.html"), "http/h:81/a/b.html");
}

}  // namespace
}  // namespace ds
