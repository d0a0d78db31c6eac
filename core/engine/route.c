/* Distance fields by Dijkstra's algorithm from many sources, and routes by A*. Both take the
 * open tile with the least total:
 *
 *     Dijkstra   total = cost so far
 *     A*         total = cost so far + steps to the goal
 *
 * A step costs at least 1, so that estimate is consistent, and a tile is final once it is taken.
 * It costs at most 255, so the open tiles fit in a circle of buckets, one for each total, and
 * are never sorted (Dial's queue).
 *
 * Dijkstra, "A Note on Two Problems in Connexion with Graphs", 1959. Hart, Nilsson and Raphael,
 * "A Formal Basis for the Heuristic Determination of Minimum Cost Paths", 1968. Dial, "Algorithm
 * 360: Shortest-Path Forest with Topological Ordering", 1969. */
#include <assert.h>
#include <string.h>

#include "core/engine/board.h"
#include "spar/bits.h"
#include "spar/integers.h"

/* In A* a tile's estimate may exceed the last one taken by 256. It is opened at most three times,
 * because the estimates of its neighbours differ by at most 2. Entries count from 1. */
enum { BUCKETS = 512, ENTRIES = 3 * SPAR_MAX_TILES + 1 };

typedef struct open_tiles {
    uint16_t heads[BUCKETS];
    uint16_t next[ENTRIES];
    int16_t tiles[ENTRIES];
} open_tiles;

/* Kept apart from the arrays, so that the compiler can hold it in registers. */
typedef struct cursor {
    unsigned total;
    unsigned added;
    unsigned taken;
} cursor;

static inline void add(open_tiles *open, cursor *at, int tile, unsigned total) {
    unsigned entry = ++at->added;
    open->tiles[entry] = (int16_t)tile;
    open->next[entry] = open->heads[total % BUCKETS];
    open->heads[total % BUCKETS] = (uint16_t)entry;
}

/* The newest of the tiles with the least total, which is left in the cursor. */
static inline int take(open_tiles *open, cursor *at) {
    while (open->heads[at->total % BUCKETS] == 0) {
        at->total++;
    }
    unsigned entry = open->heads[at->total % BUCKETS];
    open->heads[at->total % BUCKETS] = open->next[entry];
    at->taken++;
    return open->tiles[entry];
}

static const uint8_t *costs_or_ones(const spar_board *board, const uint8_t *costs) {
    return costs ? costs : spar_board_whole(board)->unit_costs;
}

static unsigned bounded(int limit) {
    return (unsigned)spar_clamp(limit, 0, SPAR_FAR - 1);
}

static void clear(const spar_board *board, open_tiles *open, uint16_t *field) {
    memset(open->heads, 0, sizeof open->heads);
    memset(field, 0xFF, (size_t)board->tiles * sizeof *field);
}

/* A tile costs the same from every side. So in both fields the first route to reach it is a
 * cheapest one, and no tile is opened twice. */
void spar_field_from(const spar_board *board, const uint8_t *costs, const int16_t *sources,
                     int count, int limit, uint16_t *field) {
    const spar_whole_board *whole = spar_board_whole(board);
    unsigned most = bounded(limit);
    open_tiles open;
    cursor at = {0};
    costs = costs_or_ones(board, costs);
    clear(board, &open, field);
    for (int i = 0; i < count; i++) {
        if (field[sources[i]] == SPAR_FAR) {
            field[sources[i]] = 0;
            add(&open, &at, sources[i], 0);
        }
    }
    while (at.taken < at.added) {
        const int16_t *links = whole->links[take(&open, &at)];
        if (at.total >= most) {
            return;
        }
#pragma GCC unroll 6
        for (int side = 0; side < SPAR_HEX_SIDES; side++) {
            int tile = links[side];
            if (field[tile] == SPAR_FAR && costs[tile] && at.total + costs[tile] <= most) {
                field[tile] = (uint16_t)(at.total + costs[tile]);
                add(&open, &at, tile, field[tile]);
            }
        }
    }
}

/* A tile waits under what its neighbours would pay to go through it. */
static inline void reach_back(open_tiles *open, cursor *at, const uint8_t *costs, int tile,
                              uint16_t *field) {
    if (field[tile] == SPAR_FAR) {
        field[tile] = (uint16_t)at->total;
        if (costs[tile]) {
            add(open, at, tile, at->total + costs[tile]);
        }
    }
}

void spar_field_to(const spar_board *board, const uint8_t *costs, const int16_t *goals, int count,
                   int limit, uint16_t *field) {
    const spar_whole_board *whole = spar_board_whole(board);
    unsigned most = bounded(limit);
    open_tiles open;
    cursor at = {0};
    costs = costs_or_ones(board, costs);
    clear(board, &open, field);
    for (int i = 0; i < count; i++) {
        reach_back(&open, &at, costs, goals[i], field);
    }
    while (at.taken < at.added) {
        const int16_t *links = whole->links[take(&open, &at)];
        if (at.total > most) {
            return;
        }
#pragma GCC unroll 6
        for (int side = 0; side < SPAR_HEX_SIDES; side++) {
            reach_back(&open, &at, costs, links[side], field);
        }
    }
}

int spar_field_next(const spar_board *board, const uint8_t *costs, const uint16_t *field, int tile,
                    int favoured) {
    if (field[tile] == SPAR_FAR) {
        return SPAR_NO_TILE;
    }
    const int16_t *links = spar_board_whole(board)->links[tile];
    int side = (favoured % SPAR_HEX_SIDES + SPAR_HEX_SIDES) % SPAR_HEX_SIDES;
    costs = costs_or_ones(board, costs);
    for (int tried = 0; tried < SPAR_HEX_SIDES; tried++) {
        int next = links[side];
        if (field[next] + costs[next] == field[tile] && costs[next]) {
            return next;
        }
        side = side == SPAR_HEX_SIDES - 1 ? 0 : side + 1;
    }
    return SPAR_NO_TILE;
}

static void trace_back(const int16_t *before, int from, int to, spar_route *route) {
    route->length = 0;
    for (int tile = to; tile != from; tile = before[tile]) {
        route->length++;
    }
    int place = route->length;
    for (int tile = to; tile != from; tile = before[tile]) {
        route->tiles[--place] = (int16_t)tile;
    }
}

/* A bit for each side whose tile is cheaper to reach from here than it has been so far. Branches
 * on these tests would be too hard to predict. */
static inline unsigned cheaper_sides(const int16_t *links, const uint8_t *costs,
                                     const uint16_t *spent, unsigned paid) {
    unsigned sides = 0;
#pragma GCC unroll 6
    for (int side = 0; side < SPAR_HEX_SIDES; side++) {
        unsigned step = costs[links[side]];
        sides |= (unsigned)((paid + step < spent[links[side]]) & (step != SPAR_IMPASSABLE)) << side;
    }
    return sides;
}

bool spar_route_find(const spar_board *board, const uint8_t *costs, int from, int to, int limit,
                     spar_route *route) {
    const spar_whole_board *whole = spar_board_whole(board);
    const uint8_t *left = board->steps + (ptrdiff_t)to * board->tiles;
    unsigned most = bounded(limit);
    uint16_t spent[SPAR_MAX_TILES];
    int16_t before[SPAR_MAX_TILES];
    open_tiles open;
    cursor at = {.total = left[from]};
    costs = costs_or_ones(board, costs);
    route->cost = SPAR_FAR;
    route->length = 0;
    if (from != to && costs[to] == SPAR_IMPASSABLE) {
        return false;
    }
    clear(board, &open, spent);
    spent[from] = 0;
    add(&open, &at, from, at.total);
    while (at.taken < at.added) {
        int here = take(&open, &at);
        unsigned paid = spent[here];
        if (here == to) {
            route->cost = (int)paid;
            trace_back(before, from, to, route);
            return true;
        }
        if (paid + left[here] != at.total) {
            continue; /* It was opened again at a lower cost. */
        }
        const int16_t *links = whole->links[here];
        for (uint32_t sides = cheaper_sides(links, costs, spent, paid); sides;) {
            int tile = links[spar_bits_pop32(&sides)];
            unsigned cost = paid + costs[tile];
            /* On a small board, one neighbour may lie on two sides. */
            if (cost < spent[tile] && cost + left[tile] <= most) {
                assert(at.added + 1 < ENTRIES);
                spent[tile] = (uint16_t)cost;
                before[tile] = (int16_t)here;
                add(&open, &at, tile, cost + left[tile]);
            }
        }
    }
    return false;
}
