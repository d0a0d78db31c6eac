#include "tournaments/util/cells.h"

#include "tests/support/test.h"

TEST(a_cell_is_quoted_where_needed_and_never_a_formula) {
    static const char *const cases[][2] = {
        {"plain é", "plain é"}, {"a,b", "\"a,b\""}, {"a;b", "\"a;b\""}, {"a\"b", "\"a\"\"b\""},
        {" a", "\" a\""},       {"a\nb", "a b"},    {"=1+1", "'=1+1"},  {"+1", "'+1"},
        {"-1", "'-1"},          {"@a", "'@a"},      {"\t=1", "' =1"},   {"＝1", "'＝1"},
        {"=a,b", "\"'=a,b\""},  {"a=1", "a=1"},
    };
    for (int i = 0; i < SPAR_COUNT(cases); i++) {
        spar_text cell = {0};
        spar_cell_text(&cell, cases[i][0]);
        CHECK_TEXT(cell.data, cases[i][1]);
        spar_text_free(&cell);
    }
}
