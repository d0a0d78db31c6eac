/* The numbers that the game reports: features, metrics and derived values. */
#include "tower_defense.h"

#define FEATURES(X)                                                                                \
    X("wave", s->run.wave, "The wave that is about to enter, from 1.")                             \
    X("waves_left", spar_max(td_stage_of(r, s)->wave_count - s->run.wave + 1, 0),                  \
      "Authored waves still to come, this one included.")                                          \
    X("wave_size", s->run.coming.size, "Enemies in this wave.")                                    \
    X("wave_bosses", bosses, "How many of them are bosses.")                                       \
    X("wave_immune", immune, "How many of them stop a disc.")                                      \
    X("enemies", alive, "Enemies of earlier waves that are still on the path.")                    \
    X("lives", s->run.lives, "The shared lives.")                                                  \
    X("last_loss", s->run.last_loss, "Lives lost since the wave before began.")                    \
    X("gold", s->run.gold[seat], "What it can spend.")                                             \
    X("towers", spar_bits_count(s->run.owned[seat]), "Towers that it has in this run.")            \
    X("top_level", top_level, "The level of the highest of them, or 0.")                           \
    X("low_level", low_level, "The level of the lowest, or 0.")                                    \
    X("free_sites", spar_bits_count(td_free_sites(r, s)), "Sites that nobody has built on.")       \
    X("storm_in", storm.ticks_to_next, "Ticks until the next storm enters, or -1 if none will.")   \
    X("storm_left", storm.ticks_left, "Ticks until this storm has gone, or 0 in clear weather.")   \
    X("lobby", s->in_lobby, "1 while a campaign's next stage is being chosen.")                    \
    X("gems", s->gems, "The campaign's currency.")                                                 \
    X("attempts_left", r->is_campaign ? r->campaign.attempts - s->attempts : 0,                    \
      "Runs of a campaign that have not begun.")                                                   \
    X("medals", td_count_medals(r, s), "Medals earned.")                                           \
    for (int kind = 0; kind < r->kind_count; kind++) {                                             \
        X(spar_setup_format(setup, "owned_%s", r->kinds[kind].name), owned[kind],                  \
          "How many of these it has.")                                                             \
    }

#define METRICS(X)                                                                                 \
    X("wave", s->best_wave, "The highest wave reached.")                                           \
    X("lives", s->run.lives, "Lives left, in the latest run.")                                     \
    X("gold", s->run.gold[seat], "Its gold in the bank, in the latest run.")                       \
    X("kills", own->kills, "Enemies that its towers killed.")                                      \
    X("bosses", own->bosses, "Bosses among them.")                                                 \
    X("medals", td_count_medals(r, s), "Medals earned, diamond included.")                         \
    X("top_level", own->top_level, "The highest level that a tower of its reached.")               \
    X("towers", own->towers, "Towers that it built.")                                              \
    X("leaks", s->leaks, "Enemies that got through.")                                              \
    X("gems", s->gems, "The campaign's currency in the bank.")                                     \
    X("damage", total(r, own->damage), "Health that its towers took from enemies.")                \
    X("spent", total(r, own->spent), "Gold that it spent on towers, levels and cards.")            \
    X("margin", margin(r, s),                                                                      \
      "Lives left, or at none, minus the enemies still to face. In endless the waves beyond "      \
      "diamond, and in a campaign the medals beyond its goal.")                                    \
    for (int kind = 0; kind < r->kind_count; kind++) {                                             \
        X(spar_setup_format(setup, "damage_%s", r->kinds[kind].name), own->damage[kind],           \
          "Health that these towers took.")                                                        \
    }                                                                                              \
    for (int kind = 0; kind < r->kind_count; kind++) {                                             \
        X(spar_setup_format(setup, "spent_%s", r->kinds[kind].name), own->spent[kind],             \
          "Gold that it spent on these towers.")                                                   \
    }

void td_features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)view;
    int bosses = 0;
    int immune = 0;
    for (int i = 0; i <= MAX_GROUPS && s->run.coming.groups[i].count; i++) {
        const td_group *group = &s->run.coming.groups[i];
        bosses += r->breeds[group->breed].is_boss * group->count;
        immune += r->breeds[group->breed].is_bounce_immune * group->count;
    }
    int alive = 0;
    for (int i = 0; i < s->run.enemy_count; i++) {
        alive += s->run.enemies[i].hp > 0;
    }
    uint8_t owned[MAX_KINDS] = {0};
    int top_level = 0;
    int low_level = s->run.owned[seat] ? TOP_LEVEL : 0;
    for (uint32_t sites = s->run.owned[seat]; sites;) {
        const td_tower *tower = &s->run.towers[spar_bits_pop32(&sites)];
        owned[tower->kind]++;
        top_level = spar_max(top_level, tower->level);
        low_level = spar_min(low_level, tower->level);
    }
    td_storm storm = td_storm_now(r, s);
    FEATURES(SPAR_WRITE_VALUE);
}

static int64_t total(const td_rules *r, const int64_t *by_kind) {
    int64_t sum = 0;
    for (int kind = 0; kind < r->kind_count; kind++) {
        sum += by_kind[kind];
    }
    return sum;
}

static int margin(const td_rules *r, const td_state *s) {
    if (r->is_campaign) {
        return td_count_medals(r, s) - r->campaign.goal;
    }
    if (r->tier == ENDLESS) {
        return s->run.wave - r->endless.diamond_wave;
    }
    return s->run.lives ? s->run.lives : s->run.kills + s->leaks - td_stage_of(r, s)->enemy_count;
}

void td_metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)state;
    const td_tally *own = &s->tallies[seat];
    METRICS(SPAR_WRITE_VALUE);
}

void td_declare_measures(const td_rules *r, spar_setup *setup) {
    FEATURES(SPAR_DECLARE_FEATURE);
    METRICS(SPAR_DECLARE_METRIC);
    spar_setup_live_metrics(setup);
    for (int n = 1; n <= 4; n++) {
        spar_setup_derived(setup, spar_setup_format(setup, "boss_gap_%d", n), td_boss_gap(r, n), 1,
                           "Waves from the boss before to this further boss of an endless run.");
    }
    spar_setup_derived(setup, "storm_cover_percent", 100 * (r->storm.sweep + r->storm.hold),
                       r->storm.period, "The share of time for which a storm covers a tower.");
    spar_setup_role(setup, "lead", "lives");
    spar_setup_role(setup, "margin", "margin");
    spar_setup_role(setup, "time_limit", "time_limit");
    if (!r->is_campaign) {
        spar_setup_role(setup, "stage", "stage");
        spar_setup_role(setup, "tier", "tier");
    }
}
