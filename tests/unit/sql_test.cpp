#include "source/sql/keys.hpp"
#include "source/sql/template.hpp"
#include "support.hpp"

namespace ds {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string compiled(std::string_view text, Dialect dialect = Dialect::sqlite) {
    return compile_template(text, dialect).text;
}

TEST(SqlTemplates, VariablesBecomeParametersWhereverTheyStand) {
    EXPECT_EQ(compiled("a='$1' AND b=$2 AND c LIKE '%$1''s%'"),
              "a=? AND b=? AND c LIKE ('%' || ? || '''s%')");
    EXPECT_EQ(compiled("a='$3' AND b='$1/$2'", Dialect::postgres), "a=$1 AND b=($2 || '/' || $3)");
    EXPECT_EQ(compiled(R"(a="x\\"$1")", Dialect::mysql), R"(a=CONCAT("x\"", ?))");
    EXPECT_THAT(compile_template("'$12' $2", Dialect::sqlite).parameters,
                ElementsAre(SqlParameter{12, false}, SqlParameter{2, true}));
}

TEST(SqlTemplates, OtherTextStays) {
    EXPECT_EQ(compiled(R"('\$1' '' '$' '\\r' /* it's $1 */ $$x$$ -- $2)"),
              R"('$1' '' '$' '\r' /* it's $1 */ $$x$$ -- $2)");
}

TEST(SqlTemplates, AVariableIsNeverAName) {
    EXPECT_THAT(error_from([] { compiled("FROM `$1`", Dialect::mysql); }),
                HasSubstr("only for a value"));
    EXPECT_THAT(error_from([] { compiled("FROM \"$1\"", Dialect::postgres); }),
                HasSubstr("only for a value"));
}

TEST(Keys, AnyKeyComesBackFromItsUrl) {
    for (const std::string key :
         {"", ".", "..", "a/b/", "/a", "%00.", "%2F", "a?b#c", "x:y", "é\t\\"}) {
        EXPECT_THAT(segments_of(url_for_value("htdb:/t/", key, 1).value_or("")),
                    ElementsAre("t", key));
    }
}

TEST(Keys, SlashesPartAKeyOnlyAsFarAsTheQueryHasVariables) {
    EXPECT_EQ(url_for_value("htdb:/", "a/b/c", 2), "htdb:/a/b%2Fc");
    EXPECT_EQ(url_for_value("htdb:/", "a/b/", 2), "htdb:/a%2Fb/");
    EXPECT_EQ(url_for_value("htdb:/t/", "/t/5", 1), "htdb:/t/5");
    EXPECT_EQ(url_for_value("htdb:/", "htdb:/a b?c", 1), "htdb:/a%20b%3Fc");
}

TEST(DatabaseAddresses, AllPartsAreRead) {
    const DatabaseAddress address =
        parse_database_address({"mysql://foo:b%40r@[::1]:3307/db/?DBMode=single&socket=/s"});
    EXPECT_EQ(std::tie(address.user, address.password, address.host, address.name),
              std::tuple("foo", "b@r", "::1", "db"));
    EXPECT_EQ(address.port, 3307);
    EXPECT_EQ(address.options.at("socket"), "/s");
    EXPECT_EQ(parse_database_address({"sqlite3:///a/b.db/"}).name, "/a/b.db");
    EXPECT_EQ(parse_database_address({"sqlite3:b.db", "/etc"}).name, "/etc/b.db");
    EXPECT_THAT(error_from([] { parse_database_address({"oracle://u:hunter2@h/"}); }),
                testing::Not(HasSubstr("hunter2")));
}

TEST(DatabaseAddresses, AnIncompleteAddressIsNotMadeIntoAnother) {
    EXPECT_THAT(error_from([] { parse_database_address({"sqlite3:///"}); }),
                HasSubstr("names no file"));
    EXPECT_EQ(parse_database_address({"mysql://[db1/name"}).host, "[db1");
}

}  // namespace
}  // namespace ds
