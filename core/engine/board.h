/* What the library keeps of a board beyond its public tables. */
#ifndef SPAR_CORE_BOARD_H
#define SPAR_CORE_BOARD_H

#include "spar/hex.h"

typedef struct spar_placed_tile {
    spar_hex hex;
    int tile;
} spar_placed_tile;

typedef struct spar_whole_board {
    spar_board board;
    /* The neighbours, with the tile itself for one that is missing. A search has already seen that
     * tile, so its inner loop needs no test for edges. */
    int16_t (*links)[SPAR_HEX_SIDES];
    uint8_t *unit_costs;
    spar_placed_tile *by_hex; /* Sorted, or NULL without hexes. */
} spar_whole_board;

static inline const spar_whole_board *spar_board_whole(const spar_board *board) {
    return (const spar_whole_board *)board;
}

#endif
