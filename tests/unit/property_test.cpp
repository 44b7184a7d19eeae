// Properties over generated input. tests/run fixes the seed.
#include <rapidcheck.h>

#include <random>

#include "archie/key_scan.hpp"
#include "base/compress.hpp"
#include "base/hash.hpp"
#include "base/scan.hpp"
#include "base/utf8.hpp"
#include "index/match/rank.hpp"
#include "index/write/writer.hpp"
#include "record/document.hpp"
#include "record/json.hpp"
#include "search/loose.hpp"
#include "search/searcher.hpp"
#include "support.hpp"
#include "text/start_finder.hpp"
#include "text/words.hpp"
#include "url/identity.hpp"
#include "url/link_resolver.hpp"

namespace ds {
namespace {

// Text from pieces that mean something to the code under test.
rc::Gen<std::string> text_from(std::vector<std::string> pieces) {
    return rc::gen::map(
        rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(std::move(pieces))),
        [](const std::vector<std::string>& chosen) { return join(chosen, ""); });
}

TEST(Properties, VectorSearchesEqualTheirScalarTwins) {
    EXPECT_TRUE(rc::check([] {
        const std::string text =
            *text_from({"plain text ", "ABCXYZ09@[`{/:", "<", "&", "\n", "\x1F", "é", "\xFF"});
        for (size_t at = 0; at <= text.size(); ++at) {
            RC_ASSERT((find_any<'<', '&'>(text, at)) == (scalar::find_any<'<', '&'>(text, at)));
            RC_ASSERT((find_below_or_any<' ', '&'>(text, at)) ==
                      (scalar::find_below_or_any<' ', '&'>(text, at)));
            RC_ASSERT(find_non_ascii(text, at) == scalar::find_non_ascii(text, at));
            RC_ASSERT(find_text(text, "t <", at) == scalar::find_text(text, "t <", at));
            RC_ASSERT(count_of(text.substr(at), '\n') == scalar::count_of(text.substr(at), '\n'));

            std::array<char, 80> lower{};
            std::array<char, 80> twin{};
            const std::string_view rest = std::string_view(text).substr(at);
            RC_ASSERT(classify(rest, lower.data()) == scalar::classify(rest, twin.data()));
            RC_ASSERT(std::equal(lower.begin(), lower.begin() + std::min<size_t>(rest.size(), 64),
                                 twin.begin()));
        }
    }));
}

TEST(Properties, TheSearchForStartsEqualsItsScalarTwin) {
    EXPECT_TRUE(rc::check([] {
        const std::string text = *text_from(
            {"other words that go on ", "Em", "e-m", "em.a", "AIL", "x", "c++", "é", " "});
        StartFinder finder;
        for (const std::string_view start : {"email", "c++", "x", "é"}) {
            finder.add(start);
        }
        for (size_t at = 0; at <= text.size(); ++at) {
            RC_ASSERT(finder.find(text, at) == finder.scalar_find(text, at));
        }
    }));
}

TEST(Properties, NormalisingTwiceEqualsNormalisingOnce) {
    EXPECT_TRUE(rc::check([] {
        const std::string path = *text_from({"/", ".", "..", "%", "%2e", "%2F", "%25", "%c3%bc",
                                             "ü", " ", "\\", "?", "a", "41", "|"});
        for (const std::string_view start : {"http://Host/", "file:///x/"}) {
            const std::string once = normalise(std::string(start) + path).value_or("");
            RC_ASSERT(normalise(once).value_or("failure") == once);
        }
    }));
}

TEST(Properties, ResolvingAPagesLinksEqualsNormalisingEach) {
    const auto steps = rc::gen::resize(4, text_from({"../"}));
    const auto paths = rc::gen::resize(
        5, text_from({"a", "b.html", "x/", "/", ".", "_", "%41", "%", "c:", "?", " "}));
    for (const char* text :
         {"http://u:p@h/a/%7e/c?q#f", "https://h", "file:///C:/a/b", "file:///a%20|/b/",
          "smb://h/s/%/x", "htdb:/x/y", "news:a.b", "nntp://h"}) {
        const Url base = parse_url(text).value();
        LinkResolver resolver(&base);
        EXPECT_TRUE(rc::check([&] {
            const std::string href = *steps + *paths;
            RC_ASSERT(resolver.resolve(href).value_or("none") ==
                      normalise(href, &base).value_or("none"));
        })) << text;
    }
}

TEST(Properties, TheScanOfNamesEqualsItsPlainTwin) {
    const auto letters = text_from({"a", "b", "c", "\n"});
    EXPECT_TRUE(rc::check([&] {
        const std::string keys = *rc::gen::resize(600, letters);
        const std::string wanted = *rc::gen::resize(6, letters);
        for (size_t at = 0; at <= keys.size(); ++at) {
            RC_ASSERT(scan_keys(keys, wanted, at) == scan_keys_plainly(keys, wanted, at));
        }
    }));
}

TEST(Properties, AnyFileNameSurvivesItsUrl) {
    EXPECT_TRUE(rc::check([](std::string name) {
        std::erase_if(name, [](char c) { return c == '/' || c == '\0'; });
        const std::string url = file_url("/x/n" + name);
        RC_ASSERT(normalise(url).value_or("") == url);
        RC_ASSERT(file_path(parse_url(url).value_or(Url())).value_or("") == "/x/n" + name);
    }));
}

TEST(Properties, ARecordSurvivesJson) {
    EXPECT_TRUE(rc::check([](const std::string& bytes, const std::string& any, uint32_t depth) {
        const std::string text = valid_utf8(any);
        Record record{
            .url = "u" + text,
            .depth = depth,
            .fields = Fields{{text, {text, ""}, true}},
            .links = {{{.url = "l", .rel = LinkRel::other, .text = text, .other_rel = "x" + text}}},
            .unknown = {{"extra", R"({"a":[1,null]})"}}};
        record.set_body(bytes);
        std::string line;
        encode(record, line);
        RC_ASSERT(!contains(line, "\n"));
        RC_ASSERT(RecordDecoder().decode(line) == record);
    }));
}

// Few words, some far more common than others, so that lists span many blocks and scores tie.
class Collection {
public:
    // A plain one has only English words with spaces between them.
    explicit Collection(uint32_t seed, bool plain = false) : random_(seed), plain_(plain) {}

    size_t below(size_t limit) { return random_() % limit; }

    std::string word() {
        constexpr std::array endings{"", "", "s", "ing"};
        return fmt::format("wor{}k{}", static_cast<char>('a' + below(1 + below(1 + below(26)))),
                           endings.at(below(4)));
    }

    std::string words(size_t most) {
        std::string text;
        for (size_t left = below(most + 1); left > 0; --left) {
            text += word() + " ";
        }
        return text;
    }

    // Identifiers, accents and a stop word among the words.
    std::string prose(size_t most) {
        constexpr std::array gaps{" ", " ", " ", " ", "_", ".", " the ", "és ", "Work "};
        std::string text;
        for (size_t left = below(most + 1); left > 0; --left) {
            text += word() + (plain_ ? " " : gaps.at(below(gaps.size())));
        }
        return text;
    }

    std::string document() {
        Fields fields{{"body", {prose(below(10) == 0 ? 300 : 20)}}, {"title", {words(3)}}};
        if (below(4) == 0) {
            fields.push_back({"headings", {words(3), words(3)}});
        }
        constexpr std::array languages{"en", "en", "en", "fr", "de"};
        return to_blob(
            pack_document(Record{.type = below(3) == 0 ? "text/html" : "text/plain",
                                 .lang = languages.at(plain_ ? 0 : below(languages.size())),
                                 .fields = std::move(fields)}));
    }

    // Gives a third of the documents link text, which depends only on the document.
    Provenance provenance_of(const std::string& blob) const {
        Collection others(static_cast<uint32_t>(hash64(blob)));
        Provenance provenance;
        if (!plain_ && others.below(3) == 0) {
            provenance.relatedness.citations = {{others.word(), others.words(3)},
                                                static_cast<uint8_t>(1 + others.below(8))};
        }
        return provenance;
    }

    std::string query(size_t depth = 2) {
        constexpr std::array limits{"type:html", "url:u1", "-lang:fr", "lang:de", "the"};
        switch (below(depth == 0 ? 5 : 12)) {
        case 0:
            return word();
        case 1:
            return (below(2) == 0 ? "title:" : "headings:") + word();
        case 2:
            return "\"" + words(2) + word() + "\"";
        case 3:
            return word().substr(0, 4 + below(3)) + "*";
        case 4:
            return word() + (below(2) == 0 ? "_" + word() : "es");
        case 7:
            return "(" + words(4) + word() + " " + limits.at(below(limits.size())) + ")";
        case 8:
            return "(+" + query(0) + " " + query(depth - 1) + ")";
        case 5:
        case 9:
            return "(" + query(depth - 1) + " " + query(depth - 1) + ")";
        case 6:
            return "(" + query(depth - 1) + " -" + query(0) + ")";
        default:
            return "(" + query(depth - 1) + " OR " + query(depth - 1) + " OR " + word() + ")";
        }
    }

    // Applies random puts and deletions, and gives what should be left.
    std::map<std::string, std::string> write_history(const Path& folder, size_t changes) {
        std::map<std::string, std::string> documents;
        const size_t budget = size_t{16} << (10 + below(7));
        auto writer = std::make_unique<IndexWriter>(folder, Manifest(), budget);
        for (size_t change = 1; change <= changes; ++change) {
            const std::string url = fmt::format("u{}", below(changes / 2));
            const std::string& blob = documents[url] = below(5) == 0 ? "" : document();
            writer->apply(url, blob, provenance_of(blob));
            if (below(changes / 12) == 0) {
                writer->commit(change);
                writer = std::make_unique<IndexWriter>(folder, read_manifest(folder), budget);
            }
        }
        writer->commit(changes);
        std::erase_if(documents, [](const auto& entry) { return entry.second.empty(); });
        return documents;
    }

private:
    std::mt19937 random_;
    bool plain_;
};

std::vector<std::pair<std::string, Score>> ranking(const Searcher& searcher,
                                                   const std::string& query, size_t count,
                                                   Pruning pruning,
                                                   const SearchOptions& options = {}) {
    std::vector<std::pair<std::string, Score>> hits;
    Plan plan = searcher.plan(query, options);
    for (const Ranked& hit : rank(plan, count, Order::score, pruning)) {
        hits.emplace_back(hit.url(), hit.score);
    }
    return hits;
}

class Histories : public testing::TestWithParam<uint32_t> {};

TEST_P(Histories, PrunedRankingEqualsExhaustiveRanking) {
    Collection collection(GetParam());
    const ScratchFolder scratch;
    collection.write_history(scratch.path(), 6000);
    const Searcher searcher(scratch.path());
    size_t full = 0;
    for (int round = 0; round < 200; ++round) {
        const std::string query = collection.query();
        const size_t count = 1 + collection.below(20);
        SearchOptions options{.any = round % 3 == 0};
        options.weights.set(round % 5 == 0 ? "title=40,body=0.5" : "");
        const auto expected = ranking(searcher, query, count, Pruning::none, options);
        ASSERT_EQ(ranking(searcher, query, count, Pruning::by_bounds, options), expected) << query;
        full += expected.size() == count ? 1 : 0;
    }
    EXPECT_GT(full, 100);
}

TEST_P(Histories, PrunedRankingEqualsExhaustiveRankingForQuestions) {
    Collection collection(GetParam());
    const ScratchFolder scratch;
    collection.write_history(scratch.path(), 4000);
    const Searcher searcher(scratch.path());
    const auto places = [](const std::vector<Ranked>& hits) {
        std::vector<std::pair<std::string_view, Score>> all(hits.size());
        std::ranges::transform(hits, all.begin(),
                               [](const Ranked& hit) { return std::pair(hit.url(), hit.score); });
        return all;
    };
    for (int round = 0; round < 60; ++round) {
        const std::string text = collection.prose(5) + " " + collection.query(0);
        Plan plan(*searcher.embedded(), loosen(searcher, text, {.loose = true}).query);
        const size_t count = 1 + collection.below(20);
        ASSERT_EQ(places(rank(plan, count)), places(rank(plan, count, Order::score, Pruning::none)))
            << text;
    }
}

TEST_P(Histories, AnyHistoryEqualsAFreshBuild) {
    Collection collection(GetParam());
    const ScratchFolder scratch;
    const auto documents = collection.write_history(scratch.path() / "old", 2000);
    IndexWriter writer(scratch.path() / "fresh", {}, size_t{64} << 20);
    for (const auto& [url, blob] : documents) {
        writer.apply(url, blob, Collection(0).provenance_of(blob));
    }
    writer.commit(1);

    const Searcher old(scratch.path() / "old");
    const Searcher fresh(scratch.path() / "fresh");
    EXPECT_EQ(old.doc_count(), documents.size());
    for (int round = 0; round < 100; ++round) {
        const std::string query = collection.query();
        const auto expected = ranking(fresh, query, documents.size(), Pruning::none);
        ASSERT_EQ(ranking(old, query, documents.size(), Pruning::by_bounds), expected) << query;
        Plan in_old = old.plan(query, {});
        Plan in_fresh = fresh.plan(query, {});
        ASSERT_EQ(count_matches(in_old), expected.size()) << query;
        ASSERT_EQ(tally_matches(in_old, {}).facets, tally_matches(in_fresh, {}).facets) << query;
    }
}

TEST_P(Histories, TheExplainedPartsAddUpToTheScore) {
    Collection collection(GetParam());
    const ScratchFolder scratch;
    collection.write_history(scratch.path(), 600);
    const Searcher searcher(scratch.path());
    size_t hits = 0;
    for (int round = 0; round < 50; ++round) {
        const std::string query = collection.query();
        const SearchOptions options{.count = 3, .any = round % 2 == 0, .explain = true};
        searcher.search(searcher.parse(query, options), options)->each_hit([&](const Hit& hit) {
            double sum = 0;
            for (const ScorePart& part : hit.explanation) {
                sum += part.score;
            }
            EXPECT_NEAR(sum, hit.score, 1e-6) << query;
            ++hits;
        });
    }
    EXPECT_GT(hits, 50);
}

TEST_P(Histories, APhraseFindsExactlyTheDocumentsThatHaveIt) {
    Collection collection(GetParam(), true);
    const ScratchFolder scratch;
    std::vector<std::string> texts;
    const auto stems = [](std::string text) {
        for (const std::string_view ending : {"ks ", "king "}) {
            for (size_t at = text.find(ending); at != std::string::npos;
                 at = text.find(ending, at)) {
                text.replace(at, ending.size(), "k ");
            }
        }
        return text;
    };
    std::string buffer;
    for (const auto& [url, blob] : collection.write_history(scratch.path(), 2000)) {
        std::string text;
        for (const Passage& passage : unpack_document(from_blob(blob, buffer)).passages) {
            text += stems(std::string(passage.text)) + "| ";
        }
        texts.push_back(text);
    }
    const Searcher searcher(scratch.path());
    for (int round = 0; round < 100; ++round) {
        const std::string phrase = collection.words(3) + collection.word() + " ";
        const std::string wanted = stems(phrase);
        const auto expected = std::ranges::count_if(
            texts, [&](const std::string& text) { return contains(text, wanted); });
        Plan plan = searcher.plan("\"" + phrase + "\"", {});
        ASSERT_EQ(count_matches(plan), expected) << phrase;
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Histories, testing::Range(1U, 7U));

}  // namespace
}  // namespace ds
