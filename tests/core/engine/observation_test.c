/* The numeric form of a view. */
#include "tests/support/test.h"

enum { LEAD = 1, SPARE = 3 };

static const uint64_t bits = UINT64_C(0xfedcba9876543210);

static void observe_bits(const void *data, const spar_state *view, int seat,
                         spar_observation *out) {
    spar_observation_add(out, 7, 1);
    spar_observation_add_bits(out, bits, *(const int *)data);
}

TEST(bits_come_lowest_first_and_stop_where_the_room_does) {
    const spar_game game = {.observe = observe_bits};
    for (int count = 0; count <= 64; count++) {
        const spar_rules rules = {.game = &game, .data = &count};
        for (int room = 0; room <= LEAD + count + 1; room++) {
            float values[LEAD + 64 + SPARE];
            for (int i = 0; i < SPAR_COUNT(values); i++) {
                values[i] = -1;
            }
            bool is_right = spar_view_observe(&rules, NULL, 0, values, room, NULL) == LEAD + count;
            for (int i = 0; i < count + SPARE; i++) {
                bool is_written = i < count && LEAD + i < room;
                is_right &= values[LEAD + i] == (is_written ? (float)(bits >> i & 1) : -1);
            }
            REQUIRE(is_right);
        }
    }
}
