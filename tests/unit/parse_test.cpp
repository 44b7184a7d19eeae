#include "extract/parse.hpp"

#include "extract/html/html.hpp"
#include "support.hpp"
#include "text/text_builder.hpp"

namespace ds {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Record parsed(std::string body, std::string type = "text/html",
              const std::string& config_text = "") {
    const Config config = config_from(config_text);
    Record record{.url = "http://h/dir/page", .type = std::move(type), .body = std::move(body)};
    parse_record(record, config, config.settings);
    return record;
}

std::string section(const std::string& page, std::string_view name) {
    const Content content = extract_html(page);
    const Field* field = find_field(content.fields, name);
    return field == nullptr ? "" : collapse_spaces(join(field->values, "|"));
}

std::string body(const std::string& page) {
    return section(page, "body");
}

std::vector<std::string> links(const Record& record) {
    std::vector<std::string> found;
    for (const Link& link : record.links.value_or(std::vector<Link>())) {
        found.push_back(link.rel == LinkRel::plain
                            ? link.url
                            : fmt::format("{} {}", link.rel_name(), link.url));
    }
    return found;
}

TEST(Html, RubyDoesNotBreakTheWordThatItAnnotates) {
    EXPECT_EQ(body("<ruby>漢<rp>(</rp><rt>かん</rt><rp>)</rp>字<rt>じ</ruby>です"), "漢字です");
}

TEST(Html, BlocksPartWordsAndInlineElementsDoNot) {
    EXPECT_EQ(body("<dt>Port</dt><dd>eighty</dd>"), "Port eighty");
    EXPECT_EQ(body("<td>a<td>b<br>c<li>d"), "a b c d");
    EXPECT_EQ(body("un<b>break</b><!-- c -->able"), "unbreakable");
}

TEST(Html, ScriptStyleAndTemplateAreNotText) {
    EXPECT_EQ(
        body("a <script>x</script><style>y</style><template>z<template>w</template>v</template> b"),
        "a b");
    EXPECT_EQ(body("a <script><!--<script></script>x--></script> b"), "a b");
    EXPECT_EQ(body("<svg><style/></svg>after"), "after");
}

TEST(Html, CommentsEndWhereBrowsersEndThem) {
    EXPECT_EQ(body("a <!-->b <!-- x --!>c <!-- open"), "a b c");
}

TEST(Html, ReferencesAreDecodedOnce) {
    EXPECT_EQ(body("&#150; &amp;lt; &notin; &copy"), "– &lt; ∉ ©");
    EXPECT_EQ(section("<title>The &lt;dialog&gt; element</title>", "title"),
              "The <dialog> element");
}

TEST(Html, AnSvgTitleIsNotThePages) {
    EXPECT_EQ(section("<svg><title>icon</title></svg><title>Page</title>", "title"), "Page");
}

TEST(Html, GivesHeadingsAndEveryMetaName) {
    const std::string page =
        "<meta name=Description content='d'><meta name=dc.creator content=c>"
        "<h1>One</h1>text<h3>Two <i>b</i></h3>";
    EXPECT_EQ(section(page, "headings"), "One|Two b");
    EXPECT_EQ(section(page, "meta.description"), "d");
    EXPECT_EQ(section(page, "meta.dc.creator"), "c");
}

TEST(Html, NavigationIsNoTextButItsLinksCount) {
    const std::string page =
        "<nav><a href=pay>Payroll</a></nav><div role=navigation><div>x</div>y</div>main";
    EXPECT_EQ(body(page), "main");
    EXPECT_THAT(links(parsed(page)), ElementsAre("http://h/dir/pay"));
}

TEST(Html, LinksHonourBaseAndAreGivenOnce) {
    EXPECT_THAT(
        links(parsed(
            "<base href='/b/'><link rel=canonical href=c><a href='fire drill.html#x'></a>"
            "<a href=fire%20drill.html></a><a href=mailto:x></a><a rel=nofollow href=n></a>")),
        ElementsAre("canonical http://h/b/c", "http://h/b/fire%20drill.html",
                    "nofollow http://h/b/n"));
}

TEST(Html, RobotsDirectivesDecideOpAndFollowApart) {
    const Record noindex = parsed("<meta name=ROBOTS content='NOINDEX'><a href=x></a>");
    EXPECT_EQ(std::pair(noindex.op, noindex.follow), std::pair(Op::remove, true));
    const Record nofollow = parsed("<meta name=ds content=nofollow>text");
    EXPECT_EQ(std::pair(nofollow.op, nofollow.follow), std::pair(Op::put, false));
    EXPECT_EQ(parsed("<meta name=otherbot content=noindex>text").op, Op::put);
    EXPECT_EQ(parsed("<meta name=robots content=noindex>text", "text/html", "Robots no").op,
              Op::put);
}

TEST(Html, AQuickMetaRefreshIsARedirect) {
    const Record record = parsed("<meta http-equiv=Refresh content=\"0; URL='/new'\">");
    EXPECT_EQ(record.op, Op::remove);
    EXPECT_THAT(links(record), ElementsAre("redirect http://h/new"));
    EXPECT_EQ(parsed("<noscript><meta http-equiv=refresh content='0;url=x'></noscript>text").op,
              Op::put);
}

// Anything quadratic would need hours for these.
TEST(Html, HugeNestingAndAttributeListsAreRead) {
    for (const std::string_view tag :
         {"<div>", "<b>", "<a href=x>", "<h1>", "<table><td>", "<svg>", "</p>"}) {
        EXPECT_EQ(body(repeat(tag, 1'000'000) + "<p>deep"), "deep") << tag;
    }
    std::string tag = "<a";
    for (int i = 0; i < 100'000; ++i) {
        tag += fmt::format(" a{}=v", i);
    }
    EXPECT_THAT(links(parsed(tag + " href=last>wide</a>")), ElementsAre("http://h/dir/last"));
}

TEST(Charsets, TheDeclaredOneIsUsed) {
    const Record korean = parsed("<meta charset=euc-kr>\xC8\xB8\xC0\xC7\xB7\xCF");
    EXPECT_EQ(first_value(korean.fields.value_or(Fields()), "body"), "회의록");
    EXPECT_EQ(korean.charset, "euc-kr");
    EXPECT_EQ(parsed("\xEF\xBB\xBF<meta charset=koi8-r>").charset, "utf-8");
    EXPECT_EQ(parsed("<meta charset=iso-8859-1>").charset, "windows-1252");
    EXPECT_EQ(parsed("<meta charset=utf-7>").charset, "utf-8");
}

TEST(Charsets, NothingIsGuessed) {
    EXPECT_THAT(parsed("caf\xE9", "text/plain").warnings, ElementsAre(HasSubstr("AddType")));
    const Record told = parsed("caf\xE9", "text/plain", "RemoteCharset latin1");
    EXPECT_EQ(first_value(told.fields.value_or(Fields()), "body"), "café");
    EXPECT_TRUE(told.warnings.empty());
}

TEST(Listings, SitemapsAndFeedsGiveLinksAndNoDocument) {
    const Record sitemap = parsed(
        "<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>"
        "<url><loc> http://h/a?x&amp;y </loc></url></urlset>",
        "application/xml");
    EXPECT_EQ(sitemap.op, Op::remove);
    EXPECT_THAT(links(sitemap), ElementsAre("listed http://h/a?x&y"));
    EXPECT_THAT(links(parsed("<rss><channel><item><link>/r</link></item></channel></rss>",
                             "application/rss+xml")),
                ElementsAre(HasSubstr("http://h/r")));
    EXPECT_THAT(
        links(parsed(
            "<feed xmlns='http://www.w3.org/2005/Atom'><entry><link href='e'/></entry></feed>",
            "application/atom+xml")),
        ElementsAre(HasSubstr("http://h/dir/e")));
}

TEST(Listings, ACutSitemapKeepsWhatItListedBefore) {
    EXPECT_EQ(parsed("<urlset><url><loc>http://h/a</loc></url><url>", "application/xml").op,
              Op::keep);
}

TEST(Parsers, AnUnknownTypeIsFoundByItsName) {
    const Record record = parsed("\x89PNG", "image/png");
    EXPECT_EQ(first_value(record.fields.value_or(Fields()), "url.file"), "page");
    EXPECT_THAT(record.reason.value_or(Reason()).message, HasSubstr("image/png"));
}

}  // namespace
}  // namespace ds
