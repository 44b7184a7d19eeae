#include "base/compress.hpp"
#include "index/writer.hpp"
#include "record/document.hpp"
#include "search/searcher.hpp"
#include "support.hpp"

namespace ds {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Search : public testing::Test {
protected:
    void add(const std::string& url, const std::string& body, const std::string& title = "") {
        add(url, Fields{{"body", {body}}, {"title", {title}}});
    }

    void add(const std::string& url, Fields fields) {
        writer_.apply(url, to_blob(pack_document(Record{.fields = std::move(fields)})));
    }

    std::vector<Hit> hits(std::string_view query, const SearchOptions& options = {}) {
        writer_.commit(1);
        std::vector<Hit> found;
        Searcher(scratch_.path()).search(query, options, [&](const Hit& hit) {
            found.push_back(hit);
        });
        return found;
    }

    std::vector<std::string> urls(std::string_view query, const SearchOptions& options = {}) {
        std::vector<std::string> found;
        for (const Hit& hit : hits(query, options)) {
            found.push_back(hit.url);
        }
        return found;
    }

    std::string marked(std::string_view query) {
        Snippet snippet = hits(query).at(0).snippet;
        for (auto mark = snippet.marks.rbegin(); mark != snippet.marks.rend(); ++mark) {
            snippet.text.insert(mark->end, "]").insert(mark->begin, "[");
        }
        return snippet.text;
    }

private:
    ScratchFolder scratch_;
    IndexWriter writer_{scratch_.path(), {}, size_t{1} << 20};
};

TEST_F(Search, CombinesWordsAsTheOperatorsSay) {
    add("ab", "apple banana");
    add("bc", "banana cherry");
    add("ca", "cherry apple");
    EXPECT_THAT(urls("apple banana"), ElementsAre("ab"));
    EXPECT_THAT(urls("apple OR banana"), UnorderedElementsAre("ab", "bc", "ca"));
    EXPECT_THAT(urls("apple banana", {.any = true}), ElementsAre("ab", "bc", "ca"));
    EXPECT_THAT(urls("apple -banana"), ElementsAre("ca"));
    EXPECT_THAT(urls("cherry (apple OR plum)"), ElementsAre("ca"));
    EXPECT_THAT(urls("cherry -(apple OR plum)"), ElementsAre("bc"));
    EXPECT_THAT(urls("ban* che*"), ElementsAre("bc"));
    EXPECT_THAT(urls("apple plum"), IsEmpty());
}

TEST_F(Search, APhraseKeepsItsOrderAndSpansNoTwoValues) {
    add("phrase", "to any point in time");
    add("scattered", "in time, a point");
    add("two values", Fields{{"headings", {"point in", "time"}}});
    add("two sections", "time", "point in");
    EXPECT_THAT(urls("\"point in time\""), ElementsAre("phrase"));
}

TEST_F(Search, ASectionRestrictsAndWeighs) {
    add("in body", "backup notes", "other notes");
    add("in title", "other notes", "backup notes");
    EXPECT_THAT(urls("backup"), ElementsAre("in title", "in body"));
    EXPECT_THAT(urls("TITLE:backup"), ElementsAre("in title"));
    EXPECT_THAT(urls("body:\"backup notes\""), ElementsAre("in body"));
}

TEST_F(Search, FoldsCaseAccentsWidthAndEnglishEndings) {
    add("u", "Café STRASSE ｗｉｄｅ running Склад");
    for (const std::string_view query :
         {"cafe", "CAFÉ", "cafe\u0301", "Straße", "wide", "runs", "склад", "runni*"}) {
        EXPECT_THAT(urls(query), ElementsAre("u")) << query;
    }
}

TEST_F(Search, RarerWordsAndShorterTextsRankHigher) {
    add("common", "often filler");
    add("long", "rare " + repeat("filler ", 50));
    add("other", "often again");
    add("rare", "rare filler");
    add("third", "often more");
    EXPECT_THAT(urls("rare"), ElementsAre("rare", "long"));
    EXPECT_EQ(urls("often OR rare").at(0), "rare");
    EXPECT_THAT(urls("rare", {.count = 1, .offset = 1}), ElementsAre("long"));
}

TEST_F(Search, ASnippetShowsTheMatch) {
    add("u", repeat("before ", 500) + "the naïve Logs\n end " + repeat("after ", 500));
    EXPECT_THAT(marked("log naive"), HasSubstr("before the [naïve] [Logs] end after"));
    EXPECT_LT(marked("log").size(), 400);
}

TEST_F(Search, StraySyntaxIsToleratedAndLimitsAreNamed) {
    add("u", "error 42");
    for (const std::string_view query : {"\"error", "(error", "error)", "error: 42"}) {
        EXPECT_THAT(urls(query), ElementsAre("u")) << query;
    }
    EXPECT_THAT(error_from([&] { urls(repeat("(", deepest_query + 1) + "a"); }), HasSubstr("32"));
    EXPECT_THAT(error_from([&] { urls(repeat("a", longest_query + 1)); }), HasSubstr("16384"));
}

}  // namespace
}  // namespace ds
