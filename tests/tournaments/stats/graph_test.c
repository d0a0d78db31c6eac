#include "tournaments/stats/graph.h"

#include "tests/support/test.h"

TEST(a_cycle_of_four_is_found_where_there_is_none_of_three) {
    enum { COUNT = 5 };
    bool edges[COUNT * COUNT] = {0};
    static const int wins[][2] = {{0, 1}, {1, 3}, {3, 2}, {2, 4}};
    for (int i = 0; i < SPAR_COUNT(wins); i++) {
        edges[wins[i][0] * COUNT + wins[i][1]] = true;
    }
    spar_arena arena = {0};
    CHECK_INT(spar_graph_cycles(edges, COUNT, &arena).count, 0);
    edges[4 * COUNT + 1] = true;
    spar_cycles cycles = spar_graph_cycles(edges, COUNT, &arena);
    REQUIRE(cycles.count == 1 && cycles.items[0].length == 4);
    CHECK(memcmp(cycles.items[0].members, (int[]){1, 3, 2, 4}, 4 * sizeof(int)) == 0);
    spar_arena_free(&arena);
}
