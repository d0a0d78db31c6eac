/* The numbers that the game reports: features, metrics and derived values. */
#include "planet.h"

typedef struct measure {
    const char *name;
    const char *help;
} measure;

/* planet_features and planet_metrics write their values in the order of these two lists. */
static const measure features[] = {
    {"turn", "Turns gone."},
    {"turns_left", "Turns to come, this one included."},
    {"prosperity", "Of all villages."},
    {"food", "That all villages collect."},
    {"wealth", "That all villages collect."},
    {"technology", "That all villages collect."},
    {"greed", "The highest of any village that danger does not keep busy."},
    {"danger", "The highest of any village."},
    {"villages", "Villages settled."},
    {"settlers", "Settlers who wait for land."},
    {"plants", "Tiles with a plant that is not dormant."},
    {"animals", "Tiles with an animal."},
    {"minerals", "Tiles with a mineral."},
    {"room", "Tiles inside borders that are not barren and have a free slot."},
    {"barren", "Barren tiles inside borders."},
    {"boosted", "Villages that are boosted."},
    {"aspect_level", "The highest level of its giants' aspect abilities, from 1."},
    {"queued", "Its intents, begun or not."},
    {"goal", "Its secret goal, as a row of goals from 1, or 0."},
    {0},
};

static const measure metrics[] = {
    {"prosperity", "Food, wealth and technology together, in all villages."},
    {"food", "That all villages collect."},
    {"wealth", "That all villages collect."},
    {"technology", "That all villages collect."},
    {"villages", "Villages settled."},
    {"developments", "Developments built."},
    {"transmutations", "Transmutations, by all seats."},
    {"sublime_aspects", "Sublime aspects added, by all seats."},
    {"wars", "Attacks of one village on another."},
    {"rebellions", "Attacks on a giant."},
    {"razed", "Tiles that lost their sources to war or danger."},
    {"awe", "That all villages collect."},
    {"danger", "That all villages collect."},
    {"dropped", "Orders that came to nothing."},
    {"points", "Its credit and secret goal, or in co-op the prosperity and all goals."},
    {"lead", "Its points less the best rival's, or in co-op less the par."},
    {0},
};

static int count_boosted(const planet_rules *r, const planet_state *s) {
    int count = 0;
    for (int i = 0; i < s->villages; i++) {
        count += s->turn < planet_villages(r, s)[i].boost;
    }
    return count;
}

static int aspect_level(const planet_rules *r, const planet_state *s, int seat) {
    int first = planet_first_giant(r, seat);
    int level = 0;
    for (int resource = 0; resource < RESOURCES; resource++) {
        int ability = r->orders[FIRST_ASPECT_ORDER + 2 * resource].ability;
        for (int giant = first; giant < first + r->crew_size; giant++) {
            if (planet_can(r, giant, ability)) {
                level = planet_max(level, 1 + planet_level(r, s, giant, ability));
            }
        }
    }
    return level;
}

static int64_t *write_villages(const planet_rules *r, const planet_state *s, int64_t *values) {
    int sums[RESOURCES] = {0};
    int greed = 0;
    int danger = 0;
    for (int i = 0; i < s->villages; i++) {
        const planet_village *village = &planet_villages(r, s)[i];
        for (int resource = 0; resource < RESOURCES; resource++) {
            sums[resource] += village->yields[resource];
        }
        greed = planet_max(greed, planet_danger(r, village) < r->danger.busy ? village->greed : 0);
        danger = planet_max(danger, planet_danger(r, village));
    }
    *values++ = sums[FOOD] + sums[WEALTH] + sums[TECHNOLOGY];
    for (int resource = 0; resource < RESOURCES; resource++) {
        *values++ = sums[resource];
    }
    *values++ = greed;
    *values++ = danger;
    return values;
}

void planet_features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const planet_rules *r = data;
    const planet_state *s = (const planet_state *)view;
    *values++ = s->turn;
    *values++ = r->turns - s->turn;
    values = write_villages(r, s, values);
    *values++ = s->villages;
    *values++ = s->settlers - s->villages;
    for (int kind = 0; kind < KINDS; kind++) {
        *values++ = tiles_count(s->sets[SET_KIND + kind]);
    }
    tile_set open = tiles_and(s->sets[SET_CLAIMED], s->sets[SET_OPEN]);
    *values++ = tiles_count(tiles_but(open, s->sets[SET_BIOME + BARREN]));
    *values++ = tiles_count(tiles_and(open, s->sets[SET_BIOME + BARREN]));
    *values++ = count_boosted(r, s);
    *values++ = aspect_level(r, s, seat);
    *values++ = planet_queued(r, s, seat);
    *values++ = s->goals[seat];
    uint8_t settled[MAX_BIOMES] = {0};
    for (int i = 0; i < s->villages; i++) {
        settled[planet_tiles(r, s)[planet_villages(r, s)[i].centre].biome]++;
    }
    for (int biome = 1; biome < r->biome_count; biome++) {
        if (r->biomes[biome].resource != NONE) {
            *values++ = settled[biome];
        }
    }
}

void planet_metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const planet_rules *r = data;
    const planet_state *s = (const planet_state *)state;
    *values++ = planet_total_prosperity(r, s);
    planet_goal_measures(r, s, values);
    values += GOAL_MEASURES;
    *values++ = s->rebellions;
    *values++ = s->razed;
    *values++ = planet_total(r, s, AWE);
    *values++ = planet_total(r, s, DANGER);
    *values++ = s->dropped;
    int64_t points[MAX_SEATS];
    planet_points(r, s, points);
    *values++ = points[seat];
    *values = points[seat] - planet_mark(r, points, seat);
}

void planet_declare_measures(const planet_rules *r, spar_setup *setup) {
    for (const measure *feature = features; feature->name; feature++) {
        spar_setup_feature(setup, feature->name, feature->help);
    }
    for (int biome = 1; biome < r->biome_count; biome++) {
        if (r->biomes[biome].resource != NONE) {
            spar_setup_feature(setup,
                               spar_setup_format(setup, "%s_villages", r->biome_names[biome]),
                               "Villages of that biome.");
        }
    }
    for (const measure *metric = metrics; metric->name; metric++) {
        spar_setup_metric(setup, metric->name, metric->help);
    }
    spar_setup_role(setup, "lead", "lead");
    spar_setup_role(setup, "margin", "lead");
    spar_setup_derived(setup, "tiles", r->tile_count, 1, "The tiles of the planet.");
    spar_setup_derived(setup, "animal_tiles", tiles_count(r->balls[1][r->animal_radius]), 1,
                       "The tiles that an animal on t1 reaches.");
    spar_setup_derived(setup, "last_milestone", planet_milestone(r, r->village.most - 1), 1,
                       "The prosperity at which the last settler appears.");
}
