/* The evaluation: the points so far, and a guess at the points that time will make of the rest. */
#include "planet.h"

/* In points, at the default yields. Those marked "a turn" count once for each turn left. */
enum {
    INTENT = 100,
    PLOT = 15, /* A free tile, of as many as there is time to use. */
    TURNS_A_PLOT = 4,
    RIPE_SOURCE = 20,
    GOAL_IN_SIGHT = 300, /* Progress this near a goal counts half as much again. */
    WAR = 300,
    LEVEL_A_TURN = 2,
    VILLAGE_A_TURN = 5,
    HARM_A_TURN = 20,
    ORDER_A_TURN = 20,
    USEFUL_AWE = 40,
    AWE_A_POINT = 30,
    USEFUL_WET = 37, /* Wet land is the richer, but pays later than a search looks. */
    WET_A_POINT = 6,
    LAST_TURNS = 8 /* Over these, all that is only promise fades to nothing. */
};

static int prospects(const planet_rules *r, const planet_village *village, int left) {
    int gap = village->goal ? village->goal - village->yields[village->resource] : GOAL_IN_SIGHT;
    int goal = (GOAL_IN_SIGHT - spar_clamp(gap, 0, GOAL_IN_SIGHT)) / 2;
    int war = WAR * spar_min(village->greed, 2 * r->greed.war) / r->greed.war;
    int harm = planet_danger(r, village) >= r->danger.harm ? HARM_A_TURN * left : 0;
    int calm = spar_min(village->yields[AWE], USEFUL_AWE) * left / AWE_A_POINT;
    return goal - war - harm + calm + VILLAGE_A_TURN * left;
}

static int count_levels(const planet_rules *r, const planet_state *s, int seat) {
    const planet_giant *crew = planet_giants(r, s) + planet_first_giant(r, seat);
    int levels = 0;
    for (const planet_giant *giant = crew; giant < crew + r->crew_size; giant++) {
        for (int place = 0; place < MAX_BROUGHT; place++) {
            levels += giant->levels[place];
        }
    }
    return levels;
}

/* The part that is the same for every seat. */
static int common_promise(const planet_rules *r, const planet_state *s, int left) {
    tile_set plots = tiles_and(s->sets[SET_OPEN], s->sets[SET_CLAIMED]);
    int plot_count = tiles_count(tiles_but(plots, s->sets[SET_BIOME + BARREN]));
    int sum = ORDER_A_TURN * left + PLOT * spar_min(plot_count, left / TURNS_A_PLOT) +
              RIPE_SOURCE * tiles_count(s->sets[SET_RIPE]);
    sum += spar_min(tiles_count(s->sets[SET_WET]), USEFUL_WET) * left / WET_A_POINT;
    for (int i = 0; i < s->villages; i++) {
        sum += prospects(r, &planet_villages(r, s)[i], left);
    }
    return sum;
}

static int crew_intents(const planet_rules *r, const planet_state *s, int seat) {
    int count = 0;
    for (int i = 0; i < s->intents; i++) {
        count += planet_crew(r, planet_intents(r, s)[i].seat) == planet_crew(r, seat);
    }
    return spar_min(count, r->crew_size);
}

void planet_evaluate(const void *data, const spar_state *state, int32_t *values) {
    const planet_rules *r = data;
    const planet_state *s = (const planet_state *)state;
    int left = r->turns - s->turn;
    int common = common_promise(r, s, left);
    int64_t points[MAX_SEATS];
    planet_points(r, s, points);
    for (int seat = 0; seat < r->seats; seat++) {
        int promise = common + INTENT * crew_intents(r, s, seat) +
                      LEVEL_A_TURN * left * count_levels(r, s, seat);
        promise = promise * spar_min(left, LAST_TURNS) / LAST_TURNS;
        points[seat] = spar_max((int)points[seat] + promise, 0);
    }
    for (int seat = 0; seat < r->seats; seat++) {
        values[seat] = spar_share(points[seat], planet_mark(r, points, seat));
    }
}
