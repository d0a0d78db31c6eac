/* Where villages settle, and how they and their borders grow. */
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

int planet_milestone(const planet_rules *r, int settler) {
    return r->village.milestone * (settler * (settler + 1) / 2);
}

static const uint8_t *first_among(const uint8_t *order, const tile_set *options) {
    while (!tiles_have(options, *order)) {
        order++;
    }
    return order;
}

int planet_closest(const planet_rules *r, int centre, tile_set options) {
    return tiles_any(options) ? *first_among(r->closest[centre], &options) : NONE;
}

/* Adds up to `count` allowed tiles to a set, each the closest that touches it. */
static tile_set extend(const planet_rules *r, int centre, tile_set set, tile_set allowed,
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
        while (!tiles_have(&touching, *next)) {
            next = first_among(next + 1, &allowed);
        }
        tiles_put(&set, *next, true);
        tiles_put(&allowed, *next, false);
        touching = tiles_or(touching, r->balls[*next][1]);
    }
    return set;
}

static tile_set unclaimed(const planet_rules *r, const planet_state *s) {
    return tiles_but(r->all, s->sets[SET_CLAIMED]);
}

static void claim_all(const planet_rules *r, planet_state *s, int village, tile_set tiles) {
    tiles = tiles_but(tiles, s->sets[SET_CLAIMED]);
    for (int tile; (tile = tiles_pop(&tiles)) >= 0;) {
        planet_claim(r, s, village, tile);
    }
}

void planet_evict(const planet_rules *r, planet_state *s, int tile, spar_events *events) {
    if (!tiles_have(&s->sets[SET_OPEN], tile)) {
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
        village->sprawl < planet_min(r->sprawl.most, prosperity / r->sprawl.per)) {
        tile_set land = tiles_but(planet_habitable(r, s), s->sets[SET_HUMAN]);
        village->sprawl += move_in(r, s, index, land, events);
    }
    if (r->variants.slots && village->infill < prosperity / r->slots_per) {
        village->infill += move_in(r, s, index, s->sets[SET_VILLAGE], events);
    }
    int earned = r->village.border + prosperity / r->village.widen_per;
    int width = planet_breaks(r, village, BREAKS_BORDER) ? r->village.widest
                                                         : planet_min(earned, r->village.widest);
    int more = width + village->sprawl - village->width;
    if (more > 0) {
        claim_all(r, s, index, extend(r, village->centre, village->border, unclaimed(r, s), more));
    }
}

typedef struct site {
    int centre;
    tile_set homes;
    tile_set border;
    int64_t merit;
} site;

static void map_worth(const planet_rules *r, const planet_state *s, int *worth) {
    tile_set occupied = s->sets[SET_SOURCE];
    for (int tile; (tile = tiles_pop(&occupied)) >= 0;) {
        const planet_source *slots = planet_sources(r, s, tile);
        for (const planet_source *source = slots; source < slots + r->slots; source++) {
            int radius = planet_kind(r, source) == ANIMAL ? r->animal_radius : 0;
            tile_set reached = tiles_but(r->balls[tile][radius], s->sets[SET_CLAIMED]);
            for (int near; (near = tiles_pop(&reached)) >= 0;) {
                worth[near] += planet_worth(source);
            }
        }
    }
}

/* What the border would collect now. Ties go to the most room for sources. */
static int64_t merit(const planet_state *s, const int *worth, tile_set border) {
    int64_t sum = tiles_count(tiles_but(border, s->sets[SET_BIOME + BARREN]));
    for (int tile; (tile = tiles_pop(&border)) >= 0;) {
        sum += (int64_t)worth[tile] * MAX_TILES;
    }
    return sum;
}

static int spread_from(const planet_rules *r, int from, tile_set tiles) {
    int sum = 0;
    for (int tile; (tile = tiles_pop(&tiles)) >= 0;) {
        sum += planet_steps(r, from, tile);
    }
    return sum;
}

/* Homes that had to grow to one side have their middle elsewhere than where they began. */
static int middle(const planet_rules *r, int start, tile_set homes) {
    int best = start;
    int least = spread_from(r, start, homes);
    tile_set left = tiles_but(homes, r->balls[start][0]);
    for (int tile; (tile = tiles_pop(&left)) >= 0;) {
        int spread = spread_from(r, tile, homes);
        best = spread < least ? tile : best;
        least = planet_min(least, spread);
    }
    return best;
}

static site find_site(const planet_rules *r, const planet_state *s) {
    tile_set vacant = tiles_and(unclaimed(r, s), s->sets[SET_OPEN]);
    tile_set centres = tiles_and(vacant, planet_habitable(r, s));
    site best = {.centre = NONE, .merit = -1};
    int worth[MAX_TILES];
    for (site next; (next.centre = tiles_pop(&centres)) >= 0;) {
        int biome = planet_tiles(r, s)[next.centre].biome;
        next.homes = extend(r, next.centre, r->balls[next.centre][0],
                            tiles_and(vacant, s->sets[SET_BIOME + biome]), r->village.size - 1);
        if (tiles_count(next.homes) < r->village.size) {
            centres = tiles_but(centres, next.homes);
            continue;
        }
        if (best.centre == NONE) {
            memset(worth, 0, sizeof worth);
            map_worth(r, s, worth);
        }
        next.centre = middle(r, next.centre, next.homes);
        next.border = extend(r, next.centre, next.homes, unclaimed(r, s),
                             r->village.border - r->village.size);
        next.merit = merit(s, worth, next.border);
        best = next.merit > best.merit ? next : best;
    }
    return best;
}

/* Returns the race plus one, or 0. */
static int choose_race(const planet_rules *r, const planet_state *s, int tile) {
    int climate = tiles_have(&s->sets[SET_WET], tile) ? WET : DRY;
    for (int i = r->race_count - 1; i >= 0; i--) {
        const planet_race *race = &r->races[i];
        if ((race->climate == ANY_CLIMATE || race->climate == climate) &&
            (race->biome == NONE || race->biome == planet_tiles(r, s)[tile].biome) &&
            (race->element == NONE || planet_is_charged(r, s, race->element, tile))) {
            return i + 1;
        }
    }
    return 0;
}

static void found(const planet_rules *r, planet_state *s, site chosen, spar_events *events) {
    int index = s->villages++;
    int biome = planet_tiles(r, s)[chosen.centre].biome;
    planet_village *village = &planet_villages(r, s)[index];
    village->centre = (uint8_t)chosen.centre;
    village->resource = (uint8_t)r->biomes[biome].resource;
    village->race = (uint8_t)choose_race(r, s, chosen.centre);
    claim_all(r, s, index, chosen.border);
    for (int tile; (tile = tiles_pop(&chosen.homes)) >= 0;) {
        planet_set_humans(r, s, tile, 1, NO_WORKS);
    }
    village->peak = planet_prosperity(village);
    planet_emit(s, events, EVENT_SETTLED, SPAR_NOBODY, index, chosen.centre, biome);
    if (s->villages == r->village.most) {
        planet_emit(s, events, EVENT_VILLAGES_FULL, SPAR_NOBODY, index, 0, 0);
    }
}

void planet_settle(const planet_rules *r, planet_state *s, spar_events *events) {
    int prosperity = planet_total_prosperity(r, s);
    while (s->settlers < r->village.most && prosperity >= planet_milestone(r, s->settlers)) {
        s->settlers++;
    }
    if (s->villages < s->settlers) {
        site best = find_site(r, s);
        if (best.centre != NONE) {
            found(r, s, best, events);
        }
    }
}
