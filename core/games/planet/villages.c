/* How villages and their borders grow. */
#include "planet.h"

int planet_total(const planet_rules *r, const planet_state *s, int yield) {
    int total = 0;
    for (int village = 0; village < s->villages; village++) {
        total += planet_villages(r, s)[village].yields[yield];
    }
    return total;
}

int planet_total_prosperity(const planet_rules *r, const planet_state *s) {
    int total = 0;
    for (int village = 0; village < s->villages; village++) {
        total += planet_prosperity(&planet_villages(r, s)[village]);
    }
    return total;
}

static const uint8_t *first_among(const uint8_t *order, const tile_set *options) {
    while (!spar_bitset_has(options->words, *order)) {
        order++;
    }
    return order;
}

int planet_closest(const planet_rules *r, int centre, tile_set options) {
    return tiles_any(options) ? *first_among(r->closest[centre], &options) : NONE;
}

tile_set planet_extend(const planet_rules *r, int centre, tile_set set, tile_set allowed,
                       int count) {
    tile_set touching = {0};
    tile_set left = set;
    for (int tile; (tile = tiles_pop(&left)) >= 0;) {
        touching = tiles_or(touching, r->balls[tile][1]);
    }
    allowed = tiles_but(allowed, set);
    const uint8_t *order = r->closest[centre];
    for (; count > 0 && tiles_any(tiles_and(touching, allowed)); count--) {
        order = first_among(order, &allowed);
        const uint8_t *next = order;
        while (!spar_bitset_has(touching.words, *next)) {
            next = first_among(next + 1, &allowed);
        }
        tiles_put(&set, *next, true);
        tiles_put(&allowed, *next, false);
        touching = tiles_or(touching, r->balls[*next][1]);
    }
    return set;
}

void planet_evict(const planet_rules *r, planet_state *s, int tile, spar_events *events) {
    if (!spar_bitset_has(s->sets[SET_OPEN].words, tile)) {
        int slot = planet_weakest(r, s, tile);
        const planet_source *source = &planet_sources(r, s, tile)[slot];
        planet_emit(s, events, EVENT_EVICTED, source->maker, tile, source->species, 0);
        planet_put(r, s, tile, slot, (planet_source){0});
    }
}

/* Takes a slot on the closest of `options` that people do not already fill. */
static bool move_in(const planet_rules *r, planet_state *s, int index, tile_set options,
                    spar_events *events) {
    planet_village *village = &planet_villages(r, s)[index];
    options = tiles_and(options, tiles_or(s->sets[SET_OPEN], s->sets[SET_SOURCE]));
    int tile = planet_closest(r, village->centre, tiles_and(options, village->border));
    if (tile == NONE) {
        return false;
    }
    const planet_tile *place = &planet_tiles(r, s)[tile];
    planet_evict(r, s, tile, events);
    planet_set_humans(r, s, tile, place->homes + 1, place->works);
    village->yields[village->resource] += r->village.growth_yield;
    planet_emit(s, events, EVENT_GREW, SPAR_NOBODY, index, tile, place->homes);
    return true;
}

void planet_grow(const planet_rules *r, planet_state *s, int index, spar_events *events) {
    planet_village *village = &planet_villages(r, s)[index];
    int prosperity = planet_prosperity(village);
    if (r->variants.sprawl &&
        village->sprawl < spar_min(r->sprawl.most, prosperity / r->sprawl.per)) {
        tile_set land = tiles_but(planet_habitable(r, s), s->sets[SET_HUMAN]);
        village->sprawl += move_in(r, s, index, land, events);
    }
    if (r->variants.slots && village->infill < prosperity / r->slots_per) {
        village->infill += move_in(r, s, index, s->sets[SET_VILLAGE], events);
    }
    int earned = r->village.border + prosperity / r->village.widen_per;
    int width = planet_breaks(r, village, BREAKS_BORDER) ? r->village.widest
                                                         : spar_min(earned, r->village.widest);
    int more = width + village->sprawl - village->width;
    if (more > 0) {
        planet_claim(
            r, s, index,
            planet_extend(r, village->centre, village->border, planet_unclaimed(r, s), more));
    }
}
