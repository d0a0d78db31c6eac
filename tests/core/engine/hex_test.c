#include "spar/hex.h"
#include "tests/support/test.h"

enum { REACH = 5 };

static bool same(spar_hex a, spar_hex b) {
    return a.q == b.q && a.r == b.r;
}

/* Each of the hexes in a rhombus around (0, 0). */
enum { SAMPLES = (2 * REACH + 1) * (2 * REACH + 1) };
static spar_hex sample(int index) {
    return (spar_hex){index % (2 * REACH + 1) - REACH, index / (2 * REACH + 1) - REACH};
}

TEST(directions_run_clockwise_from_the_east) {
    static const int expected[6][2] = {{173, 0},  {87, 150},   {-87, 150},
                                       {-173, 0}, {-87, -150}, {87, -150}};
    spar_hex centre = {0, 0};
    for (int direction = 0; direction < SPAR_HEX_SIDES; direction++) {
        spar_hex next = spar_hex_neighbour(centre, direction);
        int x = 0;
        int y = 0;
        spar_hex_position(next, 100, &x, &y);
        CHECK_INT(x, expected[direction][0]);
        CHECK_INT(y, expected[direction][1]);
        CHECK_INT(spar_hex_distance(centre, next), 1);
        CHECK_INT(spar_hex_bearing(centre, (spar_hex){9 * next.q + 1, 9 * next.r}), direction);
        CHECK(same(spar_hex_rotate(next, 1), spar_hex_neighbour(centre, direction + 1)));
        CHECK(same(next, spar_hex_neighbour(centre, direction - 12)));
    }
    CHECK_INT(spar_hex_bearing(centre, (spar_hex){1, 1}), 0);
}

TEST(turning_and_mirroring_keep_distances) {
    spar_hex other = {2, -7};
    for (int i = 0; i < SAMPLES; i++) {
        spar_hex hex = sample(i);
        int distance = spar_hex_distance(hex, other);
        CHECK_INT(spar_hex_distance(spar_hex_rotate(hex, i), spar_hex_rotate(other, i)), distance);
        CHECK(same(spar_hex_rotate(spar_hex_rotate(hex, i), -i), hex));
        int x[2];
        int y[2];
        spar_hex_position(hex, 37, &x[0], &y[0]);
        spar_hex_position(spar_hex_mirror(hex), 37, &x[1], &y[1]);
        CHECK(x[0] == -x[1] && y[0] == y[1]);
    }
}

TEST(a_line_takes_single_steps_and_is_the_same_both_ways) {
    spar_hex from = {-1, 2};
    for (int i = 0; i < SAMPLES; i++) {
        spar_hex to = sample(i);
        int length = spar_hex_distance(from, to);
        for (int step = 0; step <= length; step++) {
            spar_hex hex = spar_hex_line(from, to, step);
            CHECK_INT(spar_hex_distance(from, hex), step);
            CHECK_INT(spar_hex_distance(hex, to), length - step);
            CHECK(!step || spar_hex_distance(hex, spar_hex_line(from, to, step - 1)) == 1);
            CHECK(same(hex, spar_hex_line(to, from, length - step)));
        }
    }
    CHECK(same(spar_hex_line((spar_hex){0, 0}, (spar_hex){8, -4}, 4), (spar_hex){4, -2}));
}

TEST(a_ring_goes_once_round) {
    spar_hex centre = {3, -1};
    CHECK(same(spar_hex_ring(centre, 0, 4), centre));
    for (int radius = 1; radius <= REACH; radius++) {
        CHECK(same(spar_hex_ring(centre, radius, 0), (spar_hex){3 + radius, -1}));
        for (int i = 0; i < 6 * radius; i++) {
            spar_hex hex = spar_hex_ring(centre, radius, i);
            CHECK_INT(spar_hex_distance(centre, hex), radius);
            CHECK_INT(spar_hex_distance(hex, spar_hex_ring(centre, radius, i + 1)), 1);
            for (int earlier = 0; earlier < i; earlier++) {
                CHECK(!same(hex, spar_hex_ring(centre, radius, earlier)));
            }
        }
    }
}
