#include "config/duration.hpp"
#include "support.hpp"
#include "url/identity.hpp"

namespace ds {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string refusal(const std::string& text) {
    return error_from([&] { config_from(text); });
}

TEST(Durations, TermsAreSummed) {
    EXPECT_EQ(parse_duration("4h30M"), Seconds(16'200));
    EXPECT_EQ(parse_duration("1y6m-15d"), Seconds(45'792'000));
    EXPECT_EQ(parse_duration("1h - 10 M + 1s"), Seconds(3'001));
    EXPECT_EQ(parse_duration("90"), Seconds(90));
    EXPECT_EQ(parse_duration("-1"), Seconds(-1));
    for (const std::string_view bad : {"", "1h30", "h", "1w", "99999999999999999999y"}) {
        EXPECT_EQ(parse_duration(bad), std::nullopt) << bad;
    }
}

TEST(Configuration, AnEmptyPathIsTheFolderOfTheConfiguration) {
    const auto prefix_in = [](const Path& file) {
        return load_config(file, {}, [](const Path&) { return "Server \"\""; })
            .sources.at(0)
            .prefix;
    };
    EXPECT_EQ(prefix_in("/etc/ds.conf"), "file:///etc/");
    EXPECT_EQ(prefix_in("ds.conf"), file_url((std::filesystem::current_path() / "").native()));
}

TEST(Configuration, HowItWasSavedMakesNoDifference) {
    const Config config = config_from(
        "\xEF\xBB\xBF# note\r\n\r\n  period \\\r\n 2h\r\n\tSERVER Site 'http://H/a b/'");
    ASSERT_EQ(config.sources.size(), 1);
    EXPECT_EQ(config.sources[0].name.text, "Server http://h/");
    EXPECT_EQ(config.sources[0].settings.period, Seconds(7200));
    EXPECT_EQ(config.starts.at(0).url, "http://h/a%20b/");
}

TEST(Configuration, AMistakeNamesItsLineAndTheCure) {
    EXPECT_EQ(refusal("\nSever http://h/"),
              R"(/etc/ds.conf:2: unknown directive "Sever" (did you mean "Server"?))");
    EXPECT_THAT(refusal("Disallow Regex ("), HasSubstr("ds.conf:1: bad regular expression"));
    EXPECT_THAT(refusal("Allow \"open"), HasSubstr("ds.conf:1:"));
    EXPECT_THAT(refusal("Period soon"), HasSubstr("ds.conf:1:"));
    EXPECT_THAT(refusal("MaxHops 1 2"), HasSubstr("too many arguments"));
    EXPECT_THAT(refusal("Include ds.conf"), HasSubstr("include itself"));
}

TEST(Configuration, ALegacyDirectiveGetsOneWarning) {
    EXPECT_THAT(config_from("LocalCharset a\nlocalcharset b").warnings,
                ElementsAre(HasSubstr("ds.conf:1: LocalCharset")));
}

TEST(Configuration, SettingsApplyToTheSourcesBelowThem) {
    const Config config = config_from("Server http://a/\nMaxHops 2\nServer http://b/\n");
    EXPECT_EQ(config.sources.at(0).settings.max_hops, 256);
    EXPECT_EQ(config.sources.at(1).settings.max_hops, 2);
}

TEST(Configuration, OptionsOverrideTheFile) {
    const std::vector<std::string> lines{"MaxHops 3", "Allow *.bak"};
    const Config config = load_config(
        "ds.conf", lines, [](const Path&) { return "Disallow *.bak\nServer http://a/"; });
    EXPECT_EQ(config.sources.at(0).settings.max_hops, 3);
    EXPECT_EQ(config.filters.at(0).method, Method::allow);
}

TEST(Patterns, CaseMeansInsensitiveAsInIndexerConf) {
    EXPECT_TRUE(config_from("Allow Case *.HTML").filters.at(0).pattern.matches("a.html"));
    EXPECT_TRUE(config_from("Allow *.HTML").filters.at(0).pattern.matches("a.html"));
    EXPECT_FALSE(config_from("Allow NoCase *.HTML").filters.at(0).pattern.matches("a.html"));
}

TEST(Patterns, WildcardsAreAnchoredAndExpressionsAreNot) {
    const Config config = config_from("Allow a?c\nAllow Regex b+\nAllow NoMatch *x");
    EXPECT_TRUE(config.filters.at(0).pattern.matches("abc"));
    EXPECT_FALSE(config.filters.at(0).pattern.matches("abcd"));
    EXPECT_TRUE(config.filters.at(1).pattern.matches("abbc"));
    EXPECT_FALSE(config.filters.at(2).pattern.matches("box"));
}

}  // namespace
}  // namespace ds
