/* The numbers that the game reports: features, metrics and derived values. */
#include "plans.h"

#define FEATURES(X)                                                                                \
    X("seconds", territory_now(s), "Time played.")                                                 \
    X("tiles", side->tiles, "Tiles that it owns.")                                                 \
    X("home_percent", territory_home_hp(r, s, seat) * 100 / territory_whole_hp(r, DUTY_HOME),      \
      "What is left of its home base, over all levels.")                                           \
    X("might", side->might, "Its army's health, in level-0 army units.")                           \
    X("foes", side->foes, "The might of the other seats' army and defenders in sight.")            \
    X("known_foes", side->known_foes,                                                              \
      "That, and what it last saw on tiles that are now in the fog.")                              \
    X("threat", side->threat, "The part of `foes` within three hexes of its home.")                \
    X("attacking", is_attacking(&p),                                                               \
      "1 while its flag is nearer to the nearest rival's home than to its own.")                   \
    X("gatherers", side->units[GATHERER], "Its gatherers, as the turn began.")                     \
    X("engineers", side->units[ENGINEER], "Its engineers.")                                        \
    X("defenders", side->units[DEFENDER], "Its defenders.")                                        \
    X("plots", base.owned, "The plots that it owns, up to the first that it does not.")            \
    X("free_plots", base.free,                                                                     \
      "Those of them, besides the gate, whose first rule is still to be set.")                     \
    X("projects", base.projects, "Projects on those plots.")                                       \
    X("producers", base.producers, "Producers on them.")                                           \
    X("towers", base.towers, "Towers on them.")                                                    \
    X("army_spawners", base.spawners[ARMY],                                                        \
      "Those of them that spawn army, besides the home base.")                                     \
    X("gatherer_spawners", base.spawners[GATHERER], "The same for gatherers.")                     \
    X("engineer_spawners", base.spawners[ENGINEER], "The same for engineers.")                     \
    X("defender_spawners", base.spawners[DEFENDER], "The same for defenders.")                     \
    X("army_rate", base.army_rate,                                                                 \
      "The army that they and the home base spawn in a cycle, if supplied.")                       \
    X("shortfall", base.shortfall,                                                                 \
      "What they lack of the scarcest resource, in percent of a level-1 producer.")                \
    X("gate_level", gate ? gate->level : 0, "The level of its gate, or 0 if that is not its own.") \
    X("next_merge_units",                                                                          \
      units_in_one(r, spar_min(r->max_level, gate ? gate->level + 1 : UPGRADE_LEVEL)),             \
      "New units in one of the gate's level, if it were a level higher.")

#define METRICS(X)                                                                                 \
    X("tiles", side->tiles, "Tiles that it owns.")                                                 \
    X("tile_levels", side->levels, "The sum of their levels.")                                     \
    X("level_lead", side->levels - most, "That sum less the largest of another seat.")             \
    X("home_hp", territory_home_hp(r, s, seat),                                                    \
      "The damage that its home base can still take, over all levels.")                            \
    X("siege_seconds", side->siege_rounds / r->rounds_per_second,                                  \
      "The time for which its home base was under attack.")                                        \
    X("might", side->might, "Its army's health, in level-0 army units.")                           \
    X("units_spawned", side->spawned, "Units spawned, besides scouts.")                            \
    X("top_unit_level", side->top_level, "The highest level that any of its units reached.")       \
    X("delivered", side->delivered, "Resources that its gatherers dropped at consumers.")          \
    X("captures", side->captures, "Tiles taken from other seats.")                                 \
    X("projects_done", side->projects[0] + side->projects[1] + side->projects[2],                  \
      "Projects finished.")                                                                        \
    X("rules_changed", side->projects[PROJECT_RULE - 1], "Those of them that changed a rule.")     \
    X("levels_raised", side->projects[PROJECT_RAISE - 1], "Those that raised a level.")            \
    X("tiles_converted", side->projects[PROJECT_CONVERT - 1], "Those that made a tile special.")   \
    X("relayed", side->worked[RULE_PASS], "Units that its pass-through tiles sent on.")            \
    X("spawned_army", side->worked[RULE_SPAWN + ARMY],                                             \
      "Units from its tiles with the rule spawn army.")                                            \
    X("spawned_gatherers", side->worked[RULE_SPAWN + GATHERER], "The same for gatherers.")         \
    X("spawned_engineers", side->worked[RULE_SPAWN + ENGINEER], "The same for engineers.")         \
    X("spawned_defenders", side->worked[RULE_SPAWN + DEFENDER], "The same for defenders.")         \
    X("produced", side->worked[RULE_PRODUCER], "Resources from its producers.")                    \
    X("merged", side->worked[RULE_UPGRADE], "Units that its upgrade tiles merged.")                \
    X("tower_scouts", side->worked[RULE_TOWER], "Scouts from its towers.")                         \
    X("trickled", side->worked[RULE_HOME], "Resources from its home base.")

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
    FEATURES(SPAR_WRITE_VALUE);
}

void territory_metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const territory_rules *r = data;
    const territory_state *s = (const territory_state *)state;
    const territory_side *side = territory_side_of(r, s, seat);
    int most = 0;
    for (int other = 0; other < r->seats; other++) {
        most = spar_max(most, other == seat ? 0 : territory_side_of(r, s, other)->levels);
    }
    METRICS(SPAR_WRITE_VALUE);
}

void territory_declare_measures(const territory_rules *r, spar_setup *setup) {
    FEATURES(SPAR_DECLARE_FEATURE);
    METRICS(SPAR_DECLARE_METRIC);
    spar_setup_live_metrics(setup);
    spar_setup_role(setup, "lead", "level_lead");
    spar_setup_role(setup, "margin", "level_lead");
    spar_setup_role(setup, "time_limit", "time_limit");
    spar_setup_role(setup, "staples", "army+gatherer+producer");
    spar_setup_derived(setup, "tile_total_hp", territory_whole_hp(r, DUTY_PASS), 1,
                       "The damage that takes a generic tile from the top level to its capture.");
    spar_setup_derived(setup, "home_total_hp", territory_whole_hp(r, DUTY_HOME), 1,
                       "The same for a home base.");
    spar_setup_derived(setup, "stockpile_cap_top", (int64_t)r->cap_per_level * r->max_level, 1,
                       "How much of each resource a top-level tile stores.");
    spar_setup_derived(setup, "raw_units_per_top_unit", units_in_one(r, r->max_level), 1,
                       "The new units that a top-level upgrade tile merges into one of its level.");
}
