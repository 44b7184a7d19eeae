// Main content, blocks and the formats of numbers.
#include <rapidcheck.h>

#include "base/hash.hpp"
#include "extract/html/html.hpp"
#include "extract/office/number_format.hpp"
#include "search/rendering.hpp"
#include "support.hpp"

namespace ds {
namespace {

// Returns the body, a bar and the margin.
std::string divided(const std::string& page) {
    const Fields fields = extract_html(page).fields;
    return fmt::format("{}|{}", first_value(fields, "body"), first_value(fields, "margin"));
}

std::string long_paragraph() {
    std::string text = "Prose";
    while (text.size() < 500) {
        text += " goes on";
    }
    return text;
}

TEST(MainContent, LandmarksRolesAndNamesMakeMargin) {
    for (const char* page :
         {"<nav>m</nav><p>body", "<p>body<footer>m</footer>", "<aside>m</aside>body",
          "<p>m<main>body</main>", "<div role=banner>m</div>body",
          "<div class='x siteFooter'>m</div>body", "<ul id=mainmenu><li><a href=x>m</a></ul>body",
          "<div style='DISPLAY: none'>m</div>body", "<p hidden>m<p>body",
          "<table><tr><td class=sidebar>m<td>body</table>",
          "<h2>body<span class=mw-editsection>m</span></h2>"}) {
        EXPECT_EQ(divided(page), "body|m") << page;
    }
}

TEST(MainContent, APagesOwnMarksAreObeyed) {
    for (const char* page :
         {"<div role=dialog data-nosnippet>m</div><main>body</main>",
          "<span data-pagefind-ignore>m</span>body", "<p>m<div data-pagefind-body>body</div>",
          "<!--googleoff: index-->m<!--googleon: index-->body",
          "body<!-- noindex --><p>m<!-- /noindex -->", "<!--UdmComment-->m<!--/UdmComment-->body",
          "<noindex>m</noindex>body"}) {
        EXPECT_EQ(divided(page), "body|m") << page;
    }
    EXPECT_EQ(divided("<p data-nosnippet>all"), "|all");
}

TEST(MainContent, WhatIsInDoubtIsBody) {
    for (const char* page :
         {"one<details><p hidden>two</details>", "one<div role=tabpanel hidden>two</div>",
          "one<div class=tabs><div style=display:none>two</div></div>",
          "one<div class=menu>two</div>", "one<section id=cookies>two</section>",
          "one<div class=has-sidebar>two</div>", "<main>one<aside>two</aside></main>",
          "one <span class=menu><a href=x>two</a></span>", "<nav>one<p>two",
          "<footer>one two</footer>", "<main>one<div class=card-footer>two</div></main>",
          "<div class=sidebar-right><h1>one</h1>two</div>",
          "<dl><dt><button aria-expanded=false>one</button><dd hidden>two</dl>",
          "<div class=post-header><h2><a href=x>one</a></h2></div>two",
          "<table><tr><td>one<tr class=footer><td>two</table>",
          "<main>one</main><section><h2>two</h2></section>"}) {
        EXPECT_EQ(divided(page), "one two|") << page;
    }
}

TEST(MainContent, AMarkDoesNotTakeThePagesProse) {
    const std::string prose = long_paragraph();
    EXPECT_EQ(divided("one<div class=cookie-policy><p>" + prose + "</div>"), "one " + prose + "|");
    EXPECT_EQ(divided("<p>" + prose + prose + "<div id=informed-consent><h2>one</h2>" + prose),
              prose + prose + " one " + prose + "|");
    EXPECT_EQ(divided("<main>one</main><p>" + prose), "one " + prose + "|");
}

TEST(MainContent, UnmarkedLinksAreMarginBesideProseAndBodyInAListing) {
    const std::string links = "<div><a href=a>one</a> <a href=b>two</a></div>";
    EXPECT_EQ(divided(links + "<div><p>" + long_paragraph() + "</div><p>Note"),
              long_paragraph() + " Note|one two");
    EXPECT_EQ(divided("<h1>Index</h1>" + links), "Index one two|");
}

TEST(MainContent, AnyDepthOfNestingIsRead) {
    std::string page;
    for (int i = 0; i < 300'000; ++i) {
        page += "<div class=a><ul><li><table><td>";
    }
    EXPECT_EQ(divided("<nav>m</nav>" + page + "body"), "body|m");
}

std::vector<std::string> sorted_words(std::string_view text) {
    const std::vector<std::string_view> views = split(text, " |");
    std::vector<std::string> words(views.begin(), views.end());
    std::ranges::sort(words);
    return words;
}

TEST(MainContent, NoWordIsLostAndEveryBlockAndAnchorFits) {
    const std::vector<std::string> pieces{"<nav>",
                                          "</nav>",
                                          "<main>",
                                          "</main>",
                                          "<div id=a>",
                                          "</div>",
                                          "<p>",
                                          "</p>",
                                          "<h2 id=b>",
                                          "</h2>",
                                          "<ul>",
                                          "<li>",
                                          "</ul>",
                                          "<table>",
                                          "<tr>",
                                          "<td>",
                                          "</table>",
                                          "<pre>",
                                          "</pre>",
                                          "<br>",
                                          "\n",
                                          " ",
                                          "<a href=x>",
                                          "</a>",
                                          "<span class=sr-only>",
                                          "</span>",
                                          "<!--noindex-->",
                                          "<!--/noindex-->",
                                          " one ",
                                          " twö. ",
                                          " three ",
                                          " four "};
    EXPECT_TRUE(rc::check([&] {
        const auto chosen =
            *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces));
        std::string page;
        std::string words;
        for (const std::string& piece : chosen) {
            page += piece;
            words += piece.starts_with(' ') ? piece : "";
        }
        RC_ASSERT(sorted_words(divided(page)) == sorted_words(words));

        const Content content = extract_html(page);
        const std::string_view body = first_value(content.fields, "body");
        RC_ASSERT(!contains(body, "  ") && trim(body) == body);
        RC_ASSERT(blocks_fitting(content.blocks, body) == content.blocks);
        RC_ASSERT(body.empty() || (!content.blocks.empty() && content.blocks[0].at == 0U));
        RC_ASSERT(parse_blocks(format_blocks(content.blocks)) == content.blocks);
        RC_ASSERT(unpack_blocks(pack_blocks(content.blocks)) == content.blocks);
        for (const Anchor& anchor : content.anchors) {
            RC_ASSERT(anchor.at < body.size() && (anchor.at == 0 || body[anchor.at - 1] == ' '));
        }

        const std::string packed = pack_document(
            Record{.fields = Fields{{"body", {std::string(body)}}}, .blocks = content.blocks});
        const std::string shown = render(unpack_document(packed), Rendering::text);
        std::vector<std::string> shown_words =
            sorted_words(replaced(replaced(shown, "\n", " "), "\t", " "));
        std::erase(shown_words, "-");
        RC_ASSERT(shown_words == sorted_words(body));
    }));
}

TEST(ContentHash, LeavesOutTheMarginTheStructureAndTheName) {
    const std::string plain =
        pack_document(Record{.fields = Fields{{"body", {"a b"}}, {"title", {"t"}}}});
    const Record rich{
        .folders = 2,
        .fields =
            Fields{{"body", {"a b"}}, {"margin", {"m"}}, {"title", {"t"}}, {"url.file", {"n"}}},
        .anchors = {{2, "id"}},
        .blocks = {{0}, {2}}};
    EXPECT_EQ(content_hash(plain), hash64(plain));
    EXPECT_EQ(content_hash(pack_document(rich)), hash64(plain));
}

TEST(NumberFormats, ACellReadsAsASpreadsheetShowsIt) {
    const Time day_zero = std::chrono::sys_days(std::chrono::year(1899) / 12 / 30);
    using Case = std::array<std::string_view, 3>;
    for (const auto& [code, stored, shown] : std::initializer_list<Case>{
             {"00000", "1067", "01067"},
             {"0%", "0.15", "15%"},
             {"0.0%", "-0.1234", "-12.3%"},
             {"0.00", "1.005", "1.01"},
             {"#,##0.00\\ [$€-407]", "1234567.5", "1,234,567.50 €"},
             {"\"$\"#,##0;[Red](\"$\"#,##0)", "-1200", "($1,200)"},
             {"0;-0;\"none\"", "0", "none"},
             {"000-00-0000", "12345678", "012-34-5678"},
             {"0.0,,\" M\"", "2500000", "2.5 M"},
             {"0.0#", "0.5", "0.5"},
             {"0.00E+00", "12345", "1.23E+04"},
             {"# ?/?", "2.75", "2 3/4"},
             {"General", "-3", "-3"},
             {"dd.mm.yyyy", "46082", "01.03.2026"},
             {"dddd, mmm d", "46082", "Sunday, Mar 1"},
             {"h:mm AM/PM", "0.55", "1:12 PM"},
             {"mm:ss", "0.001", "01:26"},
             {"[h]:mm", "1.5", "36:00"},
             {"0", "inf", "inf"},
             {"# ?/8", "2.5", "2 4/8"},
             {"# ?\?/??", "3.14159", "3 1/7"},
             {"0.00", "-0.001", "0.00"},
             {"[>=1000000]0.0,,\"M\";[>=1000]0.0,\"K\";0", "1500", "1.5K"},
             {"[<=9999999]###-####;(###) ###-####", "5551234567", "(555) 123-4567"},
             {"mm:ss.00", "0.00071", "01:01.34"},
             {"ggge\"年\"m\"月\"", "46082", "2026-03-01"}}) {
        EXPECT_EQ(NumberFormat(code).show(stored, day_zero).shown, shown) << code;
    }
    EXPECT_EQ(NumberFormat("\"ID-\"@").show_text("abc"), "ID-abc");
}

}  // namespace
}  // namespace ds
