/* The score, and estimates of how a run stands. */
#include "tower_defense.h"

enum { HALF = SPAR_ONE / 2 };

/* Damage with the effect, as a percentage of the shot alone, against an ordinary crowd. */
static int effect_percent(const td_tower *tower) {
    const int16_t *n = tower->effect.numbers;
    switch (tower->effect.form) {
    case BLAST:
        return 100 + spar_min(n[RADIUS], 3 * TILE) * n[KEEP] * 3 / (2 * TILE);
    case POISON:
        return 100 +
               n[RATE] * spar_min(n[DURATION], 10 * TICKS_PER_SECOND) / (2 * TICKS_PER_SECOND);
    case EXECUTE:
        return 100 + 2 * n[THRESHOLD] + n[BOSS] / 4;
    case BURN:
        return 100 + n[RATE] * (TILE + spar_min(n[RADIUS], 3 * TILE)) / TILE;
    case BOUNCE:
        return 100 + spar_min(n[BOUNCES], 8) * n[KEEP] * n[KEEP] / 200;
    case SPLIT:
        return 100 + (spar_min(n[TARGETS], 8) - 1) * n[KEEP] * 2 / 3;
    default:
        return 100;
    }
}

/* Most lives are lost in the storm, so what a tower reaches then counts the most. */
int td_leverage(const td_tower *tower) {
    int tiles = spar_bits_count(tower->reach[0]) + 3 * spar_bits_count(tower->reach[1]);
    return effect_percent(tower) * (100 + tower->boost) / 100 * tiles / 4;
}

/* A half at the diamond wave, and ever closer to 1. `waves` is in hundredths. */
static int32_t depth_score(const td_rules *r, int64_t waves) {
    return SPAR_ONE * waves / (waves + 100 * r->endless.diamond_wave);
}

static int32_t kill_score(const td_rules *r, const td_state *s) {
    return (int64_t)HALF * s->run.kills / td_stage_of(r, s)->enemy_count;
}

/* Any clear beats any loss: lives kept tell clears apart, and enemies killed tell losses apart. */
static int32_t run_score(const td_rules *r, const td_state *s) {
    if (s->run.tier == ENDLESS) {
        return depth_score(r, 100 * s->run.wave);
    }
    return s->head.ending == END_CLEARED ? HALF + (int64_t)HALF * s->run.lives / r->lives
                                         : kill_score(r, s);
}

void td_result(const void *data, const spar_state *state, spar_result *results) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)state;
    int medals = td_count_medals(r, s);
    int most = spar_min(r->campaign.attempts, TIERS * r->stage_count);
    int32_t score = r->is_campaign ? SPAR_ONE * medals / most : run_score(r, s);
    bool won = medals >= (r->is_campaign ? r->campaign.goal : 1);
    for (int seat = 0; seat < r->seats; seat++) {
        results[seat] = (spar_result){score, won ? SPAR_WIN : SPAR_LOSS, 1};
    }
}

/* From 0 to SPAR_ONE, and a half when the towers seem just a match for an ordinary wave. */
static int64_t readiness(const td_rules *r, const td_state *s) {
    enum { PAR = 250 };
    int64_t power = 0;
    for (uint32_t sites = s->run.built; sites;) {
        const td_tower *tower = &s->run.towers[spar_bits_pop32(&sites)];
        power += (int64_t)r->kinds[tower->kind].rate[tower->level] * td_leverage(tower) / 10000;
    }
    return SPAR_ONE * power / (power + 1 + PAR * s->run.strength / FULL_STRENGTH);
}

/* A run that goes on is worth what it would be if lost now, and more as it looks safer. */
static int32_t run_value(const td_rules *r, const td_state *s) {
    enum { WAVES_AHEAD = 20 };
    int64_t safety = readiness(r, s) * s->run.lives / r->lives;
    if (s->run.tier == ENDLESS) {
        return depth_score(r, 100 * s->run.wave + WAVES_AHEAD * safety * 100 / SPAR_ONE);
    }
    int32_t floor = kill_score(r, s);
    return floor + (SPAR_ONE - floor) * safety / SPAR_ONE;
}

/* The score moves in steps of a life. How early enemies fell tells a search more. */
static int32_t final_value(const td_rules *r, const td_state *s) {
    if (s->run.tier == ENDLESS) {
        return run_score(r, s);
    }
    return (run_score(r, s) + 3 * s->run.ease / td_stage_of(r, s)->enemy_count) / 4;
}

/* An attempt that is still to be made, or is under way, counts for less than a medal. */
static int32_t campaign_value(const td_rules *r, const td_state *s) {
    int64_t hope = (r->campaign.attempts - s->attempts) * (int64_t)HALF;
    if (!s->in_lobby && !(s->medals[s->run.stage] & spar_bit32(s->run.tier))) {
        hope += run_value(r, s);
    }
    return (td_count_medals(r, s) * SPAR_ONE + hope) / r->campaign.attempts;
}

void td_evaluate(const void *data, const spar_state *state, int32_t *values) {
    const td_rules *r = data;
    const td_state *s = (const td_state *)state;
    int32_t value = 0;
    if (!spar_state_is_over(state)) {
        value = r->is_campaign ? campaign_value(r, s) : run_value(r, s);
    } else {
        value = r->is_campaign ? SPAR_ONE * td_count_medals(r, s) / r->campaign.attempts
                               : final_value(r, s);
    }
    for (int seat = 0; seat < r->seats; seat++) {
        values[seat] = value;
    }
}
