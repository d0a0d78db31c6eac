/* Hex geometry, boards of tiles, and routes across them. All of it is in integers, and nothing
 * allocates once a board is built, so a game may call it at any time. */
#ifndef SPAR_HEX_H
#define SPAR_HEX_H

#include "spar/setup.h"

SPAR_BEGIN_API

/* Axial coordinates, each within a million of 0. Drawn with a corner at the top, `q` grows to the
 * east and `r` to the south-east. */
typedef struct spar_hex {
    int32_t q;
    int32_t r;
} spar_hex;

/* Directions run clockwise: 0 east, 1 south-east, 2 south-west, 3 west, 4 north-west, 5 north-east.
 * A direction or a number of turns may be any integer, and counts modulo 6. */
#define SPAR_HEX_SIDES 6

static inline int spar_hex_distance(spar_hex a, spar_hex b) {
    int q = a.q - b.q;
    int r = a.r - b.r;
    int s = q + r;
    return ((q < 0 ? -q : q) + (r < 0 ? -r : r) + (s < 0 ? -s : s)) / 2;
}

spar_hex spar_hex_neighbour(spar_hex hex, int direction);
/* The direction that points most nearly at `to`: the lower of two that tie, and 0 for `from`. */
int spar_hex_bearing(spar_hex from, spar_hex to);
/* Turns clockwise about (0, 0), by sixths of a circle. */
spar_hex spar_hex_rotate(spar_hex hex, int turns);
/* Swaps east and west about (0, 0). */
spar_hex spar_hex_mirror(spar_hex hex);
/* The hex `step` steps along a straight line: `from` at 0, and `to` at their distance. The line
 * back passes through the same hexes. */
spar_hex spar_hex_line(spar_hex from, spar_hex to, int step);
/* One of the 6 * `radius` hexes at that distance from `centre`, clockwise from the east. */
spar_hex spar_hex_ring(spar_hex centre, int radius, int index);
/* Where to draw the centre, with y growing downward. `size` is from a centre to a corner. */
void spar_hex_position(spar_hex hex, int size, int *x, int *y);

#define SPAR_MAX_TILES 2048
#define SPAR_NO_TILE (-1)

/* Tiles numbered from 0, and how they join. It is made in compile and lives as long as the rules.
 * Only the library makes one, and it grows at its end. Its tables take 3 bytes a pair of tiles. */
typedef struct spar_board {
    int tiles;
    /* By tile and direction. SPAR_NO_TILE at an edge, or for the side that a pentagon lacks. */
    const int16_t (*neighbours)[SPAR_HEX_SIDES];
    /* Each tile's hex, or NULL for a board made from a table of neighbours. */
    const spar_hex *hexes;
    /* Read these two with spar_board_steps and spar_board_nearest. */
    const uint8_t *steps;
    const int16_t *nearest;
} spar_board;

/* Each of these three returns NULL if the setup has failed or fails now. */

/* The 3 * radius * (radius + 1) + 1 hexes around (0, 0), row by row from the north-west. So half a
 * turn takes tile `t` to `tiles - 1 - t`. */
const spar_board *spar_setup_hexagon(spar_setup *setup, int radius);
/* Any different hexes, numbered in the order given. */
const spar_board *spar_setup_hex_board(spar_setup *setup, const spar_hex *hexes, int tiles);
/* Any shape, such as a globe or a ring, from SPAR_HEX_SIDES neighbours for each tile in turn. A
 * tile must be a neighbour of each of its neighbours. */
const spar_board *spar_setup_board(spar_setup *setup, const int16_t *neighbours, int tiles);

/* The tile at a hex, or SPAR_NO_TILE. */
int spar_board_tile(const spar_board *board, spar_hex hex);

/* The fewest steps between two tiles, whatever the terrain. 255 stands for more, or no way. */
static inline int spar_board_steps(const spar_board *board, int from, int to) {
    return board->steps[from * board->tiles + to];
}

/* Every tile, nearest first, beginning with `tile` itself. */
static inline const int16_t *spar_board_nearest(const spar_board *board, int tile) {
    return board->nearest + (ptrdiff_t)tile * board->tiles;
}

/* How many tiles at the front of that list are at most `radius` steps away. */
int spar_board_within(const spar_board *board, int tile, int radius);

/* Routes. `costs` has a byte for each tile: the price of entering it, or SPAR_IMPASSABLE. With NULL
 * every tile costs 1. The tile that a route starts on is not paid for, and may be impassable.
 * Routes dearer than `limit` are not followed, which saves time. SPAR_FAR sets no limit. */
#define SPAR_IMPASSABLE 0
/* In a field: there is no route within the limit, or none cheaper than this. */
#define SPAR_FAR 0xFFFF

/* Fills `field` with the least cost from any of the sources to each tile: where a unit can go. */
void spar_field_from(const spar_board *board, const uint8_t *costs, const int16_t *sources,
                     int count, int limit, uint16_t *field);

/* Fills `field` with the least cost from each tile to any of the goals. One such field guides any
 * number of units, for as long as the costs stay the same. */
void spar_field_to(const spar_board *board, const uint8_t *costs, const int16_t *goals, int count,
                   int limit, uint16_t *field);

/* The next tile of a cheapest route in a field from spar_field_to, or SPAR_NO_TILE on a goal or
 * with no route. Ties go to the first direction clockwise from `favoured`. On a map that is fair by
 * rotation, turn `favoured` with the seat, and the routes are fair too. */
int spar_field_next(const spar_board *board, const uint8_t *costs, const uint16_t *field, int tile,
                    int favoured);

/* A route, without the tile that it starts on. */
typedef struct spar_route {
    int cost;
    int length;
    int16_t tiles[SPAR_MAX_TILES];
} spar_route;

/* Finds a cheapest route by A*, always the same one. False if there is none within the limit. */
bool spar_route_find(const spar_board *board, const uint8_t *costs, int from, int to, int limit,
                     spar_route *route);

SPAR_END_API

#endif
