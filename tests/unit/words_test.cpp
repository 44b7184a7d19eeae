#include "index/write/language_in_url.hpp"
#include "search_fixture.hpp"

namespace ds {
namespace {

class Words : public Searching {
protected:
    void expect_only(const std::string& url, std::initializer_list<std::string_view> queries) {
        for (const std::string_view query : queries) {
            EXPECT_THAT(urls(query), ElementsAre(url)) << query;
        }
    }
};

TEST_F(Words, EachDocumentIsStemmedInItsOwnLanguage) {
    add_in("de-CH", "de", "Die Verträge mit den Häusern");
    add_in("fr", "fr", "Les chevaux ont mangé cet été");
    add_in("es", "es", "Las canciones");
    add_in("", "ru", "Договоры подписаны");
    add_in("en", "en", "The contracts");
    expect_only("de", {"Vertrag", "vertrage", "Haus", "\"den Häusern\""});
    expect_only("fr", {"cheval", "manger", "mange", "ete", "ÉTÉ"});
    expect_only("es", {"canción"});
    expect_only("ru", {"договор", "договорами"});
    expect_only("en", {"contracting"});
}

TEST_F(Words, ALanguageThatIsNotDeclaredIsToldByItsCommonWords) {
    add("de", "Die Kinder spielen mit den Hunden, und das ist nicht schlimm");
    add("en", "The kinder option is the one that costs less");
    expect_only("de", {"Hund", "lang:de", "Kind lang:de"});
    EXPECT_THAT(urls("kinder"), UnorderedElementsAre("de", "en"));
    EXPECT_EQ(marked("Hund"), "Die Kinder spielen mit den [Hunden], und das ist nicht schlimm");
}

TEST_F(Words, AnExactFormOutranksAStemmedOne) {
    add("run", "run fast");
    add("running", "running fast");
    EXPECT_THAT(urls("run"), ElementsAre("run", "running"));
    EXPECT_THAT(urls("running"), ElementsAre("running", "run"));
    EXPECT_THAT(urls("\"running fast\""), ElementsAre("running", "run"));
}

TEST_F(Words, ChineseAndJapaneseAreFoundWithoutSpaces) {
    add("library", "図書館の案内");
    add("drawing", "図面の案内");
    add("server", "サーバーを再起動する");
    add("zh", "我们明天去北京大学参观");
    expect_only("library", {"図書館", "図書", "図書館 案内", "図書館の案内", "案内図書館"});
    expect_only("server", {"ｻｰﾊﾞｰ", "サーバー再起動"});
    expect_only("zh", {"北京", "北京大学", "参观北京"});
    EXPECT_EQ(marked("図書館"), "[図書館]の案内");
}

TEST_F(Words, KoreanParticlesMayStandOnEitherSide) {
    add("ko", "계약서를 부산에서 보냈다");
    add("other", "서울에서 계산을 했다");
    expect_only("ko", {"계약서", "계약서는", "부산", "부산으로 계약서가"});
}

TEST_F(Words, ThaiIsFoundWithoutSpaces) {
    add("th", "ฉันไปห้องสมุดทุกวัน");
    add("other", "เขาไปโรงเรียน");
    expect_only("th", {"ห้องสมุด", "ทุกวัน ห้องสมุด"});
}

TEST_F(Words, IdentifiersAreFoundWholeAndByTheirParts) {
    add("code", "image/webp max_pool_size getUserName HTTPServer");
    expect_only("code", {"webp", "pool", "max_pool_size", "user name", "getusername",
                         "get_user_name", "\"user name\"", "http server", "maxPoolSize"});
    EXPECT_EQ(marked("user"), "image/webp max_pool_size get[User]Name HTTPServer");
}

TEST_F(Words, AWholeIdentifierOutranksItsParts) {
    add("a apart", "max pool size, get user name, max pool size");
    add("b longer", "max_pool_size_kb x x x x x");
    add("c whole", "max_pool_size getUserName x x x x x");
    add("d scattered", "size of the pool at its max");
    EXPECT_THAT(urls("max_pool_size"), ElementsAre("c whole", "b longer", "a apart"));
    EXPECT_THAT(urls("getUserName"), ElementsAre("c whole", "a apart"));
}

TEST_F(Words, WordsOfAnyLengthAreToldApartByTheirLastLetter) {
    const auto word = [](size_t size, char last) { return std::string(size - 1, 'k') + last; };
    for (size_t size = 1; size <= 20; ++size) {
        add(word(size, 'q'), word(size, 'q'));
        add(word(size, 'x'), word(size, 'x'));
    }
    for (size_t size = 1; size <= 20; ++size) {
        EXPECT_THAT(urls(word(size, 'x')), ElementsAre(word(size, 'x')));
    }
}

TEST_F(Words, SignsVersionsAndAddressesCount) {
    add("c++", "C++ guide 1.2.3 ann@example.org");
    add("c#", "C# guide 1 2 3 at 10.0.0.1");
    add("c", "C guide python3.11 ann@other.org");
    expect_only("c++", {"C++", "c++ guide", "1.2.3", "1.2", "ann@example.org", "example.org"});
    expect_only("c#", {"C#", "10.0.0.1"});
    expect_only("c", {"C", "python 3.11", "python3.11"});
}

TEST_F(Words, SynonymsMatchButRankBelowTheWordItself) {
    use_synonyms(
        "# transport\r\ncar, automobile\r\nwal, write ahead log\r\nlaptop => computer\r\n");
    add("automobile", "automobiles");
    add("car", "cars");
    add("long", "the write-ahead log");
    add("short", "WAL");
    add("computer", "computer");
    add("laptop", "laptop");
    EXPECT_THAT(urls("car"), ElementsAre("car", "automobile"));
    EXPECT_THAT(urls("automobile"), ElementsAre("automobile", "car"));
    EXPECT_THAT(urls("wal"), ElementsAre("short", "long"));
    EXPECT_THAT(urls("write ahead log"), ElementsAre("long", "short"));
    EXPECT_THAT(urls("laptop"), ElementsAre("laptop", "computer"));
    expect_only("computer", {"computer"});
    expect_only("car", {"\"car\""});
}

TEST(Addresses, TranslationsShareTheirUrlWithoutTheLanguage) {
    const auto bare = [](std::string_view url, std::string_view language) {
        return without_language(url, language, true);
    };
    for (const char* url : {"http://www.a.de/de/x.html", "http://de.a.de/x.html",
                            "http://www.a.de/x.de.html", "http://www.a.de/x.html.de",
                            "http://www.a.de/x_de.html", "http://www.a.de/x.html?lang=de",
                            "http://www.a.de/de-CH/x.html", "http://www.a.de/pt_BR/x.html"}) {
        EXPECT_EQ(bare(url, "de"), "http://www.a.de/x.html") << url;
    }
    EXPECT_EQ(bare("http://a/x?lang=de&id=7", "de"), "http://a/x?id=7");
    EXPECT_EQ(bare("http://a/hr/x", "en"), "http://a/hr/x");
    EXPECT_EQ(without_language("http://a/hr/fr/x", "", false), "http://a/hr/x");
}

}  // namespace
}  // namespace ds
