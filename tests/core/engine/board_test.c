/* Boards, and routes compared with a search too simple to be wrong. */
#include "core/engine/setup.h"
#include "spar/hex.h"
#include "tests/support/test.h"

enum { MOST_TILES = 128, NO_ROUTE = 1 << 28 };

static spar_error error;

/* Its boards are freed with the rules, when the test ends. */
static spar_setup new_setup(void) {
    spar_compiled *owner = (spar_compiled *)test_rules("pig", NULL);
    spar_arena_protect(&owner->arena, false);
    return (spar_setup){.arena = &owner->arena, .error = &error};
}

static const spar_board *hexagon(int radius) {
    spar_setup setup = new_setup();
    const spar_board *board = spar_setup_hexagon(&setup, radius);
    REQUIRE(board);
    return board;
}

static int16_t *unjoined(int tiles) {
    size_t size = (size_t)tiles * SPAR_HEX_SIDES * sizeof(int16_t);
    return memset(test_alloc(size), 0xFF, size);
}

static const spar_board *board_of(const int16_t *neighbours, int tiles) {
    spar_setup setup = new_setup();
    const spar_board *board = spar_setup_board(&setup, neighbours, tiles);
    REQUIRE(board);
    return board;
}

static const spar_board *loop(int tiles) {
    int16_t *neighbours = unjoined(tiles);
    for (int tile = 0; tile < tiles; tile++) {
        neighbours[tile * SPAR_HEX_SIDES + 1] = (int16_t)((tile + 1) % tiles);
        neighbours[tile * SPAR_HEX_SIDES + 4] = (int16_t)((tile + tiles - 1) % tiles);
    }
    return board_of(neighbours, tiles);
}

/* Tiles with any number of neighbours, in one piece or several. */
static const spar_board *tangle(spar_rng *rng, int tiles) {
    int16_t *neighbours = unjoined(tiles);
    for (int tries = 4 * tiles; tries > 0; tries--) {
        int a = spar_rng_below(rng, tiles * SPAR_HEX_SIDES);
        int b = spar_rng_below(rng, tiles * SPAR_HEX_SIDES);
        if (a / SPAR_HEX_SIDES != b / SPAR_HEX_SIDES && neighbours[a] < 0 && neighbours[b] < 0) {
            neighbours[a] = (int16_t)(b / SPAR_HEX_SIDES);
            neighbours[b] = (int16_t)(a / SPAR_HEX_SIDES);
        }
    }
    return board_of(neighbours, tiles);
}

TEST(a_hexagon_agrees_with_the_geometry) {
    const spar_board *board = hexagon(4);
    CHECK_INT(board->tiles, 61);
    CHECK_INT(spar_board_tile(board, (spar_hex){4, 1}), SPAR_NO_TILE);
    for (int tile = 0; tile < board->tiles; tile++) {
        spar_hex hex = board->hexes[tile];
        CHECK_INT(spar_board_tile(board, spar_hex_rotate(hex, 3)), board->tiles - 1 - tile);
        for (int side = 0; side < SPAR_HEX_SIDES; side++) {
            CHECK_INT(board->neighbours[tile][side],
                      spar_board_tile(board, spar_hex_neighbour(hex, side)));
        }
        int within = spar_board_within(board, tile, 2);
        for (int i = 0; i < board->tiles; i++) {
            int other = spar_board_nearest(board, tile)[i];
            int distance = spar_hex_distance(hex, board->hexes[other]);
            CHECK_INT(spar_board_steps(board, tile, other), distance);
            CHECK_INT(i < within, distance <= 2);
        }
    }
    CHECK_INT(spar_board_within(board, 30, 2), 19);
}

TEST(a_faulty_board_is_refused) {
    int16_t *neighbours = unjoined(3);
    static const struct {
        int16_t neighbour;
        const char *why;
    } cases[] = {{1, "not the other way round"}, {0, "not another tile"}, {3, "not another tile"}};
    for (int i = 0; i < SPAR_COUNT(cases); i++) {
        spar_setup setup = new_setup();
        neighbours[0] = cases[i].neighbour;
        CHECK(!spar_setup_board(&setup, neighbours, 3));
        CHECK_HAS(error.message, cases[i].why);
    }
    spar_setup setup = new_setup();
    CHECK(!spar_setup_hex_board(&setup, (spar_hex[]){{1, 2}, {0, 0}, {1, 2}}, 3));
    CHECK_HAS(error.message, "(1, 2) is on the board twice");
    setup = new_setup();
    CHECK(!spar_setup_hexagon(&setup, 26));
    CHECK_HAS(error.message, "from 0 to 25");
    setup = new_setup();
    CHECK(!spar_setup_board(&setup, neighbours, 0));
    CHECK_HAS(error.message, "1 to 2048 tiles");
}

typedef struct map {
    const spar_board *board;
    uint8_t costs[MOST_TILES];
    int16_t ends[3];
    int end_count;
    int limit;
} map;

/* Tries every step again and again, until none makes a route cheaper. */
static void brute_force(const map *m, int end_count, bool towards, int *best) {
    for (int tile = 0; tile < m->board->tiles; tile++) {
        best[tile] = NO_ROUTE;
    }
    for (int i = 0; i < end_count; i++) {
        best[m->ends[i]] = 0;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < m->board->tiles * SPAR_HEX_SIDES; i++) {
            int from = i / SPAR_HEX_SIDES;
            int to = m->board->neighbours[from][i % SPAR_HEX_SIDES];
            if (to == SPAR_NO_TILE || m->costs[to] == SPAR_IMPASSABLE) {
                continue;
            }
            int cost = best[towards ? to : from] + m->costs[to];
            if (cost < best[towards ? from : to] && cost <= m->limit) {
                best[towards ? from : to] = cost;
                changed = true;
            }
        }
    }
}

static bool field_is(const map *m, const uint16_t *field, const int *best) {
    bool same = true;
    for (int tile = 0; tile < m->board->tiles; tile++) {
        same &= field[tile] == (best[tile] == NO_ROUTE ? SPAR_FAR : best[tile]);
    }
    return same;
}

/* What the step costs, or NO_ROUTE if nobody can take it. */
static int step_cost(const map *m, int from, int to) {
    return spar_board_steps(m->board, from, to) == 1 && m->costs[to] ? m->costs[to] : NO_ROUTE;
}

/* Returns how many of the routes exist. */
static int check_routes(const map *m) {
    int best[MOST_TILES] = {0};
    spar_route route;
    int found = 0;
    brute_force(m, 1, false, best);
    for (int to = 0; to < m->board->tiles; to++) {
        bool exists = spar_route_find(m->board, m->costs, m->ends[0], to, m->limit, &route);
        int at = m->ends[0];
        int64_t paid = 0;
        for (int i = 0; i < route.length; at = route.tiles[i++]) {
            paid += step_cost(m, at, route.tiles[i]);
        }
        CHECK(exists ? route.cost == best[to] && paid == best[to] && at == to
                     : best[to] == NO_ROUTE);
        found += exists;
    }
    return found;
}

static void check_fields(const map *m) {
    int best[MOST_TILES] = {0};
    uint16_t field[MOST_TILES];
    brute_force(m, m->end_count, false, best);
    spar_field_from(m->board, m->costs, m->ends, m->end_count, m->limit, field);
    CHECK(field_is(m, field, best));
    brute_force(m, m->end_count, true, best);
    spar_field_to(m->board, m->costs, m->ends, m->end_count, m->limit, field);
    CHECK(field_is(m, field, best));
    for (int tile = 0; tile < m->board->tiles; tile++) {
        int next = spar_field_next(m->board, m->costs, field, tile, tile);
        CHECK(next == SPAR_NO_TILE ? best[tile] == 0 || best[tile] == NO_ROUTE
                                   : best[next] + step_cost(m, tile, next) == best[tile]);
    }
}

static map random_map(spar_rng *rng, const spar_board *board) {
    static const int dearest[] = {1, 2, 4, 9, 255};
    int most = dearest[spar_rng_below(rng, SPAR_COUNT(dearest))];
    int blocked_percent = spar_rng_below(rng, 50);
    map m = {board, .end_count = 1 + spar_rng_below(rng, 3)};
    m.limit = spar_rng_below(rng, 2) ? SPAR_FAR : spar_rng_below(rng, 6 * most);
    for (int tile = 0; tile < board->tiles; tile++) {
        int cost = spar_rng_below(rng, 4) ? 1 + spar_rng_below(rng, most) : most;
        m.costs[tile] = (uint8_t)(spar_rng_below(rng, 100) < blocked_percent ? 0 : cost);
    }
    for (int i = 0; i < m.end_count; i++) {
        m.ends[i] = (int16_t)spar_rng_below(rng, board->tiles);
    }
    return m;
}

TEST(a_star_and_the_fields_agree_with_brute_force_on_random_maps) {
    enum { MAPS = 2000 };
    spar_rng rng = spar_rng_derive(1, "maps");
    const spar_board *boards[] = {hexagon(6),        hexagon(6),       hexagon(2), hexagon(0),
                                  tangle(&rng, 100), tangle(&rng, 30), loop(40)};
    int found = 0;
    int asked = 0;
    for (int i = 0; i < MAPS; i++) {
        map m = random_map(&rng, boards[i % SPAR_COUNT(boards)]);
        check_fields(&m);
        found += check_routes(&m);
        asked += m.board->tiles;
    }
    CHECK(found > asked / 4 && found < asked * 3 / 4);
}

TEST(routes_are_right_past_the_table_of_steps_and_end_at_the_largest_cost) {
    enum { TILES = 700 };
    const spar_board *board = loop(TILES);
    uint16_t field[TILES];
    uint8_t costs[TILES];
    spar_route route;
    CHECK_INT(spar_board_steps(board, 0, 340), 255);
    CHECK(spar_route_find(board, NULL, 0, 360, SPAR_FAR, &route));
    CHECK_INT(route.length, 340);
    memset(costs, 255, sizeof costs);
    spar_field_from(board, costs, (int16_t[]){0}, 1, SPAR_FAR, field);
    CHECK_INT(field[256], 256 * 255);
    CHECK_INT(field[258], SPAR_FAR);
    CHECK(!spar_route_find(board, costs, 0, 258, SPAR_FAR, &route));
}

TEST(a_favoured_direction_turns_with_the_map) {
    const spar_board *board = hexagon(3);
    uint16_t field[MOST_TILES];
    int last = board->tiles - 1;
    spar_field_to(board, NULL, (int16_t[]){(int16_t)(last / 2)}, 1, SPAR_FAR, field);
    for (int tile = 0; tile < last / 2; tile++) {
        CHECK_INT(spar_field_next(board, NULL, field, last - tile, 4),
                  last - spar_field_next(board, NULL, field, tile, 1));
    }
}
