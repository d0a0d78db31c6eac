#include "tests/support/test.h"
#include "tournaments/schedule/schedule.h"

TEST(a_round_robin_seats_every_group_once_in_every_rotation) {
    enum { AGENTS = 7 };
    static const int groups[] = {0, 7, 21, 35, 35};
    for (int seats = 1; seats <= 4; seats++) {
        spar_arena arena = {0};
        spar_error error;
        spar_schedule schedule = {SPAR_ROUND_ROBIN, AGENTS, .seats = seats};
        REQUIRE(spar_schedule_prepare(&schedule, &arena, &error));
        CHECK_INT(spar_schedule_size(&schedule), groups[seats] * seats);
        int(*sat)[AGENTS][4] = test_alloc(sizeof(int[1 << AGENTS][AGENTS][4]));
        for (int lineup = 0; lineup < spar_schedule_size(&schedule); lineup++) {
            int agents[4];
            spar_schedule_lineup(&schedule, 1, lineup, agents);
            unsigned group = 0;
            for (int seat = 0; seat < seats; seat++) {
                group |= 1U << agents[seat];
            }
            CHECK_INT(__builtin_popcount(group), seats);
            for (int seat = 0; seat < seats; seat++) {
                CHECK_INT(++sat[group][agents[seat]][seat], 1);
            }
        }
        spar_arena_free(&arena);
    }
}

TEST(a_round_robin_too_large_to_play_is_refused) {
    spar_arena arena = {0};
    spar_error error;
    spar_schedule schedule = {SPAR_ROUND_ROBIN, SPAR_MAX_AGENTS, .seats = SPAR_MAX_SEATS};
    CHECK(!spar_schedule_prepare(&schedule, &arena, &error));
    CHECK_HAS(error.message, "sampled");
    spar_arena_free(&arena);
}
