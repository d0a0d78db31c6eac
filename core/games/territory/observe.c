/* A seat's view as numbers. Parts about tiles go tile by tile, as the actions do, and seats are
 * counted from the observer's own. */
#include "territory.h"

/* Large bases exceed these, which only set the scale. */
enum { RICH = 10000, CROWD = 200 };

typedef struct observer {
    const territory_rules *r;
    const territory_state *s;
    const territory_side *side;
    int seat;
    spar_observation *out;
} observer;

static void observe_order(const observer *o) {
    const territory_side *side = o->side;
    bool is_drawing = side->asked == ASK_FORK || side->asked == ASK_WAYPOINT;
    int nodes[MAX_LEVEL + 1];
    if (is_drawing) {
        const territory_tile *tile = territory_tile_at(o->r, o->s, side->picked);
        territory_tree_tiles(o->r, territory_tree(o->r, tile, side->drawn), side->picked, nodes);
    }
    bool has_picked = side->asked != ASK_TILE && side->asked != ASK_FLAG;
    spar_observation_part(o->out, "order");
    spar_observation_add(o->out, o->r->orders - side->orders_given, o->r->orders);
    spar_observation_one_hot(o->out, side->asked, ASK_FLAG + 1);
    spar_observation_one_hot(o->out, is_drawing ? side->drawn : -1, PATH_TYPES);
    spar_observation_part(o->out, "picked");
    spar_observation_one_hot(o->out, has_picked ? side->picked : NOWHERE, o->r->tiles);
    spar_observation_part(o->out, "pen");
    spar_observation_one_hot(o->out, is_drawing ? nodes[side->pen] : NOWHERE, o->r->tiles);
    spar_observation_part(o->out, "flag");
    spar_observation_one_hot(o->out, side->flag, o->r->tiles);
}

static void observe_tile(const observer *o, int at) {
    const territory_rules *r = o->r;
    const territory_sight *sight = &territory_sights(o->side)[at];
    int owner = sight->owner ? (sight->owner - 1 - o->seat + r->seats) % r->seats : -1;
    int duty = territory_known_duty(r, o->s, o->seat, at);
    spar_observation_add(o->out, territory_sees(o->side, at), 1);
    spar_observation_one_hot(o->out, owner, r->seats);
    spar_observation_add(o->out, sight->level, r->max_level);
    spar_observation_add(o->out, sight->hp_percent, 100);
    spar_observation_add(o->out, sight->foes, CROWD);
    spar_observation_one_hot(o->out, sight->type - 1, r->type_count - 1);
    spar_observation_one_hot(o->out, sight->owner ? duty : -1, DUTIES);
}

/* All of this is zero in a view, except on the seat's own tiles. */
static void observe_works(const observer *o, int at) {
    const territory_tile *tile = territory_tile_at(o->r, o->s, at);
    for (int i = 0; i < RESOURCES; i++) {
        spar_observation_add(o->out, tile->stock[i], RICH);
    }
    spar_observation_add(o->out, (tile->flags & TILE_FRESH) != 0, 1);
    spar_observation_add(o->out, (tile->flags & TILE_FUNDED) != 0, 1);
    spar_observation_one_hot(o->out, tile->project - 1, PROJECT_KINDS - 1);
    spar_observation_add(o->out, tile->work,
                         tile->project ? territory_project_price(o->r, tile).work : 1);
}

/* For each type, where the newest step of its tree ends, as seen from the tile. */
static void observe_paths(const observer *o, int at) {
    const territory_rules *r = o->r;
    for (int type = 0; type < PATH_TYPES; type++) {
        int nodes[MAX_LEVEL + 1];
        int size = territory_tree_tiles(r, territory_tree(r, territory_tile_at(r, o->s, at), type),
                                        at, nodes);
        spar_hex from = r->board->hexes[at];
        spar_hex to = r->board->hexes[nodes[size]];
        spar_observation_add(o->out, size, r->max_level);
        spar_observation_add(o->out, to.q - from.q, r->max_level);
        spar_observation_add(o->out, to.r - from.r, r->max_level);
    }
}

/* Fighters count by their might, so that merged ones weigh what they should. */
static void observe_units(const observer *o, bool are_own) {
    const territory_rules *r = o->r;
    int32_t amounts[MAX_TILES][UNIT_TYPES] = {0};
    for (int seat = 0; seat < r->seats; seat++) {
        const territory_side *side = territory_side_of(r, o->s, seat);
        for (int i = 0; (seat == o->seat) == are_own && i < side->stack_count; i++) {
            const territory_stack *stack = &territory_stacks(r, side)[i];
            int64_t more =
                territory_is_fighter(stack->type) ? territory_might(r, stack) : stack->count;
            int32_t *amount = &amounts[stack->tile][stack->type];
            *amount = spar_min64(*amount + more, MOST);
        }
    }
    spar_observation_part(o->out, are_own ? "own_units" : "other_units");
    for (int i = 0; i < r->tiles * UNIT_TYPES; i++) {
        spar_observation_add(o->out, amounts[i / UNIT_TYPES][i % UNIT_TYPES], CROWD);
    }
}

static void observe_each_tile(const observer *o, const char *name,
                              void (*observe)(const observer *, int)) {
    spar_observation_part(o->out, name);
    for (int at = 0; at < o->r->tiles; at++) {
        observe(o, at);
    }
}

void territory_observe(const void *data, const spar_state *view, int seat, spar_observation *out) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)view;
    observer o = {r, s, territory_side_of(r, s, seat), seat, out};
    spar_observation_part(out, "clock");
    spar_observation_add(out, territory_now(s), r->limit_seconds);
    spar_observation_part(out, "out");
    for (int i = 0; i < r->seats; i++) {
        spar_observation_add(out, s->out_at[(seat + i) % r->seats] != 0, 1);
    }
    observe_order(&o);
    observe_each_tile(&o, "tiles", observe_tile);
    observe_each_tile(&o, "works", observe_works);
    observe_each_tile(&o, "paths", observe_paths);
    observe_units(&o, true);
    observe_units(&o, false);
}
