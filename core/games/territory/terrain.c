/* Reads the tables of tile types and biomes. */
#include "rules.h"

static void read_biomes(territory_rules *r, spar_setup *setup) {
    r->biome_count = spar_setup_count_within(setup, "biomes", 1, MAX_BIOMES);
    spar_setup_refuse_keys(setup, "biomes", "any");
    for (int biome = 0; biome < r->biome_count; biome++) {
        const char *name = spar_setup_key(setup, biome, "biomes");
        r->biome_names[biome] = name;
        r->special_percent[biome] = spar_setup_int(setup, "biomes.%s.special_percent", name);
    }
}

static void join_pools(const territory_rules *r, spar_setup *setup, territory_type *type) {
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

static territory_type read_type(const territory_rules *r, spar_setup *setup, const char *name) {
    territory_type type = {.name = name};
    type.effect = spar_setup_choice(setup, "types.%s.effect", name);
    type.power = spar_setup_int(setup, "types.%s.power", name);
    int rule = spar_setup_choice(setup, "types.%s.rule", name);
    int setting = spar_setup_int(setup, "types.%s.setting", name) - 1;
    type.duty = rule < RULE_PRODUCER ? rule : DUTY_TOWER;
    if (rule == RULE_PRODUCER) {
        type.duty = DUTY_PRODUCE + setting;
    }
    join_pools(r, setup, &type);
    return type;
}

static void price_units(territory_rules *r, int type) {
    int percent = spar_max(0, 100 - territory_power(r, type, EFFECT_TRAINING));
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

static void size_pools(const territory_rules *r, territory_type *type) {
    int pool = r->hp_per_level * (type->effect == EFFECT_NEXUS ? r->nexus_hp_factor : 1);
    for (int duty = 0; duty < DUTIES; duty++) {
        type->pools[duty] = pool * (territory_is_home(duty) ? r->home_hp_factor : 1);
    }
}

void territory_read_terrain(territory_rules *r, spar_setup *setup) {
    r->wild_stock = spar_min(spar_setup_int(setup, "map.wild_stock"), r->cap_per_level);
    read_biomes(r, setup);
    r->types[GENERIC].name = "generic";
    r->type_count = 1 + spar_setup_count_within(setup, "types", 0, MAX_TYPES - 1);
    spar_setup_refuse_keys(setup, "types", "generic");
    for (int type = 1; type < r->type_count; type++) {
        r->types[type] = read_type(r, setup, spar_setup_key(setup, type - 1, "types"));
    }
    for (int type = 0; type < r->type_count; type++) {
        price_units(r, type);
        size_pools(r, &r->types[type]);
        r->types[type].yield = 100 + territory_power(r, type, EFFECT_YIELD);
    }
    const char *centre = spar_setup_text(setup, "map.centre");
    while (r->centre_type < r->type_count && strcmp(r->types[r->centre_type].name, centre) != 0) {
        r->centre_type++;
    }
    if (r->centre_type == r->type_count) {
        spar_setup_fail(setup, "map.centre: '%s' is neither a row of types nor 'generic'", centre);
    }
}
