#include "extract/html/forms.hpp"

#include <gtest/gtest.h>

namespace ds {
namespace {

TEST(Forms, AnOptionNeverFillsAFieldOfAnotherForm) {
    const PageControls page = find_controls(
        "<form><select name=list></select></form>"
        "<form><option value=stray><input name=user value=ann></form>");
    ASSERT_EQ(page.forms.size(), 2);
    EXPECT_EQ(page.forms[0].fields.at(0).value, "");
    ASSERT_EQ(page.forms[1].fields.size(), 1);
    EXPECT_EQ(page.forms[1].fields[0].value, "ann");
}

}  // namespace
}  // namespace ds
