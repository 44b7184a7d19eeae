#include "extract/mail/message.hpp"
#include "support.hpp"

namespace ds {
namespace {

TEST(MailHeader, DecodesEncodedWordsAsMailProgramsWriteThem) {
    using Case = std::pair<std::string_view, std::string_view>;
    for (const auto& [raw, text] : std::initializer_list<Case>{
             {"=?utf-8?B?w6k=?= =?utf-8?B?YWJj?=", "éabc"},
             {"=?utf-8?Q?=C3?=\r\n =?UTF-8?q?=A9_100%25?=", "é 100%25"},
             {"Re: =?iso-8859-1?Q?=80?= and =?ks_c_5601-1987?B?yLjAx7fP?=", "Re: € and 회의록"},
             {"=?iso-2022-jp?B?GyRCRnwbKEI=?= =?iso-2022-jp?B?GyRCS1wbKEI=?=", "日本"},
             {"=?utf-8*de?Q?a?=b", "ab"},
             {"Größe", "Größe"},
             {"a =? b ?= =?utf-8?X?c?= =?", "a =? b ?= =?utf-8?X?c?= =?"}}) {
        EXPECT_EQ(decode_header(raw, utf8_charset), text);
    }
    EXPECT_EQ(decode_header("\xD1\xEA", find_charset("cp1251").value()), "Ск");
}

TEST(MailMessage, KeepsTheTextOfAMultipartWithoutItsBoundary) {
    const auto message =
        parse_message("Content-Type: multipart/mixed; boundary=x\n\nwords\n", utf8_charset);
    EXPECT_THAT(message.value().parts.at(0).bytes, testing::HasSubstr("words"));
}

TEST(MailMessage, SurvivesDeepNesting) {
    const std::string deep = repeat("Subject: s\nContent-Type: message/rfc822\n\n", 20'000);
    EXPECT_EQ(parse_message(deep, utf8_charset).value().header("subject"), "s");
}

TEST(MailMessage, IsToldFromAMemoByItsContent) {
    EXPECT_EQ(type_by_content("Received: by a\n\tfor b\nFrom: c\n\ntext"), media::message);
    EXPECT_EQ(type_by_content("From: the board\nSubject: parking\n\ntext"), media::plain);
    EXPECT_EQ(type_by_content("From a Thu Jan 31 08:00:00 2030\nFrom: a\n"), media::mbox);
    EXPECT_EQ(type_by_content("From the start we knew\nNote: this\n"), media::plain);
}

}  // namespace
}  // namespace ds
