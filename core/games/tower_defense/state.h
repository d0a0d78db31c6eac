/* The state of tower_defense, and the questions that several files ask of it. */
#ifndef SPAR_TOWER_DEFENSE_STATE_H
#define SPAR_TOWER_DEFENSE_STATE_H

#include "rules.h"

/* From `stats` on it repeats what the rules give for this tower, to spare the fight that work. */
typedef struct td_tower {
    int64_t ready_ms;
    uint8_t kind;
    uint8_t owner;
    uint8_t level;
    uint8_t ups; /* Level-ups used, on levels or on cards. */
    uint8_t ranks[MAX_OWN_CARDS];
    td_stats stats;
    td_effect effect;
    int16_t boost;       /* Percent, from the strongest aura over it. */
    int32_t shot_damage; /* With that boost. */
    uint64_t reach[2];   /* The path's tiles in range: in clear air, and in the storm. */
} td_tower;

typedef struct td_enemy {
    int32_t hp; /* At 0 it has died in this tick, and goes with the next. */
    int32_t max_hp;
    int32_t pending[AILMENTS]; /* Damage still to come. */
    uint32_t struck;           /* The sites whose shots hit it in this tick. */
    uint16_t progress;
    uint16_t wave;
    uint16_t id;
    uint8_t pending_ticks[AILMENTS];
    uint8_t pending_site[AILMENTS];
    uint8_t slowing;
    uint8_t slow_ticks;
    uint8_t breed;
    uint8_t tile;
    uint8_t unused[2];
} td_enemy;

/* One attempt at a stage. */
typedef struct td_run {
    int64_t gold[MAX_SEATS];
    uint64_t unlocked[MAX_SEATS]; /* Cards. */
    int64_t strength;             /* The health of this wave before its jitter. */
    int64_t wave_strength;
    int64_t ease; /* Up to SPAR_ONE for each kill, and less the nearer it was to the exit. */
    int32_t stage;
    int32_t tier;
    int32_t lives;
    int32_t clock; /* Ticks. */
    int32_t kills;
    int32_t wave; /* From 1. */
    int32_t wave_began;
    int32_t lives_before; /* When this wave began. */
    int32_t last_loss;
    int32_t entered; /* Of this wave. */
    int32_t next_id;
    int32_t further_bosses;
    int32_t next_boss_wave;
    int32_t enemy_count;
    uint32_t built;
    uint32_t owned[MAX_SEATS];
    int32_t shoppers; /* Seats that are done before this wave. */
    td_wave coming;
    td_tower towers[MAX_SITES];
    td_enemy enemies[MAX_ENEMIES]; /* The furthest along comes first. */
} td_run;

typedef struct td_tally {
    int64_t damage[MAX_KINDS];
    int64_t spent[MAX_KINDS];
    int32_t kills;
    int32_t bosses;
    int32_t towers;
    int32_t top_level;
} td_tally;

typedef struct td_state {
    spar_state head;
    spar_rng waves;
    int32_t in_lobby;
    int32_t attempts; /* Begun. */
    int32_t gems;
    int32_t best_wave;
    int32_t leaks;
    uint32_t open_stages;
    uint8_t medals[MAX_STAGES]; /* A bit for each tier. */
    uint8_t failures[MAX_STAGES];
    td_tally tallies[MAX_SEATS];
    td_run run;
} td_state;

_Static_assert(sizeof(td_tower) == 72 && sizeof(td_enemy) == 36, "no padding");
_Static_assert(sizeof(td_state) <= 8192, "a state is at most 8 KiB");

static inline const td_stage *td_stage_of(const td_rules *r, const td_state *s) {
    return &r->stages[s->run.stage];
}

static inline int td_last_wave(const td_rules *r, const td_state *s) {
    return s->run.tier == ENDLESS ? r->endless.max_waves : td_stage_of(r, s)->wave_count;
}

static inline uint32_t td_free_sites(const td_rules *r, const td_state *s) {
    return (uint32_t)((UINT64_C(1) << td_stage_of(r, s)->site_count) - 1) & ~s->run.built;
}

/* The towers that the storm covers now. */
static inline uint32_t td_storm_sites(const td_rules *r, const td_state *s) {
    const td_stage *stage = td_stage_of(r, s);
    return stage->has_storm ? stage->covered[s->run.clock % r->storm.period] & s->run.built : 0;
}

static inline bool td_is_enemy_due(const td_rules *r, const td_run *run) {
    int64_t elapsed = run->clock - run->wave_began;
    return run->entered < run->coming.size && run->enemy_count < MAX_ENEMIES &&
           run->entered * r->entry_ticks <= elapsed * run->coming.size;
}

/* How many levels the tower's next purchase gives. */
static inline int td_next_levels(const td_rules *r, const td_tower *tower) {
    return spar_min(r->batch, r->max_level - 1 - tower->ups);
}

/* Whether the tower is fit for another rank of one of its own cards. */
static inline bool td_can_rank(const td_rules *r, const td_tower *tower, const td_card *card) {
    int rank = tower->ranks[card->slot] + 1;
    return tower->level >= rank * r->levels_per_rank && rank <= card->ranks &&
           td_next_levels(r, tower);
}

#endif
