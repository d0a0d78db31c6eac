/* The two topologies. Each gives a table of neighbours, and no rule knows which it was. */
#include "rules.h"

enum { CORNERS = 12, MAX_FREQUENCY = 4 };

/* An icosahedron's corners are the cyclic shifts of (0, +-1, +-golden ratio). */
enum { SHORT = 610, LONG = 987 };

typedef struct mesh {
    int count;
    spar_point points[MAX_TILES];
    /* Round each tile, which neighbour follows which. */
    int16_t turns[MAX_TILES][SPAR_HEX_SIDES][2];
    int sides[MAX_TILES];
} mesh;

static spar_point corner(int index) {
    int32_t axes[3] = {0};
    axes[(index / 4 + 1) % 3] = index & 1 ? -SHORT : SHORT;
    axes[(index / 4 + 2) % 3] = index & 2 ? -LONG : LONG;
    return (spar_point){axes[0], axes[1], axes[2]};
}

static int64_t dot(spar_point a, spar_point b) {
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y + (int64_t)a.z * b.z;
}

/* Whether three corners are a face, taken the right way round. */
static bool is_face(spar_point a, spar_point b, spar_point c) {
    spar_point normal = {b.y * c.z - b.z * c.y, b.z * c.x - b.x * c.z, b.x * c.y - b.y * c.x};
    return dot(a, b) > 0 && dot(b, c) > 0 && dot(c, a) > 0 && dot(a, normal) > 0;
}

/* Faces that share an edge give its points exactly the same coordinates. */
static int find_or_add(mesh *m, spar_point point) {
    int tile = 0;
    while (tile < m->count && memcmp(&m->points[tile], &point, sizeof point) != 0) {
        tile++;
    }
    m->points[tile] = point;
    m->count += tile == m->count;
    return tile;
}

static void add_triangle(mesh *m, int a, int b, int c) {
    const int tiles[] = {a, b, c, a, b};
    for (int i = 0; i < 3; i++) {
        int16_t *turn = m->turns[tiles[i]][m->sides[tiles[i]]++];
        turn[0] = (int16_t)tiles[i + 1];
        turn[1] = (int16_t)tiles[i + 2];
    }
}

static void divide_face(mesh *m, int frequency, spar_point a, spar_point b, spar_point c) {
    int grid[MAX_FREQUENCY + 1][MAX_FREQUENCY + 1] = {{0}};
    for (int i = 0; i <= frequency; i++) {
        for (int j = 0, k = frequency - i; k >= 0; j++, k--) {
            grid[i][j] = find_or_add(m, (spar_point){k * a.x + i * b.x + j * c.x,
                                                     k * a.y + i * b.y + j * c.y,
                                                     k * a.z + i * b.z + j * c.z});
        }
    }
    for (int i = 0; i < frequency; i++) {
        for (int j = 0; i + j < frequency; j++) {
            add_triangle(m, grid[i][j], grid[i + 1][j], grid[i][j + 1]);
            if (i + j < frequency - 1) {
                add_triangle(m, grid[i + 1][j], grid[i + 1][j + 1], grid[i][j + 1]);
            }
        }
    }
}

static spar_point onto_sphere(spar_point point) {
    int64_t square = dot(point, point);
    int64_t length = (int64_t)MAX_FREQUENCY * (SHORT + LONG);
    while (length * length > square) {
        length = (length + square / length) / 2;
    }
    return (spar_point){point.x * GLOBE_RADIUS / length, point.y * GLOBE_RADIUS / length,
                        point.z * GLOBE_RADIUS / length};
}

static void go_round(const mesh *m, int tile, int16_t *neighbours) {
    neighbours[0] = m->turns[tile][0][0];
    for (int side = 1; side < m->sides[tile]; side++) {
        int turn = 0;
        while (m->turns[tile][turn][0] != neighbours[side - 1]) {
            turn++;
        }
        neighbours[side] = m->turns[tile][turn][1];
    }
}

static void join_globe(planet_rules *r, int frequency, int16_t (*neighbours)[SPAR_HEX_SIDES]) {
    mesh m = {0};
    for (int a = 0; a < CORNERS; a++) {
        for (int b = a + 1; b < CORNERS; b++) {
            for (int c = a + 1; c < CORNERS; c++) {
                if (b != c && is_face(corner(a), corner(b), corner(c))) {
                    divide_face(&m, frequency, corner(a), corner(b), corner(c));
                }
            }
        }
    }
    r->tile_count = m.count;
    for (int tile = 0; tile < m.count; tile++) {
        r->centres[tile] = onto_sphere(m.points[tile]);
        go_round(&m, tile, neighbours[tile]);
    }
}

static void measure_balls(planet_rules *r, int tile) {
    const int16_t *nearest = spar_board_nearest(r->board, tile);
    tile_set ball = {0};
    for (int radius = 0, i = 0; radius <= MAX_RADIUS; radius++) {
        for (; i < r->tile_count && planet_steps(r, tile, nearest[i]) <= radius; i++) {
            tiles_put(&ball, nearest[i], true);
        }
        r->balls[tile][radius] = ball;
    }
}

/* Ties lean towards one neighbour, which keeps a village compact and its border round it. */
static int remoteness(const planet_rules *r, int centre, int tile) {
    int lean = r->board->neighbours[centre][0];
    return (planet_steps(r, centre, tile) * MAX_TILES + planet_steps(r, lean, tile)) * MAX_TILES +
           tile;
}

static void order_closest(planet_rules *r, int centre) {
    uint8_t *order = r->closest[centre];
    for (int i = 0; i < r->tile_count; i++) {
        int tile = spar_board_nearest(r->board, centre)[i];
        int own = remoteness(r, centre, tile);
        int at = i;
        for (; at > 0 && remoteness(r, centre, order[at - 1]) > own; at--) {
            order[at] = order[at - 1];
        }
        order[at] = (uint8_t)tile;
    }
}

void planet_build_world(planet_rules *r, spar_setup *setup) {
    int16_t neighbours[MAX_TILES][SPAR_HEX_SIDES];
    memset(neighbours, SPAR_NO_TILE, sizeof neighbours);
    r->is_globe = spar_setup_choice(setup, "topology") == 0;
    if (r->is_globe) {
        join_globe(r, spar_setup_int(setup, "globe.frequency"), neighbours);
    } else {
        r->tile_count = spar_setup_int(setup, "ring.tiles");
        for (int tile = 0; tile < r->tile_count; tile++) {
            neighbours[tile][0] = (int16_t)((tile + 1) % r->tile_count);
            neighbours[tile][1] = (int16_t)((tile + r->tile_count - 1) % r->tile_count);
        }
    }
    r->board = spar_setup_board(setup, (const int16_t *)neighbours, r->tile_count);
    r->balls = spar_setup_alloc(setup, (size_t)r->tile_count, sizeof *r->balls);
    r->closest = spar_setup_alloc(setup, (size_t)r->tile_count, sizeof *r->closest);
    for (int tile = 0; r->board && r->balls && r->closest && tile < r->tile_count; tile++) {
        tiles_put(&r->all, tile, true);
        measure_balls(r, tile);
        order_closest(r, tile);
    }
}

const tile_set *planet_nearest_sets(const planet_rules *r, spar_setup *setup, int count) {
    tile_set *sets = spar_setup_alloc(setup, (size_t)r->tile_count, sizeof *sets);
    for (int tile = 0; sets && tile < r->tile_count; tile++) {
        for (int i = 0; i < spar_min(count, r->tile_count); i++) {
            tiles_put(&sets[tile], spar_board_nearest(r->board, tile)[i], true);
        }
    }
    return sets;
}
