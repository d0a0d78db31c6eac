/* The terrain: its types and biomes, which are data, and the seeded map that a match starts on. */
#include "territory.h"

static int count_rows(spar_setup *setup, const char *table, int least, int most) {
    int rows = spar_setup_count(setup, "%s", table);
    if (rows < least || rows > most) {
        spar_setup_fail(setup, "%s: expected %d to %d rows, not %d", table, least, most, rows);
        return 0;
    }
    return rows;
}

static void read_biomes(land_rules *r, spar_setup *setup) {
    r->biome_count = count_rows(setup, "biomes", 1, MAX_BIOMES);
    for (int biome = 0; biome < r->biome_count; biome++) {
        const char *name = spar_setup_key(setup, biome, "biomes");
        if (strcmp(name, "any") == 0) {
            spar_setup_fail(setup, "biomes.any: the game itself uses the name 'any'");
        }
        r->biome_names[biome] = name;
        r->special_percent[biome] = spar_setup_int(setup, "biomes.%s.special_percent", name);
    }
}

static void join_pools(const land_rules *r, spar_setup *setup, land_type *type) {
    const char *biome = spar_setup_text(setup, "types.%s.biome", type->name);
    bool is_known = false;
    for (int i = 0; i < r->biome_count; i++) {
        if (strcmp(biome, "any") == 0 || strcmp(biome, r->biome_names[i]) == 0) {
            type->weight[i] = spar_setup_int(setup, "types.%s.weight", type->name);
            is_known = true;
        }
    }
    if (!is_known) {
        spar_setup_fail(setup, "types.%s.biome: '%s' is neither a row of biomes nor 'any'",
                        type->name, biome);
    }
}

static land_type read_type(const land_rules *r, spar_setup *setup, const char *name) {
    land_type type = {.name = name};
    if (strcmp(name, "generic") == 0) {
        spar_setup_fail(setup, "types.generic: the game itself uses the name 'generic'");
    }
    type.effect = spar_setup_choice(setup, "types.%s.effect", name);
    type.power = spar_setup_int(setup, "types.%s.power", name);
    int rule = spar_setup_choice(setup, "types.%s.rule", name);
    int setting = spar_setup_int(setup, "types.%s.setting", name) - 1;
    type.duty = rule < RULE_PRODUCER ? rule : DUTY_TOWER;
    type.duty = rule == RULE_PRODUCER ? DUTY_PRODUCE + setting : type.duty;
    join_pools(r, setup, &type);
    return type;
}

static void price_units(land_rules *r, int type) {
    int percent = land_max(0, 100 - land_power(r, type, EFFECT_TRAINING));
    for (int unit = 0; unit < PATH_TYPES; unit++) {
        for (int i = 0; i < RESOURCES; i++) {
            for (int count = 1; count <= MAX_LEVEL; count++) {
                r->types[type].costs[unit][count][i] =
                    r->units[unit].cost[i] * percent / 100 * count;
            }
            r->units[unit].needs |= (unsigned)(r->units[unit].cost[i] > 0) << i;
        }
    }
}

static void size_pools(const land_rules *r, land_type *type) {
    int pool = r->hp_per_level * (type->effect == EFFECT_NEXUS ? r->nexus_hp_factor : 1);
    for (int duty = 0; duty < DUTIES; duty++) {
        type->pools[duty] = pool * (land_is_home(duty) ? r->home_hp_factor : 1);
    }
}

void land_read_terrain(land_rules *r, spar_setup *setup) {
    r->radius = spar_setup_int(setup, "map.radius");
    r->wild_stock = land_min(spar_setup_int(setup, "map.wild_stock"), r->cap_per_level);
    read_biomes(r, setup);
    r->types[GENERIC].name = "generic";
    r->type_count = 1 + count_rows(setup, "types", 0, MAX_TYPES - 1);
    for (int type = 1; type < r->type_count; type++) {
        r->types[type] = read_type(r, setup, spar_setup_key(setup, type - 1, "types"));
    }
    for (int type = 0; type < r->type_count; type++) {
        price_units(r, type);
        size_pools(r, &r->types[type]);
        r->types[type].yield = 100 + land_power(r, type, EFFECT_YIELD);
    }
    const char *centre = spar_setup_text(setup, "map.centre");
    while (r->centre_type < r->type_count && strcmp(r->types[r->centre_type].name, centre) != 0) {
        r->centre_type++;
    }
    if (r->centre_type == r->type_count) {
        spar_setup_fail(setup, "map.centre: '%s' is neither a row of types nor 'generic'", centre);
    }
}

/* A tile belongs to the biome with the nearest heart, and each heart has a twin for every seat. */
static int biome_of(const land_rules *r, const int *hearts, int tile) {
    int best = 0;
    int least = MAX_TILES;
    for (int biome = 0; biome < r->biome_count; biome++) {
        for (int seat = 0; seat < r->seats; seat++) {
            int distance = land_distance(r, tile, r->frames[seat].order[hearts[biome]]);
            best = distance < least ? biome : best;
            least = land_min(least, distance);
        }
    }
    return best;
}

/* It always draws twice, so that one changed share does not reshuffle the rest of the map. */
static int roll_type(const land_rules *r, spar_rng *rng, int biome) {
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

static void lay_tile(const land_rules *r, land_state *s, int at, int biome, int type) {
    land_tile *tile = land_tile_at(r, s, at);
    land_biomes(r, s)[at] = (uint8_t)biome;
    tile->level = 1;
    tile->type = (uint8_t)type;
    tile->hp = r->types[type].effect == EFFECT_NEXUS ? land_full_hp(r, tile) : 0;
    for (int i = 0; i < RESOURCES; i++) {
        tile->stock[i] = r->wild_stock;
    }
}

/* Seat 0's order reaches each set of twins first at the one nearest its own home. */
static void roll_map(const land_rules *r, land_state *s) {
    int hearts[MAX_BIOMES];
    for (int biome = 0; biome < r->biome_count; biome++) {
        hearts[biome] = spar_rng_below(&s->map, r->tiles);
    }
    for (int rank = 0; rank < r->tiles; rank++) {
        int at = r->frames[0].order[rank];
        if (land_tile_at(r, s, at)->level) {
            continue;
        }
        int biome = biome_of(r, hearts, at);
        int type = land_distance(r, at, r->frames[0].home) > 1 ? roll_type(r, &s->map, biome) : 0;
        for (int seat = 0; seat < r->seats; seat++) {
            lay_tile(r, s, r->frames[seat].order[rank], biome,
                     at == r->tiles / 2 ? r->centre_type : type);
        }
    }
}

static void settle(const land_rules *r, land_state *s, int seat) {
    const land_frame *frame = &r->frames[seat];
    land_side *side = land_side_of(r, s, seat);
    land_tile *home = land_tile_at(r, s, frame->home);
    home->owner = (uint8_t)(seat + 1);
    home->level = (uint8_t)r->max_level;
    home->duty = (uint8_t)(DUTY_HOME + frame->home_unit);
    home->hp = land_full_hp(r, home);
    home->due = (uint16_t)r->spawn_seconds;
    side->flag = NOWHERE;
    side->top_level = (uint8_t)r->spawn_level;
    for (int type = 0; type < PATH_TYPES; type++) {
        if (frame->start[type]) {
            land_stacks(r, side)[side->stack_count++] = (land_stack){
                frame->start[type], .tile = frame->home, .type = type, .level = r->spawn_level};
        }
    }
}

void land_start(const void *data, spar_state *state, spar_events *events) {
    const land_rules *r = data;
    land_state *s = (land_state *)state;
    roll_map(r, s);
    for (int seat = 0; seat < r->seats; seat++) {
        settle(r, s, seat);
    }
    for (int at = 0; at < r->tiles; at++) {
        land_sight sight = land_sight_of(r, land_tile_at(r, s, at));
        for (int seat = 0; seat < r->seats; seat++) {
            land_sights(land_side_of(r, s, seat))[at] = sight;
        }
    }
    land_begin_turn(r, s);
}
