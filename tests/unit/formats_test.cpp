// The tables of schemes and formats, and the room that stored data has for later releases.
#include "media/formats.hpp"

#include "base/tagged.hpp"
#include "ledger/page_details.hpp"
#include "media/media_types.hpp"
#include "search/service.hpp"
#include "search_fixture.hpp"

namespace ds {
namespace {

TEST(Tables, EachSchemeIsFoundInItsOwnRow) {
    for (const auto& [scheme, url] :
         std::initializer_list<std::pair<Scheme, const char*>>{{Scheme::http, "http:"},
                                                               {Scheme::https, "HTTPS:"},
                                                               {Scheme::ftp, "ftp:"},
                                                               {Scheme::ftps, "ftps:"},
                                                               {Scheme::news, "news:"},
                                                               {Scheme::nntp, "nntp:"},
                                                               {Scheme::file, "file:"},
                                                               {Scheme::exec, "exec:"},
                                                               {Scheme::cgi, "cgi:"},
                                                               {Scheme::htdb, "htdb:"},
                                                               {Scheme::other, "mailto:"},
                                                               {Scheme::other, "key"}}) {
        EXPECT_EQ(scheme_of(url), scheme) << url;
        EXPECT_EQ(traits_of(url).is_local || traits_of(url).is_network, scheme != Scheme::other)
            << url;
    }
}

TEST(Tables, NoRowOfFormatsIsHiddenByAnEarlierOne) {
    for (const Format& format : all_formats()) {
        EXPECT_EQ(&format_of(format.type), &format) << format.type;
        for (const std::string_view ending : split(format.endings, " ")) {
            EXPECT_EQ(type_by_ending(ending), format.type);
        }
        for (const std::string_view signature : format.signatures) {
            EXPECT_EQ(type_by_signature(signature), signature.empty() ? "" : format.type);
        }
    }
}

enum class LaterTag : uint64_t {
    optional = first_essential_tag - 1,
    essential = first_essential_tag + 31
};

std::string later_values(LaterTag tag) {
    std::string bytes;
    TaggedWriter<LaterTag>(bytes).number(tag, 1000);
    TaggedWriter<LaterTag>(bytes).bytes(tag, "later");
    return bytes;
}

// `read` gets values to append to what it has packed.
template <class Read>
void expect_room_for_later_values(Read read) {
    read(later_values(LaterTag::optional));
    EXPECT_THAT([&] { read(later_values(LaterTag::essential)); },
                testing::ThrowsMessage<Error>(HasSubstr("use a newer ds")));
}

TEST(LaterValues, InThePageDetails) {
    const Page page{.status = 0, .type = "t", .follow = false, .warnings = {"", "b"}, .change = 7};
    expect_room_for_later_values([&](const std::string& later) {
        Page read;
        unpack_details(later + pack_details(page), read);
        EXPECT_EQ(read, page);
    });
}

TEST(LaterValues, InADocumentWhichKeepsThemWhenItIsPackedAgain) {
    expect_room_for_later_values([](const std::string& later) {
        const std::string packed =
            pack_document(Document{.passages = {{"", "a"}, {"body", "b"}}, .extras = later});
        const Document read = unpack_document(packed);
        EXPECT_EQ(read.passages.size(), 2);
        EXPECT_EQ(read.extras, later);
        EXPECT_EQ(pack_document(read), packed);
    });
}

TEST(LaterValues, InASegmentsRoot) {
    const std::string packed =
        SegmentRoot{.dictionary = {{3, 4}, {7, 8}}, .sections = {{"body", {1, 2}}}}.encode();
    expect_room_for_later_values([&](const std::string& later) {
        EXPECT_EQ(SegmentRoot::decode(later + packed, index_format).encode(), packed);
    });
}

TEST(LaterValues, InAManifest) {
    const std::string packed =
        pack_manifest({1, 2, {.sections = {{"a", {2, 9}}}}, {{"n", "x, y"}}, {{3, 4, {0, 7}}}});
    expect_room_for_later_values([&](const std::string& later) {
        const Manifest read = unpack_manifest(packed + later);
        EXPECT_THAT(read.segments.at(0).deleted, ElementsAre(0, 7));
        EXPECT_EQ(pack_manifest(read), packed);
    });
}

TEST(TheSearchService, FollowsCommitsAndFetchesExactlyOneDocument) {
    const ScratchFolder scratch;
    IndexWriter writer(scratch.path(), {}, size_t{1} << 20);
    for (const std::string url : {"http://h/a", "http://h/ab"}) {
        writer.apply(url,
                     to_blob(pack_document(Record{.fields = Fields{{"body", {"at " + url}}}})));
    }
    writer.commit(1);
    SearchService service({{{scratch.path()}}}, {}, {});
    const auto before = service.current();
    EXPECT_EQ(service.current(), before);
    EXPECT_EQ(unpack_document(before->fetch("http://h/a").value_or(Hit()).document).first("body"),
              "at http://h/a");
    EXPECT_FALSE(before->fetch("http://h/"));

    writer.apply("http://h/a", "");
    writer.commit(2);
    EXPECT_FALSE(service.current()->fetch("http://h/a"));
    EXPECT_TRUE(before->fetch("http://h/a"));
}

}  // namespace
}  // namespace ds
