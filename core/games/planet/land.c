/* Biomes, the moisture that decides where each can be, and the fields of magic. */
#include "planet.h"

static void spread_element(const planet_rules *r, planet_state *s, int element, int tile,
                           int amount) {
    int16_t *field = planet_field(r, s, element);
    tile_set reached = r->balls[tile][r->magic.radius];
    for (int near; (near = tiles_pop(&reached)) >= 0;) {
        field[near] = (int16_t)(field[near] + amount);
    }
}

void planet_start_land(const planet_rules *r, planet_state *s) {
    s->sets[SET_BIOME + BARREN] = s->sets[SET_OPEN] = r->all;
    for (int element = 0; element < r->element_count; element++) {
        for (int well = 0; well < r->elements[element].wells; well++) {
            spread_element(r, s, element, spar_rng_below(&s->world, r->tile_count), 1);
        }
    }
}

tile_set planet_fit(const planet_rules *r, const planet_state *s, int biome) {
    int climate = r->biomes[biome].climate;
    if (climate == ANY_CLIMATE) {
        return r->all;
    }
    return climate == WET ? s->sets[SET_WET] : tiles_but(r->all, s->sets[SET_WET]);
}

tile_set planet_fertile(const planet_rules *r, const planet_state *s, int kind) {
    tile_set fertile = {0};
    for (int biome = 1; biome < r->biome_count; biome++) {
        if (r->biomes[biome].species[kind]) {
            fertile = tiles_or(fertile, s->sets[SET_BIOME + biome]);
        }
    }
    return fertile;
}

tile_set planet_habitable(const planet_rules *r, const planet_state *s) {
    tile_set habitable = {0};
    for (int biome = 1; biome < r->biome_count; biome++) {
        if (r->biomes[biome].resource != NONE) {
            habitable = tiles_or(habitable, s->sets[SET_BIOME + biome]);
        }
    }
    return habitable;
}

/* Adds what a tile's biome does to its surroundings, or with a `sign` of -1 takes it back. */
static void exert(const planet_rules *r, planet_state *s, int tile, int sign) {
    planet_tile *tiles = planet_tiles(r, s);
    const planet_biome *biome = &r->biomes[tiles[tile].biome];
    tile_set reached = biome->moisture ? biome->reach[tile] : (tile_set){0};
    for (int near; (near = tiles_pop(&reached)) >= 0;) {
        tiles[near].moisture = (int16_t)(tiles[near].moisture + sign * biome->moisture);
        tiles_put(&s->sets[SET_WET], near, tiles[near].moisture > 0);
    }
    for (int element = 0; element < r->element_count; element++) {
        if (r->elements[element].biome == tiles[tile].biome) {
            spread_element(r, s, element, tile, sign);
        }
    }
    tiles_put(&s->sets[SET_BIOME + tiles[tile].biome], tile, sign > 0);
}

/* Returns the changes that sources may be watching for. */
static int paint(const planet_rules *r, planet_state *s, tile_set tiles, int biome) {
    int changes = 0;
    for (int tile; (tile = tiles_pop(&tiles)) >= 0;) {
        planet_tile *place = &planet_tiles(r, s)[tile];
        changes |= 1 << (SET_BIOME + biome) | 1 << (SET_BIOME + place->biome);
        planet_clear(r, s, tile);
        exert(r, s, tile, -1);
        place->biome = (uint8_t)biome;
        exert(r, s, tile, 1);
    }
    return changes;
}

/* People keep their own tiles as they are. */
static tile_set misfits(const planet_rules *r, const planet_state *s) {
    tile_set found = {0};
    for (int biome = 1; biome < r->biome_count; biome++) {
        found = tiles_or(found, tiles_but(s->sets[SET_BIOME + biome], planet_fit(r, s, biome)));
    }
    return tiles_but(found, s->sets[SET_HUMAN]);
}

void planet_terraform(const planet_rules *r, planet_state *s, const planet_intent *intent,
                      spar_events *events) {
    int biome = r->orders[intent->order].subject;
    tile_set patch = tiles_and(r->biomes[biome].patch[intent->tile], planet_fit(r, s, biome));
    patch = tiles_but(tiles_and(patch, s->sets[SET_BIOME + BARREN]), s->sets[SET_HUMAN]);
    tiles_put(&patch, intent->tile, true);
    int changes = paint(r, s, patch, biome);
    planet_emit(s, events, EVENT_TERRAFORMED, intent->seat, intent->tile, biome,
                tiles_count(patch));
    /* A designer's biome may both need a climate and make one, so one loss can bring on more. */
    for (tile_set lost; tiles_any(lost = misfits(r, s));) {
        changes |= paint(r, s, lost, BARREN);
        planet_emit(s, events, EVENT_WITHERED, intent->seat, intent->tile, 0, tiles_count(lost));
    }
    planet_refresh(r, s, r->all, r->element_count ? WATCH_ALWAYS : changes);
}
