/* Reads the tables of biomes, elements, races and goals, whose rows name each other. */
#include "rules.h"

int planet_look_up(spar_setup *setup, const char *path, const char *name, const char *const *names,
                   int count) {
    for (int i = 0; i < count; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    const char *known = count ? names[0] : "none";
    for (int i = 1; i < count; i++) {
        known = spar_setup_format(setup, "%s, %s", known, names[i]);
    }
    spar_setup_fail(setup, "%s: '%.60s' is not one of: %s", path, name, known);
    return NONE;
}

int planet_read_name(spar_setup *setup, const char *row, const char *column,
                     const char *const *names, int count) {
    const char *name = spar_setup_text(setup, "%s.%s", row, column);
    if (!*name) {
        return NONE;
    }
    return planet_look_up(setup, spar_setup_format(setup, "%s.%s", row, column), name, names,
                          count);
}

int planet_read_biome(const planet_rules *r, spar_setup *setup, const char *row) {
    int found = planet_read_name(setup, row, "biome", r->biome_names + 1, r->biome_count - 1);
    return found == NONE ? NONE : found + 1;
}

int planet_read_element(const planet_rules *r, spar_setup *setup, const char *row) {
    return planet_read_name(setup, row, "element", r->element_names, r->element_rows);
}

static void read_biome(planet_rules *r, spar_setup *setup, int index) {
    planet_biome *biome = &r->biomes[index];
    const char *row = spar_setup_format(setup, "biomes.%s", r->biome_names[index]);
    biome->climate = spar_setup_choice(setup, "%s.climate", row);
    biome->resource = spar_setup_choice(setup, "%s.village", row) - 1;
    biome->moisture = spar_setup_int(setup, "%s.moisture", row);
    biome->dormant = planet_read_name(setup, row, "dormant", planet_kind_names, KINDS);
    biome->element = planet_read_element(r, setup, row);
    biome->colour = (spar_colour)(SPAR_BLUE + spar_setup_choice(setup, "%s.colour", row));
    biome->patch = planet_nearest_sets(r, setup, spar_setup_int(setup, "%s.spread", row));
    biome->reach = planet_nearest_sets(r, setup, spar_setup_int(setup, "%s.reach", row));
}

static void read_elements(planet_rules *r, spar_setup *setup) {
    for (int i = 0; i < r->element_rows; i++) {
        const char *row = spar_setup_format(setup, "elements.%s", r->element_names[i]);
        r->elements[i].biome = planet_read_biome(r, setup, row);
        r->elements[i].wells = spar_setup_int(setup, "%s.wells", row);
    }
    r->element_count = r->variants.magic ? r->element_rows : 0;
}

static void read_races(planet_rules *r, spar_setup *setup) {
    int rows = spar_setup_count_within(setup, "races", 0, MAX_RACES);
    for (int i = 0; i < rows; i++) {
        planet_race *race = &r->races[i];
        race->name = spar_setup_key(setup, i, "races");
        const char *row = spar_setup_format(setup, "races.%s", race->name);
        race->breaks = spar_setup_choice(setup, "%s.breaks", row);
        race->climate = spar_setup_choice(setup, "%s.climate", row);
        race->biome = planet_read_biome(r, setup, row);
        race->element = planet_read_element(r, setup, row);
    }
    r->race_count = r->variants.races ? rows : 0;
}

static void read_goals(planet_rules *r, spar_setup *setup) {
    r->goal_count = spar_setup_count_within(setup, "goals", 0, MAX_GOALS);
    for (int i = 0; i < r->goal_count; i++) {
        planet_goal *goal = &r->goals[i];
        goal->name = spar_setup_key(setup, i, "goals");
        goal->measure = spar_setup_choice(setup, "goals.%s.metric", goal->name);
        goal->at_least = spar_setup_int(setup, "goals.%s.at_least", goal->name);
        goal->points = spar_setup_int(setup, "goals.%s.points", goal->name);
    }
    if (r->secret_goals && !r->goal_count) {
        spar_setup_fail(setup, "secret_goals: the table goals has no row to deal");
    }
}

/* A biome's name is also an action, an ability, a plan, a tag and a partner of symbioses. */
static void check_biome_name(const planet_rules *r, spar_setup *setup, const char *name) {
    bool is_taken = strncmp(name, "call_", 5) == 0 || strncmp(name, "settle_", 7) == 0 ||
                    strncmp(name, "bring_", 6) == 0 ||
                    (name[0] == 't' && name[1] && !name[1 + strspn(name + 1, "0123456789")]);

    for (int order = 0; order < FIRST_LAND_ORDER; order++) {
        is_taken |= strcmp(name, r->orders[order].name) == 0;
    }
    if (is_taken) {
        spar_setup_fail(setup, "biomes.%s: the game itself uses that name", name);
    }
}

void planet_read_content(planet_rules *r, spar_setup *setup) {
    r->element_rows = spar_setup_count_within(setup, "elements", 0, MAX_ELEMENTS);
    for (int i = 0; i < r->element_rows; i++) {
        r->element_names[i] = spar_setup_key(setup, i, "elements");
    }
    r->biome_names[BARREN] = "barren";
    r->biomes[BARREN] = (planet_biome){ANY_CLIMATE, NONE, 0, NONE, NONE, SPAR_GREY};
    r->biome_count = 1 + spar_setup_count_within(setup, "biomes", 0, MAX_BIOMES - 1);
    for (int biome = 1; biome < r->biome_count; biome++) {
        r->biome_names[biome] = spar_setup_key(setup, biome - 1, "biomes");
        read_biome(r, setup, biome);
    }
    planet_list_orders(r, setup);
    spar_setup_refuse_keys(setup, "biomes",
                           "barren|wait|plant|animal|mineral|village|development|calm|renew|serve|"
                           "source|terraform|direct|aspect|aspect_a|aspect_b|food_aspect|"
                           "wealth_aspect|technology_aspect");
    for (int biome = 1; biome < r->biome_count; biome++) {
        check_biome_name(r, setup, r->biome_names[biome]);
    }
    read_elements(r, setup);
    read_races(r, setup);
    read_goals(r, setup);
}
