/* When settlers appear, and where they settle. */
#include "planet.h"

int planet_milestone(const planet_rules *r, int settler) {
    return r->village.milestone * (settler * (settler + 1) / 2);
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
        if (spread < least) {
            best = tile;
            least = spread;
        }
    }
    return best;
}

static site find_site(const planet_rules *r, const planet_state *s) {
    tile_set vacant = tiles_and(planet_unclaimed(r, s), s->sets[SET_OPEN]);
    tile_set centres = tiles_and(vacant, planet_habitable(r, s));
    site best = {.centre = NONE, .merit = -1};
    int worth[MAX_TILES];
    for (site next; (next.centre = tiles_pop(&centres)) >= 0;) {
        int biome = planet_tiles(r, s)[next.centre].biome;
        next.homes =
            planet_extend(r, next.centre, r->balls[next.centre][0],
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
        next.border = planet_extend(r, next.centre, next.homes, planet_unclaimed(r, s),
                                    r->village.border - r->village.size);
        next.merit = merit(s, worth, next.border);
        if (next.merit > best.merit) {
            best = next;
        }
    }
    return best;
}

/* Returns the race plus one, or 0. */
static int choose_race(const planet_rules *r, const planet_state *s, int tile) {
    int climate = spar_bitset_has(s->sets[SET_WET].words, tile) ? WET : DRY;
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
    planet_claim(r, s, index, chosen.border);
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
