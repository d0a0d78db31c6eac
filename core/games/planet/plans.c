/* Plans. Each comes down to an order and the tiles worth a look, of which rating.c picks one.
 * Without a target a plan waits for a giant that is about to be idle, so that the queue stays
 * short and a script's next rule finds work for another giant. */
#include "planet.h"

/* After `wait` comes a plan for each order, then these, a `settle_` for each biome, and a
 * `bring_` for each reserve. */
enum { PLAN_WAIT, FIRST_ORDER_PLAN };
enum { CALM, RENEW, SERVE, FIRST_SETTLE };

typedef struct aim {
    int order;
    tile_set tiles;
    int giant; /* For a direct order, plus one. */
    bool is_homeland;
} aim;

void planet_declare_plans(planet_rules *r, spar_setup *setup) {
    static const char *const helps[] = {
        [MAKE] = "Make that source on the target, or where it yields most.",
        [ASPECT] = "Add that aspect on the target, or where it yields most.",
        [TRANSMUTE] = "Transmute the target, or the source that gains most.",
        [BOOST] = "Boost the target's village, or the one with the most free aspect slots.",
        [TERRAFORM] = "Make that biome on the target, or on barren land inside borders."};
    spar_setup_plan(setup, "wait", NULL, "Give no order this turn.");
    for (int order = 0; order < r->order_count; order++) {
        spar_setup_plan(setup, r->orders[order].name, planet_order_tags(r, setup, order),
                        helps[r->orders[order].verb]);
    }
    spar_setup_plan(setup, "calm", NULL,
                    "Give the greediest village awe: a B aspect on a mineral, or a new mineral.");
    spar_setup_plan(
        setup, "renew", "direct+source",
        "Have an idle giant replace an untransmuted source with one of a higher level.");
    spar_setup_plan(
        setup, "serve", NULL,
        "Give the village that is nearest its goal a source or aspect of its resource.");
    r->first_bring_plan = FIRST_ORDER_PLAN + r->order_count + FIRST_SETTLE;
    for (int biome = 1; biome < r->biome_count; biome++) {
        if (r->biomes[biome].resource != NONE) {
            r->first_bring_plan++;
            spar_setup_plan(setup, spar_setup_format(setup, "settle_%s", r->biome_names[biome]),
                            planet_order_tags(r, setup, planet_land_order(biome)),
                            "Make that land for a settler who waits, with water first if needed.");
        }
    }
    for (int i = 0; i < r->reserve_count; i++) {
        const char *name = planet_bring_name(r, setup, i);
        spar_setup_plan(setup, name, name, "Bring that giant, before the first order.");
    }
}

static bool is_ready(const planet_rules *r, const planet_state *s, int order) {
    return s->ready >> r->orders[order].ability & 1;
}

static aim aim_within(const planet_rules *r, const planet_state *s, int order, tile_set within) {
    within = tiles_but(within, s->sets[SET_SPOKEN]);
    if (!is_ready(r, s, order) || !tiles_any(within)) {
        return (aim){0};
    }
    return (aim){order, tiles_and(within, planet_workable(r, s, order, false))};
}

/* The tiles that land already ordered may yet change. */
static tile_set being_shaped(const planet_rules *r, const planet_state *s) {
    const planet_intent *intents = planet_intents(r, s);
    tile_set tiles = {0};
    for (const planet_intent *intent = intents; intent < intents + s->intents; intent++) {
        const planet_order *order = &r->orders[intent->order];
        if (order->verb == TERRAFORM) {
            tiles = tiles_or(tiles, r->biomes[order->subject].patch[intent->tile]);
        }
    }
    return tiles;
}

static tile_set unboosted(const planet_rules *r, const planet_state *s) {
    tile_set tiles = {0};
    for (int i = 0; i < s->villages; i++) {
        const planet_village *village = &planet_villages(r, s)[i];
        tiles_put(&tiles, village->centre, s->turn >= village->boost);
    }
    for (int i = 0; i < s->intents; i++) {
        if (planet_intents(r, s)[i].order == ORDER_BOOST) {
            return (tile_set){0};
        }
    }
    return tiles;
}

static aim aim_order(const planet_rules *r, const planet_state *s, int order) {
    if (!is_ready(r, s, order)) {
        return (aim){0};
    }
    tile_set within = s->sets[SET_CLAIMED];
    if (r->orders[order].verb == TERRAFORM) {
        within = tiles_but(tiles_and(within, s->sets[SET_BIOME + BARREN]), being_shaped(r, s));
    } else if (order == ORDER_BOOST) {
        within = unboosted(r, s);
    }
    return aim_within(r, s, order, within);
}

static aim aim_calm(const planet_rules *r, const planet_state *s) {
    const planet_village *villages = planet_villages(r, s);
    const planet_village *worst = villages;
    for (int i = 1; i < s->villages; i++) {
        if (villages[i].greed > worst->greed) {
            worst = &villages[i];
        }
    }
    if (!worst->greed) {
        return (aim){0};
    }
    aim found = {0};
    for (int i = 0; i < 4 && !tiles_any(found.tiles); i++) {
        int which = (worst->resource == TECHNOLOGY) != i % 2;
        int aspect = FIRST_ASPECT_ORDER + 2 * planet_resource(MINERAL, which) + 1;
        found = i < 2 ? aim_within(r, s, aspect,
                                   tiles_and(worst->border, s->sets[SET_SLOTTED + MINERAL]))
                      : aim_within(r, s, 2 * MINERAL + which, worst->border);
    }
    return found;
}

/* Sources come before aspects, and of the two kinds the one that the village has less of. */
static aim aim_supply(const planet_rules *r, const planet_state *s, const planet_village *village) {
    aim best = {0};
    int fewest = MAX_TILES;
    for (int way = 0; way < WAYS; way++) {
        int kind = r->orders[way].subject;
        if (r->orders[way].resource == village->resource) {
            aim next = aim_within(r, s, way, tiles_and(village->border, s->sets[SET_OPEN]));
            int count = tiles_any(next.tiles)
                            ? (kind == ANIMAL) +
                                  tiles_count(tiles_and(village->border, s->sets[SET_KIND + kind]))
                            : MAX_TILES;
            if (count < fewest) {
                best = next;
                fewest = count;
            }
        }
    }
    return fewest < MAX_TILES
               ? best
               : aim_within(r, s, FIRST_ASPECT_ORDER + 2 * village->resource, village->border);
}

static aim aim_serve(const planet_rules *r, const planet_state *s) {
    aim best = {0};
    int least = INT32_MAX;
    for (int i = 0; i < s->villages; i++) {
        const planet_village *village = &planet_villages(r, s)[i];
        int gap = village->goal - village->yields[village->resource];
        aim next = village->goal && gap < least ? aim_supply(r, s, village) : (aim){0};
        if (tiles_any(next.tiles)) {
            best = next;
            least = gap;
        }
    }
    return best;
}

static tile_set outgrown(const planet_rules *r, const planet_state *s, int order, int level) {
    tile_set left = tiles_and(planet_workable(r, s, order, true), s->sets[SET_CLAIMED]);
    left = tiles_but(left, tiles_or(s->sets[SET_OPEN], s->sets[SET_SPOKEN]));
    tile_set tiles = {0};
    for (int tile; (tile = tiles_pop(&left)) >= 0;) {
        const planet_source *old = &planet_sources(r, s, tile)[planet_weakest(r, s, tile)];
        tiles_put(&tiles, tile, old->level < level && !old->rank);
    }
    return tiles;
}

static aim aim_renew(const planet_rules *r, const planet_state *s) {
    int first = planet_first_giant(r, s->head.mover);
    aim best = {0};
    int highest = 0;
    for (int giant = first; giant < first + r->crew_size; giant++) {
        const planet_giant *self = &planet_giants(r, s)[giant];
        for (int way = 0; way < WAYS && !self->is_busy && !self->stunned; way++) {
            if (planet_can(r, s, giant, way) && planet_level(r, s, giant, way) > highest) {
                highest = planet_level(r, s, giant, way);
                best = (aim){way, .giant = giant + 1};
            }
        }
    }
    if (highest) {
        best.tiles = outgrown(r, s, best.order, highest);
    }
    return best;
}

static bool has_room(const planet_rules *r, const tile_set *areas, tile_set centres,
                     tile_set land) {
    for (int tile; (tile = tiles_pop(&centres)) >= 0;) {
        if (tiles_count(tiles_and(areas[tile], land)) > r->village.size) {
            return true;
        }
    }
    return false;
}

/* The biome that wets the most, or BARREN. */
static int water(const planet_rules *r) {
    int best = BARREN;
    for (int biome = 1; biome < r->biome_count; biome++) {
        if (r->biomes[biome].moisture > r->biomes[best].moisture) {
            best = biome;
        }
    }
    return best;
}

static aim aim_settle(const planet_rules *r, const planet_state *s, int biome) {
    if (s->villages == s->settlers) {
        return (aim){0};
    }
    tile_set wild = tiles_but(s->sets[SET_BIOME + BARREN], s->sets[SET_CLAIMED]);
    if (tiles_any(tiles_and(being_shaped(r, s), wild))) {
        return (aim){0};
    }
    tile_set land = tiles_and(wild, planet_fit(r, s, biome));
    aim found = {0};
    if (has_room(r, r->biomes[biome].patch, land, land)) {
        found = aim_within(r, s, planet_land_order(biome), land);
    } else if (r->biomes[biome].climate == WET && water(r) != BARREN) {
        tile_set dry = tiles_but(wild, land);
        if (has_room(r, r->biomes[biome].patch, dry, wild)) {
            found = aim_within(r, s, planet_land_order(water(r)), dry);
        }
    }
    found.is_homeland = true;
    return found;
}

/* The biome that a `settle_` plan is for. */
static int biome_to_settle(const planet_rules *r, spar_plan plan) {
    int biome = BARREN;
    for (int left = plan.kind - FIRST_ORDER_PLAN - r->order_count - FIRST_SETTLE; left >= 0;) {
        left -= r->biomes[++biome].resource != NONE;
    }
    return biome;
}

/* To settle a land that the crew cannot make, it brings a giant that can. NONE if it need not. */
static int reserve_for(const planet_rules *r, const planet_state *s, spar_plan plan) {
    if (plan.kind >= r->first_bring_plan) {
        return planet_may_bring(r, s, plan.kind - r->first_bring_plan)
                   ? plan.kind - r->first_bring_plan
                   : NONE;
    }
    int biome = s->turn == 0 ? biome_to_settle(r, plan) : BARREN;
    if (biome == BARREN) {
        return NONE;
    }
    uint32_t lacking =
        1U << r->orders[planet_land_order(biome)].ability & ~planet_crew_abilities(r, s);
    for (int i = 0; i < r->reserve_count; i++) {
        if (r->reserves[i].abilities & lacking && planet_may_bring(r, s, i)) {
            return i;
        }
    }
    return NONE;
}

static aim find_aim(const planet_rules *r, const planet_state *s, spar_plan plan) {
    int order = plan.kind - FIRST_ORDER_PLAN;
    if (order < r->order_count && plan.target == SPAR_ANY_TARGET) {
        return aim_order(r, s, order);
    }
    if (order < r->order_count) {
        return (aim){order, planet_targets(r, s, order, NONE)};
    }
    int special = order - r->order_count;
    if (special < FIRST_SETTLE) {
        static aim (*const aims[])(const planet_rules *,
                                   const planet_state *) = {aim_calm, aim_renew, aim_serve};
        return aims[special](r, s);
    }
    return aim_settle(r, s, biome_to_settle(r, plan));
}

spar_action planet_plan_action(const void *data, const spar_state *view, spar_plan plan) {
    const planet_rules *r = data;
    const planet_state *s = (const planet_state *)view;
    if (plan.kind == PLAN_WAIT) {
        return view->chain ? SPAR_NO_ACTION : ACTION_WAIT;
    }
    int reserve = reserve_for(r, s, plan);
    if (reserve != NONE || plan.kind >= r->first_bring_plan) {
        return reserve == NONE ? SPAR_NO_ACTION : r->first_bring + reserve;
    }
    aim found = find_aim(r, s, plan);
    if (plan.target != SPAR_ANY_TARGET) {
        bool is_tile = plan.target >= 0 && plan.target < r->tile_count;
        found.tiles = is_tile ? tiles_and(found.tiles, r->balls[plan.target][0]) : (tile_set){0};
    }
    if (!tiles_any(found.tiles)) {
        return SPAR_NO_ACTION;
    }
    if (!view->chain && found.giant) {
        return planet_call(r, s, found.giant - 1);
    }
    if (s->called != found.giant || (s->order && s->order != found.order + 1)) {
        return SPAR_NO_ACTION;
    }
    if (!s->order) {
        return FIRST_ORDER_ACTION + found.order;
    }
    return r->first_tile + planet_best_tile(r, s, found.order, found.tiles, found.is_homeland);
}
