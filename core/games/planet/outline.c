/* Where the viewer draws each tile. No rule reads any of this. */
#include "rules.h"

enum { RING_INSIDE = 900, RING_OUTSIDE = 1100, UNIT = 10000 };

/* Of `part` / `whole` of a full turn, times UNIT, by Bhaskara's approximation. */
static int sine(int part, int whole) {
    int64_t x = 2 * (part % whole) % whole;
    int64_t arch = x * (whole - x);
    int64_t size = 16 * arch * UNIT / (5 * (int64_t)whole * whole - 4 * arch);
    return (int)(2 * (part % whole) < whole ? size : -size);
}

/* Clockwise from the top, in halves of a tile. */
static spar_point round_ring(const planet_rules *r, int halves, int radius) {
    int whole = 8 * r->tile_count;
    int part = 4 * halves + whole;
    return (spar_point){radius * sine(part, whole) / UNIT,
                        -radius * sine(part + whole / 4, whole) / UNIT};
}

static spar_point between(spar_point a, spar_point b, spar_point c) {
    return (spar_point){(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3};
}

void planet_edge(const planet_rules *r, int tile, int side, spar_point ends[2]) {
    if (!r->is_globe) {
        ends[side] = round_ring(r, 2 * tile + 1 - 2 * side, RING_OUTSIDE);
        ends[!side] = round_ring(r, 2 * tile + 1 - 2 * side, RING_INSIDE);
        return;
    }
    const int16_t *around = r->board->neighbours[tile];
    int sides = planet_sides(r, tile);
    for (int end = 0; end < 2; end++) {
        int other = around[(side + (end ? 1 : sides - 1)) % sides];
        ends[end] = between(r->centres[tile], r->centres[around[side]], r->centres[other]);
    }
}

int planet_corners(const planet_rules *r, int tile, spar_point corners[SPAR_HEX_SIDES]) {
    int count = 0;
    for (int side = 0; side < planet_sides(r, tile); side++) {
        spar_point ends[2];
        planet_edge(r, tile, side, ends);
        corners[count++] = ends[0];
        if (!r->is_globe) {
            corners[count++] = ends[1];
        }
    }
    return count;
}

spar_point planet_place(const planet_rules *r, int tile, int lift) {
    int radius = (RING_INSIDE + RING_OUTSIDE) / 2 + lift;
    return r->is_globe ? r->centres[tile] : round_ring(r, 2 * tile, radius);
}

int planet_mark_size(const planet_rules *r) {
    if (!r->is_globe) {
        return spar_min(5400 / r->tile_count, 120);
    }
    int frequency = 1;
    while (10 * frequency * frequency + 2 < r->tile_count) {
        frequency++;
    }
    return 560 / frequency;
}
