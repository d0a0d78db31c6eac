/* The numbers that the game reports: features, metrics and derived values. */
#include "planet.h"

#define FEATURES(X)                                                                                \
    X("turn", s->turn, "Turns gone.")                                                              \
    X("turns_left", r->turns - s->turn, "Turns to come, this one included.")                       \
    X("prosperity", all.yields[FOOD] + all.yields[WEALTH] + all.yields[TECHNOLOGY],                \
      "Of all villages.")                                                                          \
    X("food", all.yields[FOOD], "That all villages collect.")                                      \
    X("wealth", all.yields[WEALTH], "That all villages collect.")                                  \
    X("technology", all.yields[TECHNOLOGY], "That all villages collect.")                          \
    X("greed", all.greed, "The highest of any village that danger does not keep busy.")            \
    X("danger", all.danger, "The highest of any village.")                                         \
    X("villages", s->villages, "Villages settled.")                                                \
    X("settlers", s->settlers - s->villages, "Settlers who wait for land.")                        \
    X("plants", tiles_count(s->sets[SET_KIND + PLANT]), "Tiles with a plant that is not dormant.") \
    X("animals", tiles_count(s->sets[SET_KIND + ANIMAL]), "Tiles with an animal.")                 \
    X("minerals", tiles_count(s->sets[SET_KIND + MINERAL]), "Tiles with a mineral.")               \
    X("room", tiles_count(tiles_but(open, s->sets[SET_BIOME + BARREN])),                           \
      "Tiles inside borders that are not barren and have a free slot.")                            \
    X("barren", tiles_count(tiles_and(open, s->sets[SET_BIOME + BARREN])),                         \
      "Barren tiles inside borders.")                                                              \
    X("boosted", all.boosted, "Villages that are boosted.")                                        \
    X("aspect_level", aspect_level(r, s, seat),                                                    \
      "The highest level of its giants' aspect abilities, from 1.")                                \
    X("queued", planet_queued(r, s, seat), "Its intents, begun or not.")                           \
    X("goal", s->goals[seat], "Its secret goal, as a row of goals from 1, or 0.")                  \
    for (int biome = 1; biome < r->biome_count; biome++) {                                         \
        if (r->biomes[biome].resource != NONE) {                                                   \
            X(spar_setup_format(setup, "%s_villages", r->biome_names[biome]), all.by_biome[biome], \
              "Villages of that biome.")                                                           \
        }                                                                                          \
    }

#define METRICS(X)                                                                                 \
    X("prosperity", planet_total_prosperity(r, s),                                                 \
      "Food, wealth and technology together, in all villages.")                                    \
    PLANET_GOAL_METRICS(X)                                                                         \
    X("rebellions", s->rebellions, "Attacks on a giant.")                                          \
    X("razed", s->razed, "Tiles that lost their sources to war or danger.")                        \
    X("awe", planet_total(r, s, AWE), "That all villages collect.")                                \
    X("danger", planet_total(r, s, DANGER), "That all villages collect.")                          \
    X("dropped", s->dropped, "Orders that came to nothing.")                                       \
    X("points", points[seat],                                                                      \
      "Its credit and secret goal, or in co-op the prosperity and all goals.")                     \
    X("lead", points[seat] - planet_mark(r, points, seat),                                         \
      "Its points less the best rival's, or in co-op less the par.")

static int aspect_level(const planet_rules *r, const planet_state *s, int seat) {
    int first = planet_first_giant(r, seat);
    int level = 0;
    for (int resource = 0; resource < RESOURCES; resource++) {
        int ability = r->orders[FIRST_ASPECT_ORDER + 2 * resource].ability;
        for (int giant = first; giant < first + r->crew_size; giant++) {
            if (planet_can(r, s, giant, ability)) {
                level = spar_max(level, 1 + planet_level(r, s, giant, ability));
            }
        }
    }
    return level;
}

typedef struct census {
    int yields[RESOURCES];
    int greed;
    int danger;
    int boosted;
    uint8_t by_biome[MAX_BIOMES];
} census;

static census count_villages(const planet_rules *r, const planet_state *s) {
    census all = {0};
    for (int i = 0; i < s->villages; i++) {
        const planet_village *village = &planet_villages(r, s)[i];
        for (int resource = 0; resource < RESOURCES; resource++) {
            all.yields[resource] += village->yields[resource];
        }
        int danger = planet_danger(r, village);
        all.greed = spar_max(all.greed, danger < r->danger.busy ? village->greed : 0);
        all.danger = spar_max(all.danger, danger);
        all.boosted += s->turn < village->boost;
        all.by_biome[planet_tiles(r, s)[village->centre].biome]++;
    }
    return all;
}

void planet_features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const planet_rules *r = data;
    const planet_state *s = (const planet_state *)view;
    census all = count_villages(r, s);
    tile_set open = tiles_and(s->sets[SET_CLAIMED], s->sets[SET_OPEN]);
    FEATURES(SPAR_WRITE_VALUE);
}

void planet_metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const planet_rules *r = data;
    const planet_state *s = (const planet_state *)state;
    int64_t points[MAX_SEATS];
    planet_points(r, s, points);
    METRICS(SPAR_WRITE_VALUE);
}

void planet_declare_measures(const planet_rules *r, spar_setup *setup) {
    FEATURES(SPAR_DECLARE_FEATURE);
    METRICS(SPAR_DECLARE_METRIC);
    spar_setup_live_metrics(setup);
    spar_setup_role(setup, "lead", "lead");
    spar_setup_role(setup, "margin", "lead");
    spar_setup_derived(setup, "tiles", r->tile_count, 1, "The tiles of the planet.");
    spar_setup_derived(setup, "animal_tiles", tiles_count(r->balls[1][r->animal_radius]), 1,
                       "The tiles that an animal on t1 reaches.");
    spar_setup_derived(setup, "last_milestone", planet_milestone(r, r->village.most - 1), 1,
                       "The prosperity at which the last settler appears.");
}
