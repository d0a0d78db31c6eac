/* Builds the tables of a board. */
#include "core/engine/board.h"

#include <stdlib.h>
#include <string.h>

#include "spar/integers.h"

enum { MOST_STEPS = UINT8_MAX, MAX_RADIUS = 25, MAX_COORDINATE = 1000000 };

static bool size_is_fine(spar_setup *setup, int tiles) {
    if (tiles < 1 || tiles > SPAR_MAX_TILES) {
        spar_setup_fail(setup, "a board has 1 to %d tiles, not %d", SPAR_MAX_TILES, tiles);
    }
    return !spar_setup_failed(setup);
}

static bool is_joined(const int16_t *neighbours, int tile, int other) {
    for (int side = 0; side < SPAR_HEX_SIDES; side++) {
        if (neighbours[tile * SPAR_HEX_SIDES + side] == other) {
            return true;
        }
    }
    return false;
}

static bool neighbours_are_fine(spar_setup *setup, const int16_t *neighbours, int tiles) {
    for (int i = 0; i < tiles * SPAR_HEX_SIDES; i++) {
        int tile = i / SPAR_HEX_SIDES;
        int other = neighbours[i];
        if (other == SPAR_NO_TILE) {
            continue;
        }
        if (other < 0 || other >= tiles || other == tile) {
            spar_setup_fail(setup, "tile %d has the neighbour %d, which is not another tile", tile,
                            other);
            return false;
        }
        if (!is_joined(neighbours, other, tile)) {
            spar_setup_fail(setup, "tile %d has the neighbour %d, but not the other way round",
                            tile, other);
            return false;
        }
    }
    return true;
}

/* A breadth-first search, whose queue is the list of nearest tiles. */
static void measure_from(const spar_whole_board *whole, int start, uint8_t *steps,
                         int16_t *nearest) {
    int tiles = whole->board.tiles;
    bool seen[SPAR_MAX_TILES] = {false};
    int count = 0;
    memset(steps, MOST_STEPS, (size_t)tiles);
    steps[start] = 0;
    seen[start] = true;
    nearest[count++] = (int16_t)start;
    for (int i = 0; i < count; i++) {
        int tile = nearest[i];
        for (int side = 0; side < SPAR_HEX_SIDES; side++) {
            int16_t next = whole->links[tile][side];
            if (!seen[next]) {
                seen[next] = true;
                steps[next] = (uint8_t)(steps[tile] + (steps[tile] < MOST_STEPS));
                nearest[count++] = next;
            }
        }
    }
    for (int tile = 0; count < tiles; tile++) {
        if (!seen[tile]) {
            nearest[count++] = (int16_t)tile;
        }
    }
}

/* Fills in all but the hexes. */
static bool join(spar_setup *setup, spar_whole_board *whole, const int16_t *neighbours) {
    size_t tiles = (size_t)whole->board.tiles;
    uint8_t *steps = spar_setup_alloc(setup, tiles * tiles, sizeof *steps);
    int16_t *nearest = spar_setup_alloc(setup, tiles * tiles, sizeof *nearest);
    whole->links = spar_setup_alloc(setup, tiles, sizeof *whole->links);
    whole->unit_costs = spar_setup_alloc(setup, tiles, 1);
    if (spar_setup_failed(setup)) {
        return false;
    }
    memset(whole->unit_costs, 1, tiles);
    for (size_t i = 0; i < tiles * SPAR_HEX_SIDES; i++) {
        int16_t tile = (int16_t)(i / SPAR_HEX_SIDES);
        whole->links[tile][i % SPAR_HEX_SIDES] =
            (int16_t)(neighbours[i] == SPAR_NO_TILE ? tile : neighbours[i]);
    }
    for (size_t tile = 0; tile < tiles; tile++) {
        measure_from(whole, (int)tile, steps + tile * tiles, nearest + tile * tiles);
    }
    whole->board.neighbours = (const int16_t(*)[SPAR_HEX_SIDES])neighbours;
    whole->board.steps = steps;
    whole->board.nearest = nearest;
    return true;
}

const spar_board *spar_setup_board(spar_setup *setup, const int16_t *neighbours, int tiles) {
    if (!size_is_fine(setup, tiles) || !neighbours_are_fine(setup, neighbours, tiles)) {
        return NULL;
    }
    size_t count = (size_t)tiles * SPAR_HEX_SIDES;
    spar_whole_board *whole = spar_setup_alloc(setup, 1, sizeof *whole);
    int16_t *copy = spar_setup_alloc(setup, count, sizeof *copy);
    if (spar_setup_failed(setup)) {
        return NULL;
    }
    memcpy(copy, neighbours, count * sizeof *copy);
    whole->board.tiles = tiles;
    return join(setup, whole, copy) ? &whole->board : NULL;
}

static int compare_places(const void *first, const void *second) {
    spar_hex a = ((const spar_placed_tile *)first)->hex;
    spar_hex b = ((const spar_placed_tile *)second)->hex;
    return spar_sign(a.r != b.r ? (int64_t)a.r - b.r : (int64_t)a.q - b.q);
}

int spar_board_tile(const spar_board *board, spar_hex hex) {
    const spar_placed_tile *by_hex = spar_board_whole(board)->by_hex;
    spar_placed_tile key = {.hex = hex};
    const spar_placed_tile *found =
        by_hex ? bsearch(&key, by_hex, (size_t)board->tiles, sizeof key, compare_places) : NULL;
    return found ? found->tile : SPAR_NO_TILE;
}

static bool is_in_range(int32_t coordinate) {
    return coordinate >= -MAX_COORDINATE && coordinate <= MAX_COORDINATE;
}

static bool sort_hexes(spar_setup *setup, spar_whole_board *whole) {
    int tiles = whole->board.tiles;
    for (int tile = 0; tile < tiles; tile++) {
        whole->by_hex[tile] = (spar_placed_tile){whole->board.hexes[tile], tile};
    }
    qsort(whole->by_hex, (size_t)tiles, sizeof *whole->by_hex, compare_places);
    for (int i = 0; i < tiles; i++) {
        spar_hex hex = whole->by_hex[i].hex;
        if (!is_in_range(hex.q) || !is_in_range(hex.r)) {
            spar_setup_fail(setup, "the hex (%d, %d) is too far from (0, 0)", hex.q, hex.r);
        } else if (i > 0 && compare_places(&whole->by_hex[i - 1], &whole->by_hex[i]) == 0) {
            spar_setup_fail(setup, "the hex (%d, %d) is on the board twice", hex.q, hex.r);
        }
    }
    return !spar_setup_failed(setup);
}

const spar_board *spar_setup_hex_board(spar_setup *setup, const spar_hex *hexes, int tiles) {
    if (!size_is_fine(setup, tiles)) {
        return NULL;
    }
    spar_whole_board *whole = spar_setup_alloc(setup, 1, sizeof *whole);
    spar_hex *copy = spar_setup_alloc(setup, (size_t)tiles, sizeof *copy);
    spar_placed_tile *by_hex = spar_setup_alloc(setup, (size_t)tiles, sizeof *by_hex);
    int16_t *neighbours = spar_setup_alloc(setup, (size_t)tiles * SPAR_HEX_SIDES, sizeof(int16_t));
    if (spar_setup_failed(setup)) {
        return NULL;
    }
    memcpy(copy, hexes, (size_t)tiles * sizeof *copy);
    *whole = (spar_whole_board){.board = {.tiles = tiles, .hexes = copy}, .by_hex = by_hex};
    if (!sort_hexes(setup, whole)) {
        return NULL;
    }
    for (int i = 0; i < tiles * SPAR_HEX_SIDES; i++) {
        spar_hex next = spar_hex_neighbour(hexes[i / SPAR_HEX_SIDES], i % SPAR_HEX_SIDES);
        neighbours[i] = (int16_t)spar_board_tile(&whole->board, next);
    }
    return join(setup, whole, neighbours) ? &whole->board : NULL;
}

const spar_board *spar_setup_hexagon(spar_setup *setup, int radius) {
    if (radius < 0 || radius > MAX_RADIUS) {
        spar_setup_fail(setup, "a hexagon's radius is from 0 to %d, not %d", MAX_RADIUS, radius);
        return NULL;
    }
    spar_hex hexes[SPAR_MAX_TILES];
    int tiles = 0;
    for (int r = -radius; r <= radius; r++) {
        for (int q = -radius; q <= radius; q++) {
            if (abs(q + r) <= radius) {
                hexes[tiles++] = (spar_hex){q, r};
            }
        }
    }
    return spar_setup_hex_board(setup, hexes, tiles);
}

int spar_board_within(const spar_board *board, int tile, int radius) {
    const int16_t *nearest = spar_board_nearest(board, tile);
    int low = 0;
    int high = board->tiles;
    while (low < high) {
        int middle = (low + high) / 2;
        if (spar_board_steps(board, tile, nearest[middle]) <= radius) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
