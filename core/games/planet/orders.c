/* Which orders a seat may give. A choice is an order and then a tile, with a call to one giant
 * before them if the order is direct. */
#include "planet.h"

tile_set planet_workable(const planet_rules *r, const planet_state *s, int index, bool is_direct) {
    const planet_order *order = &r->orders[index];
    tile_set tiles = {0};
    switch (order->verb) {
    case MAKE:
        tiles = is_direct ? tiles_or(s->sets[SET_OPEN], s->sets[SET_SOURCE]) : s->sets[SET_OPEN];
        return tiles_and(tiles, planet_fertile(r, s, order->subject));
    case ASPECT:
        for (int kind = 0; kind < KINDS; kind++) {
            if (planet_gives(kind, order->resource)) {
                tiles = tiles_or(tiles, s->sets[SET_SLOTTED + kind]);
            }
        }
        return tiles;
    case TRANSMUTE:
        return s->sets[SET_RIPE];
    case BOOST:
        return s->sets[SET_CLAIMED];
    case TERRAFORM:
        tiles = tiles_or(s->sets[SET_HUMAN], s->sets[SET_BIOME + order->subject]);
        return tiles_but(planet_fit(r, s, order->subject), tiles);
    }
    return tiles;
}

/* Whether one order on a tile prepares it for another. */
static bool prepares(const planet_rules *r, const planet_order *first, const planet_order *then) {
    switch (then->verb) {
    case MAKE:
        return first->verb == TERRAFORM && r->biomes[first->subject].species[then->subject];
    case ASPECT:
        return first->verb == TRANSMUTE ||
               (first->verb == MAKE && planet_gives(first->subject, then->resource));
    case TRANSMUTE:
        return first->verb == ASPECT;
    default:
        return false;
    }
}

int planet_queued(const planet_rules *r, const planet_state *s, int seat) {
    const planet_intent *intents = planet_intents(r, s);
    int count = 0;
    for (int i = 0; i < s->intents; i++) {
        count += intents[i].seat == seat && !intents[i].is_direct;
    }
    return count;
}

uint32_t planet_crew_abilities(const planet_rules *r, const planet_state *s) {
    int first = planet_first_giant(r, s->head.mover);
    uint32_t abilities = 0;
    for (int giant = first; giant < first + r->crew_size; giant++) {
        abilities |= planet_loadout_of(r, s, giant)->abilities;
    }
    return abilities;
}

/* A crew is chosen on the first turn, before it has been given an order. */
bool planet_may_bring(const planet_rules *r, const planet_state *s, int reserve) {
    bool may =
        s->turn == 0 && !s->head.chain &&
        planet_reserve_at(
            r, s, planet_first_giant(r, s->head.mover) + r->reserves[reserve].member) == NONE;
    for (int i = 0; may && i < s->intents; i++) {
        may = planet_crew(r, planet_intents(r, s)[i].seat) != planet_crew(r, s->head.mover);
    }
    return may;
}

spar_action planet_call(const planet_rules *r, const planet_state *s, int giant) {
    int reserve = planet_reserve_at(r, s, giant);
    return reserve == NONE ? r->first_call + giant % r->crew_size : r->first_reserve_call + reserve;
}

/* The abilities that the mover may now give to that giant, or with NONE to the queue. */
static uint32_t on_offer(const planet_rules *r, const planet_state *s, int giant) {
    if (giant != NONE) {
        return planet_giants(r, s)[giant].stunned ? 0 : planet_loadout_of(r, s, giant)->abilities;
    }
    bool has_room = planet_queued(r, s, s->head.mover) < r->queue_size;
    return has_room ? planet_crew_abilities(r, s) : 0;
}

static tile_set prepared(const planet_rules *r, const planet_state *s, int order) {
    const planet_intent *intents = planet_intents(r, s);
    tile_set tiles = {0};
    for (const planet_intent *first = intents; first < intents + s->intents; first++) {
        if (planet_crew(r, first->seat) == planet_crew(r, s->head.mover) &&
            prepares(r, &r->orders[first->order], &r->orders[order])) {
            tiles_put(&tiles, first->tile, true);
        }
    }
    return tiles;
}

tile_set planet_targets(const planet_rules *r, const planet_state *s, int order, int giant) {
    if (!(on_offer(r, s, giant) >> r->orders[order].ability & 1)) {
        return (tile_set){0};
    }
    tile_set tiles = planet_workable(r, s, order, giant != NONE);
    return giant == NONE ? tiles_or(tiles, prepared(r, s, order)) : tiles;
}

static bool has_target(const planet_rules *r, const planet_state *s, int order, bool is_direct) {
    return tiles_any(planet_workable(r, s, order, is_direct)) ||
           (!is_direct && tiles_any(prepared(r, s, order)));
}

static int list_orders(const planet_rules *r, const planet_state *s, int giant,
                       spar_action *actions) {
    uint32_t abilities = on_offer(r, s, giant);
    int count = 0;
    for (int order = 0; order < r->order_count; order++) {
        if (abilities >> r->orders[order].ability & 1 && has_target(r, s, order, giant != NONE)) {
            actions[count++] = FIRST_ORDER_ACTION + order;
        }
    }
    return count;
}

/* The land comes last among the orders, and nearly always has a target. */
static bool can_call(const planet_rules *r, const planet_state *s, int giant) {
    uint32_t abilities = on_offer(r, s, giant);
    for (int order = r->order_count - 1; order >= 0; order--) {
        if (abilities >> r->orders[order].ability & 1 && has_target(r, s, order, true)) {
            return true;
        }
    }
    return false;
}

int planet_legal(const void *data, const spar_state *view, spar_action *actions) {
    const planet_rules *r = data;
    const planet_state *s = (const planet_state *)view;
    int count = 0;
    if (s->order) {
        tile_set tiles = planet_targets(r, s, s->order - 1, s->called - 1);
        for (int tile; (tile = tiles_pop(&tiles)) >= 0;) {
            actions[count++] = r->first_tile + tile;
        }
        return count;
    }
    if (s->called) {
        return list_orders(r, s, s->called - 1, actions);
    }
    actions[count++] = ACTION_WAIT;
    count += list_orders(r, s, NONE, actions + count);
    int first = planet_first_giant(r, view->mover);
    for (int giant = first; giant < first + r->crew_size; giant++) {
        if (planet_reserve_at(r, s, giant) == NONE && can_call(r, s, giant)) {
            actions[count++] = planet_call(r, s, giant);
        }
    }
    for (int i = 0; i < r->reserve_count; i++) {
        if (planet_may_bring(r, s, i)) {
            actions[count++] = r->first_bring + i;
        }
    }
    for (int i = 0; i < r->reserve_count; i++) {
        int giant = first + r->reserves[i].member;
        if (planet_reserve_at(r, s, giant) == i && can_call(r, s, giant)) {
            actions[count++] = planet_call(r, s, giant);
        }
    }
    return count;
}
