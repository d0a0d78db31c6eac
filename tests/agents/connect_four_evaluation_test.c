/* What the searches rely on in connect_four's evaluation. */
#include "tests/support/test.h"

static int32_t first_seat_value(const char *actions) {
    const spar_rules *rules = test_rules("connect_four", NULL);
    spar_state *state = test_start(rules, 1);
    int32_t values[2];
    test_play(rules, state, actions);
    spar_state_evaluate(rules, state, values);
    CHECK_INT(values[0] + values[1], SPAR_ONE);
    return values[0];
}

TEST(a_line_that_cannot_be_stopped_is_a_win) {
    CHECK_INT(first_seat_value("0 1 0 1 0 1 0"), SPAR_ONE);
    CHECK_INT(first_seat_value("0 1 0 1 0 1"), SPAR_ONE);
    CHECK_INT(first_seat_value("0 1 0 1 6 1 0"), 0);
    CHECK_INT(first_seat_value("2 2 3 3 4"), SPAR_ONE);
}

TEST(a_forced_block_is_played_out) {
    CHECK_INT(first_seat_value("0 3 0 3 0"), first_seat_value("0 3 0 3 0 0"));
}

TEST(the_centre_is_worth_more_than_the_edge_on_either_side) {
    CHECK(first_seat_value("3") > first_seat_value("1"));
    CHECK(first_seat_value("1") > first_seat_value("0"));
    CHECK_INT(first_seat_value("0 1 1 2 2 4"), first_seat_value("6 5 5 4 4 2"));
}
