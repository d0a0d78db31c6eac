/* The compiled rules and the state of lane_race, shared by its files.
 *
 * A place in a lane is a column `x`, from 0, and a distance `y` in steps from the goal line. */
#ifndef SPAR_LANE_RACE_H
#define SPAR_LANE_RACE_H

#include <spar/game.h>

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

/* After these come one action for each kind on sale and each site, and one plan for each kind. */
enum { ACTION_DONE, FIRST_BUILD_ACTION };
enum { PLAN_DONE };

enum { END_KING0_FELL, END_KING1_FELL, END_ROUNDS_OVER };

enum {
    EVENT_PAID,
    EVENT_BUILT,
    EVENT_SPAWN,
    EVENT_SHOT,
    EVENT_KILL,
    EVENT_LEAK,
    EVENT_POST_HIT,
    EVENT_POST_LOST,
    EVENT_MENDED,
    EVENT_NEUTRAL_DEFEATED,
    EVENT_SITES_FULL
};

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

typedef struct lane_plot {
    int32_t hp;
    int32_t ready; /* The first tick at which it may shoot again. */
    int16_t kind;  /* Of what stands here, if anything does. */
    int16_t order; /* Secret: the kind bought for it this round, or 0. */
} lane_plot;

typedef struct lane_creep {
    int32_t id;
    int32_t born; /* The tick at which it enters. */
    int32_t hp;
    int32_t ready; /* The first tick at which a raider may strike again. */
    int16_t breed;
    int16_t path; /* breed * width + column. */
} lane_creep;

/* A purchase stays an order until both seats are done, so that hiding it only takes zeroing. */
typedef struct lane_side {
    uint64_t built;   /* The sites on which something stands. */
    uint64_t ordered; /* Secret. */
    int32_t owed;     /* Secret: the price of the orders. */
    int32_t gold;
    int32_t king_hp;
    int32_t posts;
    int32_t shrines;
    int32_t leaks;
    int32_t slain;
    int32_t posts_lost;
    int32_t min_hp_percent;
    int32_t last_damage; /* To the King, in the latest round. */
    int32_t entered;     /* Creeps so far, which numbers them. */
    int32_t carried;     /* Creeps still walking. */
} lane_side;

/* Each lane's plots follow it, and then each lane's room for carried creeps. */
typedef struct lane_state {
    spar_state head;
    spar_rng waves;
    spar_rng raids[LANES];
    lane_side sides[LANES];
    int64_t round;
    lane_plot plots[];
} lane_state;

/* One shot, one strike by a raider or one leak: its event, and the creep as it then was. */
typedef struct lane_blow {
    spar_event event;
    lane_creep creep;
} lane_blow;

/* What a frame of a fight shows beyond the state. All of it is public. */
enum { BEAT_TICKS = 6, MAX_BLOWS = 256 };
typedef struct lane_beat {
    spar_events *events; /* The match's own, to which each event is passed on. */
    const lane_creep *creeps[LANES];
    int creep_count[LANES];
    int blow_count; /* A beat with more than there is room for draws only the first. */
    lane_blow blows[MAX_BLOWS];
} lane_beat;

/* The entry tick given to a creep that has left the board. All its windows are then long past, so
 * looking for a target needs no other test. */
enum { GONE = INT32_MIN / 2 };

static inline lane_plot *lane_plots(const lane_rules *r, const lane_state *s, int lane) {
    return (lane_plot *)s->plots + lane * r->site_count;
}

static inline lane_creep *lane_carried(const lane_rules *r, const lane_state *s, int lane) {
    return (lane_creep *)lane_plots(r, s, LANES) + lane * r->carry;
}

static inline const lane_window *lane_shots(const lane_rules *r, int kind, int site) {
    return r->shots + (kind * r->site_count + site) * r->breed_count * r->width;
}

static inline uint64_t lane_bit(int site) {
    return UINT64_C(1) << site;
}

/* Removes the lowest site from a set that is not empty, and returns it. */
static inline int lane_pop(uint64_t *sites) {
    int site = __builtin_ctzll(*sites);
    *sites &= *sites - 1;
    return site;
}

static inline uint64_t lane_free_sites(const lane_rules *r, const lane_side *side) {
    return r->all_sites & ~(side->built | side->ordered);
}

static inline int lane_purse(const lane_side *side) {
    return side->gold - side->owed;
}

static inline int lane_income(const lane_rules *r, const lane_side *side) {
    return r->base_income + side->shrines * r->shrine_income;
}

static inline bool lane_is_house(const lane_rules *r, int lane) {
    return !r->duel && lane == HOUSE_LANE;
}

static inline int lane_walk(const lane_breed *breed) {
    return breed->steps * breed->pace;
}

static inline int lane_min(int a, int b) {
    return a < b ? a : b;
}

static inline int lane_max(int a, int b) {
    return a > b ? a : b;
}

/* params.c */
extern const spar_param lane_params[];
void lane_read_params(lane_rules *r, spar_setup *setup);

/* board.c */
void lane_lay_out_board(lane_rules *r, spar_setup *setup);

/* waves.c */
void lane_plan_waves(lane_rules *r, spar_setup *setup);
/* Writes the creeps of the present round's wave, without ids, and returns how many. */
int lane_draw_wave(const lane_rules *r, lane_state *s, lane_creep *creeps);
lane_creep lane_draw_raider(const lane_rules *r, lane_state *s, int lane);

/* shop.c */
void lane_declare_shop(const lane_rules *r, spar_setup *setup);
void lane_order(const lane_rules *r, lane_state *s, int lane, spar_action action);
int lane_legal(const void *data, const spar_state *view, spar_action *actions);
spar_action lane_plan_action(const void *data, const spar_state *view, spar_plan plan);
void lane_hide(const void *data, spar_state *state, int seat);
void lane_sample(const void *data, spar_state *state, int seat, spar_rng *rng);
/* Adds what stands or is on order in a lane to `counts`, by kind. */
void lane_count_kinds(const lane_rules *r, const lane_state *s, int lane, int64_t *counts);

/* round.c */
void lane_start(const void *data, spar_state *state, spar_events *events);
void lane_apply(const void *data, spar_state *state, spar_action action, spar_events *events);
void lane_result(const void *data, const spar_state *state, spar_result *results);

/* fight.c: plays the present round, with `raiders` new ones in each lane, and moves the clock on to
 * the next round, the fall of a King, or the end of the last round's fighting. */
void lane_fight(const lane_rules *r, lane_state *s, const int *raiders, spar_events *events);

/* beat.c: a listener whose context is a lane_beat, and the frame that ends a beat at `tick`. */
void lane_beat_listen(void *context, const spar_event *event);
void lane_beat_end(lane_state *s, lane_beat *beat, int tick);

/* measures.c */
void lane_declare_measures(const lane_rules *r, spar_setup *setup);
void lane_features(const void *data, const spar_state *view, int seat, int64_t *values);
void lane_metrics(const void *data, const spar_state *state, int seat, int64_t *values);

/* evaluate.c */
void lane_prepare_evaluation(lane_rules *r);
void lane_evaluate(const void *data, const spar_state *state, int32_t *values);

/* show.c */
void lane_write(const void *data, const spar_state *view, int seat, spar_writer *writer);
void lane_picture(const void *data, const spar_state *view, int seat, spar_text *text);

/* observe.c */
void lane_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

/* scene.c */
void lane_scene(const void *data, const spar_state *view, int seat, const void *moment,
                spar_scene *scene);

#endif
