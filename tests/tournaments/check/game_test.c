#include <math.h>

#include "tests/support/test.h"
#include "tournaments/check/check.h"

TEST(a_check_of_a_game_that_is_out_of_time_still_plays_each_kind_of_match) {
    spar_checks checks;
    spar_check_game(&checks, test_rules("pig", NULL), 9, 0, 60);
    for (int i = 0; i < checks.count; i++) {
        CHECK_TEXT(checks.items[i].failure.message, "");
    }
    CHECK_INT(checks.seeds, 4);
    spar_check_game(&checks, test_rules("pig", NULL), 9, INFINITY, 60);
    CHECK_INT(checks.seeds, 9);
}
