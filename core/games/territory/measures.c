/* The numbers that the game reports: features, metrics and derived values. */
#include "plans.h"

typedef struct measure {
    const char *name;
    const char *help;
} measure;

/* territory_features and territory_metrics write their values in the order of these two lists. */
static const measure features[] = {
    {"seconds", "Time played."},
    {"tiles", "Tiles that it owns."},
    {"home_percent", "What is left of its home base, over all levels."},
    {"might", "Its army's health, in level-0 army units."},
    {"foes", "The might of the other seats' army and defenders in sight."},
    {"known_foes", "That, and what it last saw on tiles that are now in the fog."},
    {"threat", "The part of `foes` within three hexes of its home."},
    {"attacking", "1 while its flag is nearer to the nearest rival's home than to its own."},
    {"gatherers", "Its gatherers, as the turn began."},
    {"engineers", "Its engineers."},
    {"defenders", "Its defenders."},
    {"plots", "The plots that it owns, up to the first that it does not."},
    {"free_plots", "Those of them, besides the gate, whose first rule is still to be set."},
    {"projects", "Projects on those plots."},
    {"producers", "Producers on them."},
    {"towers", "Towers on them."},
    {"army_spawners", "Those of them that spawn army, besides the home base."},
    {"gatherer_spawners", "The same for gatherers."},
    {"engineer_spawners", "The same for engineers."},
    {"defender_spawners", "The same for defenders."},
    {"army_rate", "The army that they and the home base spawn in a cycle, if supplied."},
    {"shortfall", "What they lack of the scarcest resource, in percent of a level-1 producer."},
    {"gate_level", "The level of its gate, or 0 if that is not its own."},
    {"next_merge_units", "New units in one of the gate's level, if it were a level higher."},
    {0},
};

static const measure metrics[] = {
    {"tiles", "Tiles that it owns."},
    {"tile_levels", "The sum of their levels."},
    {"level_lead", "That sum less the largest of another seat."},
    {"home_hp", "The damage that its home base can still take, over all levels."},
    {"siege_seconds", "The time for which its home base was under attack."},
    {"might", "Its army's health, in level-0 army units."},
    {"units_spawned", "Units spawned, besides scouts."},
    {"top_unit_level", "The highest level that any of its units reached."},
    {"delivered", "Resources that its gatherers dropped at consumers."},
    {"captures", "Tiles taken from other seats."},
    {"projects_done", "Projects finished."},
    {"rules_changed", "Those of them that changed a rule."},
    {"levels_raised", "Those that raised a level."},
    {"tiles_converted", "Those that made a tile special."},
    {"relayed", "Units that its pass-through tiles sent on."},
    {"spawned_army", "Units from its tiles with the rule spawn army."},
    {"spawned_gatherers", "The same for gatherers."},
    {"spawned_engineers", "The same for engineers."},
    {"spawned_defenders", "The same for defenders."},
    {"produced", "Resources from its producers."},
    {"merged", "Units that its upgrade tiles merged."},
    {"tower_scouts", "Scouts from its towers."},
    {"trickled", "Resources from its home base."},
    {0},
};

int64_t territory_home_hp(const territory_rules *r, const territory_state *s, int seat) {
    return s->out_at[seat] ? 0
                           : territory_total_hp(r, territory_tile_at(r, s, r->frames[seat].home));
}

int64_t territory_whole_hp(const territory_rules *r, int duty) {
    return (int64_t)territory_pool(r, 1, GENERIC, duty) * (r->max_level * (r->max_level + 1) / 2);
}

static int64_t units_in_one(const territory_rules *r, int level) {
    int64_t units = 1;
    for (int below = r->spawn_level; below < level; below++) {
        units *= r->ratio[level];
    }
    return units;
}

static bool is_attacking(const territory_planner *p) {
    const territory_rules *r = p->r;
    int flag = p->side->flag;
    return flag != NOWHERE &&
           territory_distance(r, flag, r->frames[territory_nearest_rival(p)].home) <
               territory_distance(r, flag, r->frames[p->seat].home);
}

void territory_features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)view;
    const territory_side *side = territory_side_of(r, s, seat);
    territory_planner p = {r, s, side, seat, SPAR_ANY_TARGET};
    territory_base base = territory_survey_base(&p);
    const territory_tile *gate = territory_own_tile(&p, territory_gate(&p));
    *values++ = territory_now(s);
    *values++ = side->tiles;
    *values++ = territory_home_hp(r, s, seat) * 100 / territory_whole_hp(r, DUTY_HOME);
    *values++ = side->might;
    *values++ = side->foes;
    *values++ = side->known_foes;
    *values++ = side->threat;
    *values++ = is_attacking(&p);
    *values++ = side->units[GATHERER];
    *values++ = side->units[ENGINEER];
    *values++ = side->units[DEFENDER];
    *values++ = base.owned;
    *values++ = base.free;
    *values++ = base.projects;
    *values++ = base.producers;
    *values++ = base.towers;
    for (int type = 0; type < PATH_TYPES; type++) {
        *values++ = base.spawners[type];
    }
    *values++ = base.army_rate;
    *values++ = base.shortfall;
    *values++ = gate ? gate->level : 0;
    *values = units_in_one(r, territory_min(r->max_level, gate ? gate->level + 1 : UPGRADE_LEVEL));
}

void territory_metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)state;
    const territory_side *side = territory_side_of(r, s, seat);
    int most = 0;
    for (int other = 0; other < r->seats; other++) {
        most = territory_max(most, other == seat ? 0 : territory_side_of(r, s, other)->levels);
    }
    *values++ = side->tiles;
    *values++ = side->levels;
    *values++ = side->levels - most;
    *values++ = territory_home_hp(r, s, seat);
    *values++ = side->siege_rounds / r->rounds_per_second;
    *values++ = side->might;
    *values++ = side->spawned;
    *values++ = side->top_level;
    *values++ = side->delivered;
    *values++ = side->captures;
    *values++ = side->projects[0] + side->projects[1] + side->projects[2];
    for (int kind = 0; kind < PROJECT_KINDS - 1; kind++) {
        *values++ = side->projects[kind];
    }
    memcpy(values, side->worked, sizeof side->worked);
}

void territory_declare_measures(const territory_rules *r, spar_setup *setup) {
    for (const measure *feature = features; feature->name; feature++) {
        spar_setup_feature(setup, feature->name, feature->help);
    }
    for (const measure *metric = metrics; metric->name; metric++) {
        spar_setup_metric(setup, metric->name, metric->help);
    }
    spar_setup_role(setup, "lead", "level_lead");
    spar_setup_role(setup, "margin", "level_lead");
    spar_setup_role(setup, "time_limit", "time_limit");
    spar_setup_derived(setup, "tile_total_hp", territory_whole_hp(r, DUTY_PASS), 1,
                       "The damage that takes a generic tile from the top level to its capture.");
    spar_setup_derived(setup, "home_total_hp", territory_whole_hp(r, DUTY_HOME), 1,
                       "The same for a home base.");
    spar_setup_derived(setup, "stockpile_cap_top", (int64_t)r->cap_per_level * r->max_level, 1,
                       "How much of each resource a top-level tile stores.");
    spar_setup_derived(setup, "raw_units_per_top_unit", units_in_one(r, r->max_level), 1,
                       "The new units that a top-level upgrade tile merges into one of its level.");
}
