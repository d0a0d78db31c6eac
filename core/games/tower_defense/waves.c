/* Drawing each wave and letting it in. No draw depends on what the players do. */
#include "tower_defense.h"

enum { REPEATED_WAVES = 10 };

/* Health stops growing here, long after the last defence has fallen. */
static const int64_t MAX_STRENGTH = INT64_C(1000000000000);

int td_boss_gap(const td_rules *r, int n) {
    int gap = r->endless.boss_gap;
    while ((int64_t)gap * gap * n > r->endless.boss_gap * r->endless.boss_gap) {
        gap--;
    }
    return spar_max(gap, r->endless.min_boss_gap);
}

static int draw_by_weight(const td_rules *r, spar_rng *rng) {
    int breed = 0;
    for (int lot = spar_rng_below(rng, r->total_weight); lot >= r->breeds[breed].weight; breed++) {
        lot -= r->breeds[breed].weight;
    }
    return breed;
}

static int draw_boss(const td_rules *r, spar_rng *rng) {
    int breed = -1;
    for (int lot = spar_rng_below(rng, r->boss_count); lot >= 0;) {
        lot -= r->breeds[++breed].is_boss;
    }
    return breed;
}

/* Past the authored waves, the last ten come round again. */
static const td_wave *pattern_of(const td_stage *stage, int wave) {
    int repeated = spar_min(REPEATED_WAVES, stage->wave_count);
    int beyond = wave - 1 - stage->wave_count;
    return &stage->waves[beyond < 0 ? wave - 1 : stage->wave_count - repeated + beyond % repeated];
}

static void draw_groups(const td_rules *r, td_state *s) {
    td_run *run = &s->run;
    const td_stage *stage = td_stage_of(r, s);
    run->coming = (td_wave){0};
    td_group *next = run->coming.groups;
    for (const td_group *group = pattern_of(stage, run->wave)->groups; group->count; group++) {
        int breed = group->breed == ANY_BREED ? draw_by_weight(r, &s->waves) : group->breed;
        if (run->wave <= stage->wave_count || !r->breeds[breed].is_boss) {
            *next++ = (td_group){breed, group->count};
            run->coming.size += group->count;
        }
    }
    if (run->wave == run->next_boss_wave) {
        *next = (td_group){draw_boss(r, &s->waves), 1};
        run->coming.size++;
        run->next_boss_wave += td_boss_gap(r, ++run->further_bosses + 1);
    }
}

void td_draw_wave(const td_rules *r, td_state *s, spar_events *events) {
    td_run *run = &s->run;
    if (++run->wave > 1) {
        bool is_authored = run->wave <= td_stage_of(r, s)->wave_count;
        int growth = is_authored ? r->tiers[run->tier].growth : r->endless.growth;
        run->strength = spar_min64(run->strength * (10000 + growth) / 10000, MAX_STRENGTH);
    }
    int jitter = spar_rng_below(&s->waves, 2 * r->jitter + 1) - r->jitter;
    run->wave_strength = run->strength * (100 + jitter) / 100;
    run->wave_began = run->clock;
    run->entered = 0;
    draw_groups(r, s);
    td_emit(s, events, EVENT_WAVE, SPAR_NOBODY, run->wave, run->coming.size, jitter);
}

int td_wave_hp(const td_rules *r, const td_run *run, int breed) {
    return spar_clamp64(r->breeds[breed].hp * run->wave_strength / FULL_STRENGTH, 1, MAX_HP);
}

void td_admit_enemy(const td_rules *r, td_state *s, spar_events *events) {
    td_run *run = &s->run;
    const td_group *group = run->coming.groups;
    for (int before = run->entered++; before >= group->count; group++) {
        before -= group->count;
    }
    const td_breed *breed = &r->breeds[group->breed];
    int hp = td_wave_hp(r, run, group->breed);
    uint16_t id = (uint16_t)run->next_id++;
    run->enemies[run->enemy_count++] =
        (td_enemy){hp, hp, .wave = run->wave, .id = id, .breed = group->breed};
    if (breed->is_boss) {
        td_emit(s, events, EVENT_BOSS, SPAR_NOBODY, id, group->breed, run->wave);
    }
    if (run->enemy_count == MAX_ENEMIES) {
        td_emit(s, events, EVENT_FIELD_FULL, SPAR_NOBODY, run->wave, 0, 0);
    }
}
