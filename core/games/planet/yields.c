/* Every change to what stands on a tile, with the yields, natura and sets that follow from it.
 * A change assesses again only the sources that can feel it. */
#include "planet.h"

static void collect(planet_village *village, const planet_source *source, int times) {
    for (int yield = 0; yield < YIELDS; yield++) {
        village->yields[yield] += times * source->out[yield];
    }
    village->shares[source->maker] += times * planet_worth(source);
}

/* Adds a source's output to the villages that it reaches, or with a `sign` of -1 takes it back. */
static void deliver(const planet_rules *r, planet_state *s, int tile, const planet_source *source,
                    int sign) {
    if (planet_kind(r, source) != ANIMAL) {
        planet_village *village = planet_village_at(r, s, tile);
        if (village) {
            collect(village, source, sign);
        }
        return;
    }
    for (int i = 0; i < s->villages; i++) {
        planet_village *village = &planet_villages(r, s)[i];
        tile_set reached = tiles_and(village->border, r->balls[tile][r->animal_radius]);
        if (tiles_any(reached)) {
            collect(village, source, sign * tiles_count(reached));
        }
    }
}

static void reassess(const planet_rules *r, planet_state *s, int tile, int slot) {
    planet_source *source = &planet_sources(r, s, tile)[slot];
    planet_source before = *source;
    planet_assess(r, s, tile, slot, source);
    if (memcmp(before.out, source->out, sizeof before.out) != 0) {
        deliver(r, s, tile, &before, -1);
        deliver(r, s, tile, source, 1);
    }
}

void planet_refresh(const planet_rules *r, planet_state *s, tile_set tiles, int changes) {
    tiles = tiles_and(tiles, s->sets[SET_SOURCE]);
    for (int tile; (tile = tiles_pop(&tiles)) >= 0;) {
        const planet_source *slots = planet_sources(r, s, tile);
        bool is_ripe = false;
        for (int slot = 0; slot < r->slots; slot++) {
            if (r->species[slots[slot].species].watches & changes) {
                reassess(r, s, tile, slot);
            }
            is_ripe |= slots[slot].becomes != 0;
        }
        tiles_put(&s->sets[SET_RIPE], tile, is_ripe);
    }
}

/* The sets before SET_CLAIMED that a tile belongs in, a bit for each. */
static int memberships(const planet_rules *r, const planet_state *s, int tile) {
    const planet_tile *place = &planet_tiles(r, s)[tile];
    const planet_source *slots = planet_sources(r, s, tile);
    int used = place->homes + (place->works != NO_WORKS);
    int sets = (place->homes > 0) << SET_VILLAGE | (place->works == BUILT) << SET_DEVELOPMENT |
               (used > 0) << SET_HUMAN;
    for (const planet_source *source = slots; source < slots + r->slots; source++) {
        if (source->species) {
            const planet_species *species = &r->species[source->species];
            sets |= !species->is_dormant << (SET_KIND + species->kind) |
                    planet_has_aspect_slot(source) << (SET_SLOTTED + species->kind) |
                    (source->becomes != 0) << SET_RIPE | 1 << SET_SOURCE;
            used++;
        }
    }
    return sets | (used < r->slots) << SET_OPEN;
}

/* `before` is the tile's memberships before the change, and `stirred` what it affects anyway. */
static void announce(const planet_rules *r, planet_state *s, int tile, int before,
                     tile_set stirred) {
    int after = memberships(r, s, tile);
    for (uint32_t left = before ^ after; left;) {
        int set = spar_bits_pop32(&left);
        tiles_put(&s->sets[set], tile, after >> set & 1);
    }
    planet_refresh(r, s, stirred, WATCH_ALWAYS);
    int changes = (before ^ after) & ((1 << SET_SLOTTED) - 1);
    if (changes) {
        const planet_village *village = planet_village_at(r, s, tile);
        tile_set watchers =
            changes & r->watched_anywhere ? r->all : r->balls[tile][r->symbiosis_range];
        if (village) {
            watchers = tiles_or(watchers, village->border);
        }
        planet_refresh(r, s, tiles_but(watchers, stirred), changes);
    }
}

/* Returns the tiles on which natura may have crossed a threshold. */
static tile_set spread_natura(const planet_rules *r, planet_state *s, int tile, int amount) {
    tile_set stirred = r->balls[tile][0];
    tile_set reached = amount ? r->balls[tile][r->natura_radius] : (tile_set){0};
    for (int near; (near = tiles_pop(&reached)) >= 0;) {
        int16_t *natura = &planet_tiles(r, s)[near].natura;
        for (int kind = 0; kind < KINDS; kind++) {
            int threshold = r->effects[kind][1].threshold;
            if ((*natura >= threshold) != (*natura + amount >= threshold)) {
                tiles_put(&stirred, near, true);
            }
        }
        *natura = (int16_t)(*natura + amount);
    }
    return stirred;
}

void planet_put(const planet_rules *r, planet_state *s, int tile, int slot, planet_source source) {
    planet_source *held = &planet_sources(r, s, tile)[slot];
    int before = memberships(r, s, tile);
    deliver(r, s, tile, held, -1);
    if (source.species) {
        planet_assess(r, s, tile, slot, &source);
        deliver(r, s, tile, &source, 1);
    }
    tile_set stirred = spread_natura(r, s, tile, source.natura - held->natura);
    *held = source;
    announce(r, s, tile, before, stirred);
}

void planet_clear(const planet_rules *r, planet_state *s, int tile) {
    for (int slot = 0; slot < r->slots; slot++) {
        if (planet_sources(r, s, tile)[slot].species) {
            planet_put(r, s, tile, slot, (planet_source){0});
        }
    }
}

int planet_weakest(const planet_rules *r, const planet_state *s, int tile) {
    int slot = NONE;
    for (int kind = 0; kind < KINDS && slot == NONE; kind++) {
        slot = planet_find_kind(r, s, tile, kind, NONE);
    }
    return slot;
}

void planet_set_humans(const planet_rules *r, planet_state *s, int tile, int homes, int works) {
    int before = memberships(r, s, tile);
    planet_tiles(r, s)[tile].homes = (uint8_t)homes;
    planet_tiles(r, s)[tile].works = (uint8_t)works;
    announce(r, s, tile, before, (tile_set){0});
}

static void claim(const planet_rules *r, planet_state *s, int village, int tile) {
    planet_village *owner = &planet_villages(r, s)[village];
    tiles_put(&owner->border, tile, true);
    tiles_put(&s->sets[SET_CLAIMED], tile, true);
    planet_tiles(r, s)[tile].village = (uint8_t)(village + 1);
    owner->width++;
    tile_set near = tiles_and(s->sets[SET_SOURCE], r->balls[tile][r->animal_radius]);
    for (int other; (other = tiles_pop(&near)) >= 0;) {
        const planet_source *slots = planet_sources(r, s, other);
        for (const planet_source *source = slots; source < slots + r->slots; source++) {
            if (other == tile || planet_kind(r, source) == ANIMAL) {
                collect(owner, source, 1);
            }
        }
    }
    planet_refresh(r, s, owner->border, WATCH_BORDER);
}

void planet_claim(const planet_rules *r, planet_state *s, int village, tile_set tiles) {
    tiles = tiles_but(tiles, s->sets[SET_CLAIMED]);
    for (int tile; (tile = tiles_pop(&tiles)) >= 0;) {
        claim(r, s, village, tile);
    }
}
