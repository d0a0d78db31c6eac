/* Where a plan aims. A tile is rated by what the order would gain there at once, less the walk.
 * What it would do for its neighbours, or later, is left for a search to find. */
#include "planet.h"

enum { PER_STEP = 3, PER_TILE = 20, GOAL_PERCENT = 150, PER_NATURA = 3, PER_DANGER = 2 };

/* Of the giants that might get the order, the one that is likeliest to. */
static int likely_giant(const planet_rules *r, const planet_state *s, int ability) {
    int first = planet_first_giant(r, s->head.mover);
    const planet_giant *giants = planet_giants(r, s);
    int best = NONE;
    for (int giant = first; giant < first + r->crew_size; giant++) {
        if (planet_can(r, s, giant, ability) &&
            (best == NONE || giants[giant].work < giants[best].work)) {
            best = giant;
        }
    }
    return s->called ? s->called - 1 : best;
}

/* On how many tiles inside borders a source would yield. */
static int coverage(const planet_rules *r, const planet_state *s, int tile, int kind) {
    if (kind != ANIMAL) {
        return 1;
    }
    return tiles_count(tiles_and(r->balls[tile][r->animal_radius], s->sets[SET_CLAIMED]));
}

static int collected(const planet_rules *r, const planet_state *s, int tile,
                     const planet_source *source) {
    return planet_worth(source) * coverage(r, s, tile, planet_kind(r, source));
}

static int aspect_gain(const planet_rules *r, const planet_state *s, int tile, int kind, int aspect,
                       int level) {
    const planet_effect *effect = &r->effects[kind][aspect % 2];
    bool is_lush = planet_tiles(r, s)[tile].natura >= effect->threshold;
    int amount = effect->resource + is_lush * effect->bonus + PER_NATURA * effect->natura;
    const planet_village *village = planet_village_at(r, s, tile);
    if (village && planet_danger(r, village) >= r->danger.busy) {
        amount -= PER_DANGER * (effect->danger + is_lush * effect->bonus_danger);
    }
    int best = village && s->turn < village->boost ? SUBLIME : GREATER;
    int luck = r->grade_percent[spar_min(level + 1, best)] - r->grade_percent[level];
    int percent = r->grade_percent[level] + luck / r->upgrade_one_in;
    return amount * percent / 100 * coverage(r, s, tile, kind);
}

static int source_gain(const planet_rules *r, const planet_state *s, int index, int tile,
                       int level) {
    const planet_order *order = &r->orders[index];
    int slot = planet_slot_for(r, s, index, tile);
    const planet_source *old = &planet_sources(r, s, tile)[slot];
    if (order->verb == ASPECT) {
        return aspect_gain(r, s, tile, planet_kind(r, old), order->subject, level);
    }
    planet_source next = order->verb == MAKE ? planet_newborn(r, s, index, tile, level)
                                             : planet_transmuted(old, planet_future(r, old));
    planet_assess(r, s, tile, slot, &next);
    return collected(r, s, tile, &next) - collected(r, s, tile, old);
}

static int boost_gain(const planet_rules *r, const planet_state *s, int tile) {
    tile_set border = planet_village_at(r, s, tile)->border;
    int slotted = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        slotted += tiles_count(tiles_and(border, s->sets[SET_SLOTTED + kind]));
    }
    return PER_TILE * slotted;
}

/* The land in use that a biome's moisture might wither. */
static tile_set at_risk(const planet_rules *r, const planet_state *s, int moisture) {
    tile_set tiles = {0};
    for (int biome = 1; moisture && biome < r->biome_count; biome++) {
        if (r->biomes[biome].climate == (moisture > 0 ? DRY : WET)) {
            tiles = tiles_or(tiles, s->sets[SET_BIOME + biome]);
        }
    }
    return tiles;
}

/* What rates the tiles for one order. */
typedef struct survey {
    int order;
    int level;
    bool is_homeland;
    tile_set wanted; /* For land: the tiles that it is good to change, or to wet. */
    tile_set feared;
    const tile_set *area; /* By target. */
} survey;

static void survey_land(const planet_rules *r, const planet_state *s, int index, survey *look) {
    const planet_biome *biome = &r->biomes[index];
    tile_set barren = tiles_and(s->sets[SET_BIOME + BARREN], planet_fit(r, s, index));
    look->wanted = look->is_homeland ? tiles_but(barren, s->sets[SET_CLAIMED])
                                     : tiles_and(barren, s->sets[SET_CLAIMED]);
    look->feared = at_risk(r, s, biome->moisture);
    look->area = look->is_homeland && biome->moisture ? biome->reach : biome->patch;
}

static int land_gain(const planet_rules *r, const survey *look, int tile) {
    int gain = tiles_count(tiles_and(look->area[tile], look->wanted));
    if (tiles_any(look->feared)) {
        const tile_set *reach = r->biomes[r->orders[look->order].subject].reach;
        gain -= 4 * tiles_count(tiles_and(reach[tile], look->feared));
    }
    return PER_TILE * gain;
}

static int rate(const planet_rules *r, const planet_state *s, const survey *look, int tile) {
    const planet_order *order = &r->orders[look->order];
    if (order->verb == TERRAFORM) {
        return land_gain(r, look, tile);
    }
    if (order->verb == BOOST) {
        return boost_gain(r, s, tile);
    }
    const planet_village *village = planet_village_at(r, s, tile);
    bool serves_goal = village && village->goal && village->resource == order->resource;
    return source_gain(r, s, look->order, tile, look->level) * (serves_goal ? GOAL_PERCENT : 100) /
           100;
}

int planet_best_tile(const planet_rules *r, const planet_state *s, int order, tile_set tiles,
                     bool is_homeland) {
    if (tiles_count(tiles) == 1) {
        return tiles_pop(&tiles);
    }
    int ability = r->orders[order].ability;
    int giant = likely_giant(r, s, ability);
    survey look = {order, planet_level(r, s, giant, ability), is_homeland};
    if (r->orders[order].verb == TERRAFORM) {
        survey_land(r, s, r->orders[order].subject, &look);
    }
    int from = planet_giants(r, s)[giant].tile;
    int best = NONE;
    int highest = INT32_MIN;
    for (int tile; (tile = tiles_pop(&tiles)) >= 0;) {
        int rating = rate(r, s, &look, tile) - PER_STEP * planet_steps(r, from, tile);
        if (rating > highest) {
            best = tile;
            highest = rating;
        }
    }
    return best;
}
