/* The map's shape: where the homes lie, each seat's frame, and the plots round a home. */
#include "rules.h"

/* What takes seat 0's part of the map to another seat's. Two and three seats are turns of each
 * other. A hexagon has no quarter turn, so four are mirror images. */
static spar_hex image(const territory_rules *r, int seat, spar_hex hex) {
    if (r->seats < 4) {
        return spar_hex_rotate(hex, seat * 6 / r->seats);
    }
    return spar_hex_rotate(seat % 2 ? spar_hex_mirror(hex) : hex, seat / 2 * 3);
}

/* One ring in from the edge, and as far from the other homes as can be. */
static spar_hex place_home(const territory_rules *r) {
    spar_hex best = {0};
    int widest = -1;
    int ring = r->radius - 1;
    for (int i = 0; i < 6 * ring; i++) {
        spar_hex hex = spar_hex_ring((spar_hex){0}, ring, (i + 3 * ring) % (6 * ring));
        int gap = MAX_TILES;
        for (int seat = 1; seat < r->seats; seat++) {
            gap = spar_min(gap, spar_hex_distance(hex, image(r, seat, hex)));
        }
        if (gap > widest) {
            best = hex;
            widest = gap;
        }
    }
    return best;
}

/* Nearest the home first, and then the most sheltered. */
static int remoteness(const territory_rules *r, int home, int tile) {
    return territory_distance(r, home, tile) * MAX_TILES -
           territory_distance(r, r->tiles / 2, tile);
}

static void order_tiles(territory_rules *r, int home) {
    int16_t *order = r->frames[0].order;
    for (int i = 0; i < r->tiles; i++) {
        int tile = spar_board_nearest(r->board, home)[i];
        int at = i;
        for (; at > 0 && remoteness(r, home, order[at - 1]) > remoteness(r, home, tile); at--) {
            order[at] = order[at - 1];
        }
        order[at] = (int16_t)tile;
    }
}

static void make_frame(territory_rules *r, int seat) {
    territory_frame *frame = &r->frames[seat];
    for (int rank = 0; rank < r->tiles; rank++) {
        spar_hex hex = image(r, seat, r->board->hexes[r->frames[0].order[rank]]);
        frame->order[rank] = (int16_t)spar_board_tile(r->board, hex);
        frame->rank[frame->order[rank]] = (int16_t)rank;
    }
    for (int way = 0; way < SPAR_HEX_SIDES; way++) {
        spar_hex step = image(r, seat, spar_hex_neighbour((spar_hex){0}, way));
        frame->ways[way] = (uint8_t)spar_hex_bearing((spar_hex){0}, step);
    }
    frame->home = frame->order[0];
}

static bool is_free_plot(const territory_rules *r, int rank) {
    int tile = r->frames[0].order[rank];
    int distance = territory_distance(r, r->frames[0].home, tile);
    bool is_free = distance <= 2 && tile != r->tiles / 2;
    for (int seat = 1; seat < r->seats; seat++) {
        is_free &= distance < territory_distance(r, r->frames[seat].home, tile);
    }
    for (int plot = 0; plot < r->plot_count; plot++) {
        is_free &= territory_plot(r, 0, plot) != tile;
    }
    return is_free;
}

static void add_plot(territory_rules *r, int rank) {
    for (int seat = 0; seat < r->seats; seat++) {
        r->frames[seat].plots[r->plot_count] = r->frames[seat].order[rank];
    }
    if (rank <= SPAR_HEX_SIDES && rank > r->frames[0].rank[territory_plot(r, 0, r->gate)]) {
        r->gate = r->plot_count;
    }
    r->plot_count++;
}

/* In a circuit of the first n plots, plot i leads to plot [n][i]. */
typedef uint8_t circuits[MAX_PLOTS + 1][MAX_PLOTS];

/* A tile joins the circuit between two plots that follow each other, if it touches both. */
static bool join_circuit(territory_rules *r, circuits onward, int rank) {
    int count = r->plot_count;
    int tile = r->frames[0].order[rank];
    for (int plot = count - 1; plot >= 0; plot--) {
        int next = onward[count][plot];
        if (territory_distance(r, tile, territory_plot(r, 0, plot)) == 1 &&
            territory_distance(r, tile, territory_plot(r, 0, next)) == 1) {
            memcpy(onward[count + 1], onward[count], sizeof onward[0]);
            onward[count + 1][plot] = (uint8_t)count;
            onward[count + 1][count] = (uint8_t)next;
            add_plot(r, rank);
            return true;
        }
    }
    return false;
}

static void point_circuits(const territory_rules *r, circuits onward, territory_frame *frame) {
    const spar_hex *hexes = r->board->hexes;
    for (int size = 2; size <= r->plot_count; size++) {
        for (int plot = 0; plot < size; plot++) {
            frame->circuit[size][plot] = (uint8_t)spar_hex_bearing(
                hexes[frame->plots[plot]], hexes[frame->plots[onward[size][plot]]]);
        }
    }
}

static void choose_plots(territory_rules *r) {
    circuits onward = {0};
    int near = territory_within(r, r->frames[0].home, 2);
    add_plot(r, 0);
    for (int rank = 1; rank < near; rank++) {
        if (is_free_plot(r, rank) && join_circuit(r, onward, rank)) {
            rank = 0;
        }
    }
    for (int seat = 0; seat < r->seats; seat++) {
        point_circuits(r, onward, &r->frames[seat]);
    }
}

void territory_lay_out_board(territory_rules *r, spar_setup *setup) {
    r->board = spar_setup_hexagon(setup, r->radius);
    if (!r->board) {
        return;
    }
    r->tiles = r->board->tiles;
    for (int tile = 0; tile < r->tiles; tile++) {
        spar_hex hex = r->board->hexes[tile];
        r->tile_names[tile] =
            spar_setup_format(setup, "%c%d", 'a' + hex.r + r->radius, hex.q + r->radius + 1);
        for (int radius = 0; radius <= 2 * r->radius; radius++) {
            r->within[tile][radius] = (int16_t)spar_board_within(r->board, tile, radius);
        }
    }
    order_tiles(r, spar_board_tile(r->board, place_home(r)));
    for (int seat = 0; seat < r->seats; seat++) {
        make_frame(r, seat);
    }
    choose_plots(r);
}
