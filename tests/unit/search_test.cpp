#include "base/deadline.hpp"
#include "search/completion.hpp"
#include "search/suggest.hpp"
#include "search/workers.hpp"
#include "search_fixture.hpp"

namespace ds {
namespace {

TEST_F(Searching, CombinesWordsAsTheOperatorsSay) {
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

TEST_F(Searching, ALimitBelongsToItsSideOfAnOrUnlessItIsTheOnlyOne) {
    add_in("de", "de apple", "apple");
    add_in("de", "de plum", "plum");
    add_in("fr", "fr apple", "apple");
    add_in("fr", "fr plum", "plum");
    add_in("it", "it plum", "plum");
    EXPECT_THAT(urls("apple lang:de OR plum lang:fr"), UnorderedElementsAre("de apple", "fr plum"));
    EXPECT_THAT(urls("lang:it OR apple"), UnorderedElementsAre("it plum", "de apple", "fr apple"));
    EXPECT_THAT(urls("apple OR plum lang:de"), UnorderedElementsAre("de apple", "de plum"));
    for (const std::string_view query :
         {"plum lang:it OR lang:fr", "lang:it OR lang:fr plum", "plum lang:(it OR fr)"}) {
        EXPECT_THAT(urls(query), UnorderedElementsAre("it plum", "fr plum")) << query;
    }
}

TEST_F(Searching, AnOperatorAtTheEndIsPassedOver) {
    add("u", "zebra");
    for (const std::string_view query : {"zebra OR", "zebra AND", "zebra NOT"}) {
        EXPECT_THAT(urls(query), ElementsAre("u")) << query;
    }
}

TEST_F(Searching, NeighbouringPartsAreFoundAsOneWord) {
    add("u", "getUserName myJavaScriptLib OAuth2 read\u2063only");
    for (const std::string_view query :
         {"username", "javascript", "oauth", "readonly", "\"read only\""}) {
        EXPECT_THAT(urls(query), ElementsAre("u")) << query;
    }
    EXPECT_THAT(marked("username only"),
                HasSubstr("get[UserName] myJavaScriptLib OAuth2 read[only]"));
}

TEST_F(Searching, AWordWithoutItsAccentsFindsItsPlural) {
    add_in("fr", "u", "activités sécurité");
    EXPECT_EQ(marked("activite securites"), "[activités] [sécurité]");
}

TEST_F(Searching, AHostMayBeTypedInItsOwnScript) {
    add("https://www.xn--bcher-kva.de/", "word");
    EXPECT_EQ(urls("word site:bücher.de").size(), 1);
}

TEST_F(Searching, APhraseInTheWrongOrderSuggestsItsWords) {
    add("u", "zebra crossing");
    EXPECT_EQ(did_you_mean(searcher(), "“crossing zebra”", {}), "crossing zebra");
}

TEST_F(Searching, APhraseKeepsItsOrderAndSpansNoTwoValues) {
    add("phrase", "to any point in time");
    add("scattered", "in time, a point");
    add("two values", Fields{{"headings", {"point in", "time"}}});
    add("two sections", "time", "point in");
    EXPECT_THAT(urls("\"point in time\""), ElementsAre("phrase"));
}

TEST_F(Searching, ASectionRestrictsAndWeighs) {
    add("in body", "backup notes", "other notes");
    add("in title", "other notes", "backup notes");
    EXPECT_THAT(urls("backup"), ElementsAre("in title", "in body"));
    EXPECT_THAT(urls("TITLE:backup"), ElementsAre("in title"));
    EXPECT_THAT(urls("body:\"backup notes\""), ElementsAre("in body"));
}

TEST_F(Searching, FoldsCaseAccentsWidthAndEnglishEndings) {
    add("u", "Café STRASSE ｗｉｄｅ running Склад");
    for (const std::string_view query :
         {"cafe", "CAFÉ", "cafe\u0301", "Straße", "wide", "runs", "склад", "runni*"}) {
        EXPECT_THAT(urls(query), ElementsAre("u")) << query;
    }
}

TEST_F(Searching, RarerWordsAndShorterTextsRankHigher) {
    add("common", "often filler");
    add("long", "rare " + repeat("filler ", 50));
    add("other", "often again");
    add("rare", "rare filler");
    add("third", "often more");
    EXPECT_THAT(urls("rare"), ElementsAre("rare", "long"));
    EXPECT_EQ(urls("often OR rare").at(0), "rare");
    EXPECT_THAT(urls("rare", {.count = 1, .offset = 1}), ElementsAre("long"));
}

TEST_F(Searching, ASnippetShowsTheMatch) {
    add("u", repeat("before ", 500) + "the naïve Logs\n end " + repeat("after ", 500));
    EXPECT_THAT(marked("log naive"), HasSubstr("before the [naïve] [Logs] end after"));
    EXPECT_LT(marked("log").size(), 400);
}

TEST_F(Searching, ASnippetIsThePassageWithMostOfTheQuery) {
    add("u", "tape " + repeat("filler ", 80) + "backup " + repeat("filler ", 80) +
                 "the backup of a tape drive " + repeat("filler ", 80));
    EXPECT_THAT(marked("backup tape"), HasSubstr("the [backup] of a [tape] drive"));
}

TEST_F(Searching, AHitLinksToTheHeadingAboveItsSnippet) {
    add(Record{.url = "http://h/p",
               .fields = Fields{{"body", {"preface One apple Two banana"}}, {"title", {"cherry"}}},
               .anchors = {{8, "one"}, {18, "two words"}}});
    EXPECT_EQ(hits("apple").at(0).link, "http://h/p#one");
    EXPECT_EQ(hits("banana").at(0).link, "http://h/p#two%20words");
    EXPECT_EQ(hits("preface").at(0).link, "http://h/p");
    EXPECT_EQ(hits("cherry").at(0).link, "http://h/p");
}

TEST_F(Searching, WordsThatStandCloseRankHigher) {
    add("a far", "write " + repeat("filler ", 20) + "log");
    add("b reversed", "log write " + repeat("filler ", 20));
    add("c in order", "write log " + repeat("filler ", 20));
    EXPECT_THAT(urls("write log"), ElementsAre("c in order", "b reversed", "a far"));
}

TEST_F(Searching, StopWordsInASentenceAreWishesUnlessTheyAreStressed) {
    add("bare", "restore backup now");
    add("whole", "restore the backup");
    EXPECT_THAT(urls("restore the backup"), ElementsAre("whole", "bare"));
    EXPECT_THAT(urls("restore +the backup"), ElementsAre("whole"));
    EXPECT_THAT(urls("the"), ElementsAre("whole"));
}

TEST_F(Searching, ASectionIsNamedInAnyCaseAndByItsLastPart) {
    add("song", Fields{{"MP3.Song", {"Help"}}, {"MP3.Artist", {"Beatles"}}});
    add("text", "song help author beatles");
    for (const std::string_view query :
         {"Song: help", "song:help", "MP3.SONG:Help", "Song: help Author:Beatles"}) {
        EXPECT_THAT(urls(query), ElementsAre("song")) << query;
    }
    EXPECT_THAT(urls("help", {.section = "body"}), ElementsAre("text"));
}

TEST_F(Searching, WeightsAreGivenByNameOrAsHexadecimalDigitsFromTheRight) {
    add("body", "backup notes", "other notes");
    add("title", "other notes", "backup notes");
    add("song", Fields{{"mp3.song", {"backup notes"}}});
    const auto with = [&](std::string_view wf, std::string_view named) {
        SearchOptions options;
        options.weights.set_wf(wf);
        options.weights.set(named);
        return urls("backup", options);
    };
    EXPECT_THAT(with("2F", ""), ElementsAre("body", "title", "song"));
    EXPECT_THAT(with("F0", ""), ElementsAre("title", "song"));
    EXPECT_THAT(with("0001-0000-0000-0000-0000-0000", ""), ElementsAre("song"));
    EXPECT_THAT(with("", "Song=9,title=0"), ElementsAre("song", "body"));
    EXPECT_THAT(error_from([&] { with("1G", ""); }), HasSubstr("hexadecimal"));
    EXPECT_THAT(error_from([&] { with("", "title=nan"); }), HasSubstr("from 0 to 100"));
}

class Limits : public Searching {
protected:
    void SetUp() override {
        const auto put = [&](const std::string& url, const std::string& type,
                             const std::string& lang, std::string_view date,
                             std::string_view source) {
            add(Record{.url = url,
                       .type = type,
                       .lang = lang,
                       .modified = parse_rfc3339(date),
                       .fields = Fields{{"body", {"word"}}}},
                source);
        };
        put(home, "text/html", "en-GB", "2023-12-31", "https://example.org/");
        put(report, "application/pdf", "de", "2024-03-01", "https://wiki.example.org/");
        put(notes, "text/plain", "", "", "file:///srv/share/");
    }

    const std::string home = "https://example.org/a/home";
    const std::string report = "https://wiki.example.org/b/report";
    const std::string notes = "file:///srv/share/notes.md";
};

TEST_F(Limits, NarrowBySiteUrlTypeLanguageSourceAndDate) {
    using Urls = std::vector<std::string>;
    for (const auto& [limit, expected] :
         std::vector<std::pair<std::string, Urls>>{{"site:example.org", {home, report}},
                                                   {"site:WIKI.example.org", {report}},
                                                   {"site:ample.org", {}},
                                                   {"-site:wiki.example.org", {notes, home}},
                                                   {"url:https://example.org/a", {home}},
                                                   {"site:example.org/a/", {home}},
                                                   {"url:/srv/share", {notes}},
                                                   {"type:pdf", {report}},
                                                   {"type: pdf", {report}},
                                                   {"type:text", {notes, home}},
                                                   {"type:md", {notes}},
                                                   {"type:pdf type:html", {home, report}},
                                                   {"type:pdf lang:en", {}},
                                                   {"lang:German", {report}},
                                                   {"source:share", {notes}},
                                                   {"after:2024", {report}},
                                                   {"before:2024-01-01", {home}},
                                                   {"date:2023-12..2024-03", {home, report}}}) {
        EXPECT_THAT(urls("word " + limit), testing::UnorderedElementsAreArray(expected)) << limit;
        EXPECT_THAT(urls(limit), testing::UnorderedElementsAreArray(expected)) << limit;
    }
}

TEST_F(Limits, AnAddressFindsItsPage) {
    add("mention", "see " + report);
    EXPECT_THAT(urls(report), ElementsAre(report, "mention"));
}

TEST_F(Limits, OrdersByDatePutTheUndatedLast) {
    EXPECT_THAT(urls("word", {.order = Order::newest}), ElementsAre(report, home, notes));
    EXPECT_THAT(urls("word", {.count = 2, .order = Order::oldest}), ElementsAre(home, report));
}

TEST_F(Limits, FacetsCountLiveMatches) {
    searcher();
    remove(home);
    Plan plan = searcher().plan("word", {});
    const Tally tally = tally_matches(plan, {});
    EXPECT_EQ(tally.total, 2);
    EXPECT_THAT(tally[Facet::site], ElementsAre(FacetCount{"wiki.example.org", 1}));
    EXPECT_THAT(tally[Facet::type],
                ElementsAre(FacetCount{"application/pdf", 1}, FacetCount{"text/plain", 1}));
}

TEST_F(Searching, WhatPeopleTypeIsSearchedAsText) {
    add("u", "error: 42 at http://x/y in std::vector, 5\" disk, --dry-run and a (note)");
    add("other", "vector std, 42");
    for (const std::string_view query :
         {"error: 42", "http://x/y", "std::vector", "5\" disk", "--dry-run", "“dry run”", "note)(",
          "error AND 42", "OR error", "disk :", "disk * -"}) {
        EXPECT_THAT(urls(query), ElementsAre("u")) << query;
    }
}

TEST_F(Searching, SuggestsOnlyWhatHasMatches) {
    add("a", "zebra crossing backup");
    add("b", "replication restore");
    add("gone", "confidential");
    searcher();
    remove("gone");
    for (const auto& [typed, meant] : std::vector<std::pair<std::string, std::string>>{
             {"zebar", "zebra"},
             {"xebra crosing", "zebra crossing"},
             {"zebranav", "zebra"},
             {"zebracrossing", "zebra crossing"},
             {"body:replicaton -x", "body:replication -x"},
             {"backup qqqq", "backup"},
             {"confidental", ""},
             {"qqqq", ""}}) {
        EXPECT_EQ(did_you_mean(searcher(), typed, {}).value_or(""), meant) << typed;
    }
    EXPECT_THAT(completions(searcher(), "re", {}), ElementsAre("replication", "restore"));
    EXPECT_THAT(completions(searcher(), "Zebra Cr", {}), ElementsAre("Zebra Crossing"));
    EXPECT_THAT(completions(searcher(), "zebra re", {}), IsEmpty());
    EXPECT_THAT(completions(searcher(), "confi", {}), IsEmpty());
}

TEST_F(Searching, StraySyntaxIsToleratedAndLimitsAreNamed) {
    add("u", "error 42");
    for (const std::string_view query : {"\"error", "(error", "error)", "error: 42"}) {
        EXPECT_THAT(urls(query), ElementsAre("u")) << query;
    }
    EXPECT_THAT(error_from([&] { urls(repeat("(", deepest_query + 1) + "a"); }), HasSubstr("32"));
    EXPECT_THAT(error_from([&] { urls(repeat("a", longest_query + 1)); }), HasSubstr("16384"));
}

template <class Work>
bool is_stopped_by_a_deadline(Work work) {
    const Deadline deadline(Clock::duration(1));
    try {
        work();
    } catch (const Abandoned&) {
        return true;
    }
    return false;
}

TEST_F(Searching, EveryCostlyPartOfASearchMindsItsDeadline) {
    for (int i = 0; i < 20'000; ++i) {
        add(std::to_string(i), fmt::format("common word{}", i));
    }
    add("long", repeat("filler ", 20'000) + "needle");
    const Searcher& engine = searcher();
    const auto search = [&](std::string_view query, const SearchOptions& options) {
        return engine.search(engine.parse(query, options), options);
    };
    const auto ignore = [](const Hit& /*hit*/) {};
    const SearchOptions full;
    const SearchOptions bare{.snippets = false};
    const SearchOptions newest{.order = Order::newest, .snippets = false};

    for (const std::string_view query : {"common", "wor*", "\"filler filler\"", "after:2020"}) {
        EXPECT_TRUE(is_stopped_by_a_deadline([&] { search(query, bare)->count(every_match); }))
            << query;
        EXPECT_TRUE(is_stopped_by_a_deadline([&] { search(query, bare)->tally(); })) << query;
        EXPECT_TRUE(is_stopped_by_a_deadline([&] { search(query, newest)->each_hit(ignore); }))
            << query;
    }
    EXPECT_TRUE(is_stopped_by_a_deadline([&] { completions(engine, "wo", full); }));
    EXPECT_TRUE(is_stopped_by_a_deadline([&] { did_you_mean(engine, "wird77", full); }));
    EXPECT_TRUE(is_stopped_by_a_deadline([&] { search("needle", full)->each_hit(ignore); }));
    EXPECT_FALSE(is_stopped_by_a_deadline([&] { search("needle", bare)->each_hit(ignore); }));
    EXPECT_EQ(search("common", bare)->count(every_match), 20'000);
}

// It has words that recur, identifiers, runs without spaces, and sections of several values.
Record large_record() {
    Fields fields{{"body"}, {"notes"}, {"title", {"walking numbers"}}};
    for (int value = 0; value < 6; ++value) {
        std::string text;
        for (int i = 0; i < 12'000; ++i) {
            text +=
                fmt::format("{} walking getName{} a.b_{}.図書館", value * 100'000 + i, i % 50, i);
        }
        fields[value % 3 == 0 ? 1 : 0].values.push_back(text);
    }
    return {.url = "large", .fields = fields};
}

TEST(LargeDocument, GivesTheSameSegmentInPiecesAsInOneBatch) {
    const std::string blob = to_blob(pack_document(large_record()));
    const auto segment_within = [&](size_t memory) {
        const ScratchFolder scratch;
        IndexWriter writer(scratch.path(), {.settings = {.sections = {{"notes", {2, 1000}}}}},
                           memory);
        writer.apply("large", blob, {"source", from_unix(1)});
        writer.commit(1);
        return read_manifest(scratch.path()).segments.at(0).identity;
    };
    EXPECT_EQ(segment_within(size_t{1} << 20), segment_within(size_t{256} << 20));
}

TEST(Merging, KeepsEachTextWhetherOrNotItsGroupStaysTogether) {
    const ScratchFolder scratch;
    IndexWriter writer(scratch.path(), {}, size_t{64} << 20);
    std::map<std::string, std::string> blobs;
    const auto add = [&](const std::string& url) {
        const Record record{.url = url, .fields = Fields{{"body", {url + std::string(300, '.')}}}};
        writer.apply(url, blobs[url] = to_blob(pack_document(record)));
    };
    for (int segment = 0; segment < 8; ++segment) {
        for (int row = 100; row < 250; ++row) {
            add(fmt::format("{}/{}", segment, row));
        }
        add(fmt::format("0/{}x", 100 + 7 * segment));
        add("1/170");
        writer.commit(1 + segment);
    }

    const Snapshot snapshot(scratch.path());
    ASSERT_EQ(snapshot.segments().size(), 1);
    const Segment& merged = snapshot.segments().front().segment();
    ASSERT_EQ(merged.doc_count(), blobs.size());
    for (DocId doc = 0; doc < merged.doc_count(); ++doc) {
        ASSERT_EQ(merged.stored().blob(doc), blobs[std::string(merged.url(doc))]) << doc;
    }
}

TEST_F(Searching, ALargeDocumentReplacesAndIsReplacedInTheOrderOfTheChanges) {
    add("large", "earlier");
    add("before", "walking");
    add(large_record());
    add("after", "walking");
    EXPECT_THAT(urls("walking"), UnorderedElementsAre("before", "large", "after"));
    EXPECT_THAT(urls("earlier"), IsEmpty());
    add("large", "later");
    EXPECT_THAT(urls("walking"), UnorderedElementsAre("before", "after"));
}

TEST_F(Searching, SectionsBeyondThoseThatASearchRemembersAreWeighedLikeTheOthers) {
    Fields all;
    for (int i = 0; i < 3000; ++i) {
        add(fmt::format("u{}", i), Fields{{fmt::format("name{}", i), {"common word"}}});
        all.push_back({fmt::format("name{}", i), {"other words"}});
    }
    add("all", all);
    SearchOptions options{.count = 1};
    for (const int i : {0, 999, 2999}) {
        options.weights = {};
        options.weights.set(fmt::format("name{}=5", i));
        EXPECT_THAT(urls("common", options), ElementsAre(fmt::format("u{}", i)));
        EXPECT_THAT(urls(fmt::format("name{}:\"other words\"", i)), ElementsAre("all"));
    }
}

TEST(Workers, ThoseThatAreAbsentAreNamed) {
    const auto absent = [](const std::vector<Shard>& present) {
        return name_workers(absent_workers(present));
    };
    EXPECT_THAT(absent_workers(std::vector<Shard>{{2, 2}, {1, 2}}), IsEmpty());
    EXPECT_EQ(absent({{1, 2}}), "the worker 2/2");
    EXPECT_EQ(absent({{2, 4}}), "the workers 1/4, 3/4 and 4/4");
    EXPECT_THAT(absent({{1, 1024}}), testing::EndsWith(", 21/1024 and 1003 more"));
}

}  // namespace
}  // namespace ds
