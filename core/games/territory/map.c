/* The seeded map that a match starts on. */
#include "territory.h"

/* A tile belongs to the biome with the nearest heart, and each heart has a twin for every seat. */
static int biome_of(const territory_rules *r, const int *hearts, int tile) {
    int best = 0;
    int least = MAX_TILES;
    for (int biome = 0; biome < r->biome_count; biome++) {
        for (int seat = 0; seat < r->seats; seat++) {
            int distance = territory_distance(r, tile, r->frames[seat].order[hearts[biome]]);
            if (distance < least) {
                best = biome;
                least = distance;
            }
        }
    }
    return best;
}

/* It always draws twice, so that one changed share does not reshuffle the rest of the map. */
static int roll_type(const territory_rules *r, spar_rng *rng, int biome) {
    int total = 0;
    for (int type = 0; type < r->type_count; type++) {
        total += r->types[type].weight[biome];
    }
    bool is_special = spar_rng_below(rng, 100) < r->special_percent[biome];
    int left = (int)((uint64_t)spar_rng_next(rng) * (uint64_t)total >> 32);
    for (int type = 0; is_special && type < r->type_count; type++) {
        left -= r->types[type].weight[biome];
        if (left < 0) {
            return type;
        }
    }
    return GENERIC;
}

static void lay_tile(const territory_rules *r, territory_state *s, int at, int biome, int type) {
    territory_tile *tile = territory_tile_at(r, s, at);
    territory_biomes(r, s)[at] = (uint8_t)biome;
    tile->level = 1;
    tile->type = (uint8_t)type;
    tile->hp = r->types[type].effect == EFFECT_NEXUS ? territory_full_hp(r, tile) : 0;
    for (int i = 0; i < RESOURCES; i++) {
        tile->stock[i] = r->wild_stock;
    }
}

/* Seat 0's order reaches each set of twins first at the one nearest its own home. */
static void roll_map(const territory_rules *r, territory_state *s) {
    int hearts[MAX_BIOMES];
    for (int biome = 0; biome < r->biome_count; biome++) {
        hearts[biome] = spar_rng_below(&s->map, r->tiles);
    }
    for (int rank = 0; rank < r->tiles; rank++) {
        int at = r->frames[0].order[rank];
        if (territory_tile_at(r, s, at)->level) {
            continue;
        }
        int biome = biome_of(r, hearts, at);
        int type =
            territory_distance(r, at, r->frames[0].home) > 1 ? roll_type(r, &s->map, biome) : 0;
        for (int seat = 0; seat < r->seats; seat++) {
            lay_tile(r, s, r->frames[seat].order[rank], biome,
                     at == r->tiles / 2 ? r->centre_type : type);
        }
    }
}

static void settle(const territory_rules *r, territory_state *s, int seat) {
    const territory_frame *frame = &r->frames[seat];
    territory_side *side = territory_side_of(r, s, seat);
    territory_tile *home = territory_tile_at(r, s, frame->home);
    home->owner = (uint8_t)(seat + 1);
    home->level = (uint8_t)r->max_level;
    home->duty = (uint8_t)(DUTY_HOME + frame->home_unit);
    home->hp = territory_full_hp(r, home);
    home->due = (uint16_t)r->spawn_seconds;
    side->flag = NOWHERE;
    side->top_level = (uint8_t)r->spawn_level;
    for (int type = 0; type < PATH_TYPES; type++) {
        if (frame->start[type]) {
            territory_stacks(r, side)[side->stack_count++] = (territory_stack){
                frame->start[type], .tile = frame->home, .type = type, .level = r->spawn_level};
        }
    }
}

void territory_start(const void *data, spar_state *state, spar_events *events) {
    const territory_rules *r = data;
    territory_state *s = (territory_state *)state;
    roll_map(r, s);
    for (int seat = 0; seat < r->seats; seat++) {
        settle(r, s, seat);
    }
    for (int at = 0; at < r->tiles; at++) {
        territory_sight sight = territory_sight_of(r, territory_tile_at(r, s, at));
        for (int seat = 0; seat < r->seats; seat++) {
            territory_sights(territory_side_of(r, s, seat))[at] = sight;
        }
    }
    territory_begin_turn(r, s);
}
