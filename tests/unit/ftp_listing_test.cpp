#include "source/ftp/listing_lines.hpp"

#include "support.hpp"

namespace ds {
namespace {

std::string described(const std::optional<ListedFile>& file) {
    if (!file) {
        return "nothing";
    }
    return fmt::format("{} {} {} [{}]", "fdlo"[static_cast<size_t>(file->kind)],
                       file -> size.value_or(0),
                       format_time_digits(file->time.value_or(Time())).substr(0, 12), file->name);
}

TEST(FtpListing, ReadsTheDialectsOfList) {
    using Case = std::pair<std::string_view, std::string_view>;
    const Time today = parse_rfc3339("2030-03-10").value();
    for (const auto& [line, expected] : std::initializer_list<Case>{
             {"-rw-r--r--   1 ann staff  12 Jan  5  2020 a b", "f 12 202001050000 [a b]"},
             {"-rw-r--r--+  1 ann  12 Mar 11 08:30  lead", "f 12 203003110830 [ lead]"},
             {"-rw-r--r--   1 ann  12 Mar 12 08:30 a", "f 12 202903120830 [a]"},
             {"-rw-r--r--   1 ann  12 Feb 29 08:30 a", "f 12 202802290830 [a]"},
             {"drwxr-sr-t123 may 1 512 May  1  1999 May 2 2000", "d 512 199905010000 [May 2 2000]"},
             {"-rw-r--r-- 1 0 Domain Users 7 5 Jan 2020 a", "f 7 202001050000 [a]"},
             {"lrwxrwxrwx 1 0 0 3 2021-06-01 10:20 a -> b", "l 3 202106011020 [a]"},
             {"-rw-r--r-- 1 0 0 3 2021-06-01 10:20:30.123 +0000 a -> b",
              "f 3 202106011020 [a -> b]"},
             {"crw-rw-rw- 1 root 3,  12 Jan  5  2020 zero", "o 0 202001050000 [zero]"},
             {"01-31-30  12:05AM       <DIR>          My Files", "d 0 203001310005 [My Files]"},
             {"01-31-1998  01:05PM             1,234 a.txt", "f 1234 199801311305 [a.txt]"},
             {"total 12", "nothing"},
             {"ls: cannot open directory 'a': Permission denied", "nothing"},
             {"-rw-r--r-- 1 ann 12 Feb 31 2020 a", "nothing"}}) {
        EXPECT_EQ(described(parse_list_line(line, today)), expected) << line;
    }
}

TEST(FtpListing, ReadsMlsd) {
    EXPECT_EQ(described(parse_mlsd_line("Size=5;Type=File;Modify=20300131080000.5; a; b")),
              "f 5 203001310800 [a; b]");
    EXPECT_EQ(parse_mlsd_line("type=cdir; .").value().kind, ListedFile::Kind::other);
    EXPECT_EQ(parse_mlsd_line("type=OS.unix=slink:/x; a").value().kind, ListedFile::Kind::link);
    EXPECT_EQ(described(parse_mlsd_line("-rw-r--r-- 1 a")), "nothing");
}

}  // namespace
}  // namespace ds
