/* The compiled rules of lane_race.
 *
 * A place in a lane is a column `x`, from 0, and a distance `y` in steps from the goal line. */
#ifndef SPAR_LANE_RACE_RULES_H
#define SPAR_LANE_RACE_RULES_H

#include <spar/bits.h>
#include <spar/fields.h>
#include <spar/integers.h>

enum {
    LANES = 2,
    HOUSE_LANE = 1,
    TICKS_PER_SECOND = 20,
    MAX_ROUNDS = 100,
    MAX_WIDTH = 64,
    MAX_SITES = 64, /* A set of sites is one word. */
    MAX_KINDS = 32,
    MAX_BREEDS = 16,
    MAX_CREEPS = 1024 /* In one lane at once. */
};

/* What can stand on a site. The rows of `posts` follow these. */
enum { KIND_OPENING, KIND_SHRINE, FIRST_POST_KIND };
/* What can walk a lane. The rows of `creeps` follow this. */
enum { BREED_RAIDER, FIRST_WAVE_BREED };

typedef struct lane_weapon {
    int damage;
    int air_damage;
    int range;
    int reload;
} lane_weapon;

typedef struct lane_kind {
    const char *name;
    int price[LANES];
    int hp;
    lane_weapon weapon;
    uint8_t ranking[MAX_SITES];  /* The sites, the most suitable first. */
    int32_t earliest[MAX_SITES]; /* The lowest `from` among its windows on each site. */
    int32_t power[MAX_SITES];    /* The evaluation's guess at what it kills from each site. */
} lane_kind;

typedef struct lane_breed {
    const char *name;
    int hp;
    int growth; /* Percent of `hp` added each round. */
    int armor;
    int pace; /* Ticks a step. */
    int steps;
    int leak;
    int bounty;
    int weight;
    int first_round;
    bool flying;
} lane_breed;

typedef struct lane_site {
    const char *name;
    int x;
    int y;
} lane_site;

typedef struct lane_wave {
    int count;
    int span; /* Creep i enters i * span / count ticks into the round. */
    int total_weight;
    int weight[MAX_BREEDS];
    int hp[MAX_BREEDS];
    /* For the evaluation: the power that stops it all, and its mean damage and bounty in all. */
    int64_t toughness;
    int64_t threat;
    int64_t bounty;
} lane_wave;

/* The ages, in ticks from a creep's entry, at which it and a site are in range: from <= age <
 * until. If there are none, or a hit would do nothing, both are NO_AGE: past even for a creep
 * that is yet to enter. */
enum { NO_AGE = INT32_MIN / 2 };
typedef struct lane_window {
    int32_t from;
    int32_t until;
    int32_t damage;
} lane_window;

typedef struct lane_rules {
    bool duel;
    int rounds;
    int round_ticks;
    int width;
    int length;
    int king_hp;
    int base_income;
    int shrine_income;
    int repair_percent;
    int starting_gold[LANES];
    int opening_posts[LANES];
    lane_weapon raider_weapon;

    int site_rows;
    int site_columns;
    int site_count;
    uint64_t all_sites;
    lane_site sites[MAX_SITES]; /* Row by row, from where the waves enter. */

    int kind_count;
    lane_kind kinds[MAX_KINDS];
    int breed_count;
    lane_breed breeds[MAX_BREEDS];
    lane_wave waves[MAX_ROUNDS + 1]; /* By round, from 1. */

    int longest_walk; /* In ticks. */
    int carry;        /* The most creeps that a round can leave in one lane. */

    const lane_window *shots;   /* By kind, site and path. */
    const lane_window *strikes; /* A raider's, by column and site. */

    int64_t power_per_gold[LANES]; /* Of the best buy, times POWER_SCALE. */
} lane_rules;

static inline const lane_window *lane_shots(const lane_rules *r, int kind, int site) {
    return r->shots + (kind * r->site_count + site) * r->breed_count * r->width;
}

static inline bool lane_is_house(const lane_rules *r, int lane) {
    return !r->duel && lane == HOUSE_LANE;
}

static inline int lane_walk(const lane_breed *breed) {
    return breed->steps * breed->pace;
}

/* params.c */
extern const spar_param lane_params[];
void lane_read_params(lane_rules *r, spar_setup *setup);

/* board.c */
void lane_lay_out_board(lane_rules *r, spar_setup *setup);

#endif
