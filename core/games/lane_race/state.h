/* The state of lane_race. */
#ifndef SPAR_LANE_RACE_STATE_H
#define SPAR_LANE_RACE_STATE_H

#include "rules.h"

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

/* The entry tick given to a creep that has left the board. All its windows are then long past, so
 * looking for a target needs no other test. */
enum { GONE = INT32_MIN / 2 };

static inline lane_plot *lane_plots(const lane_rules *r, const lane_state *s, int lane) {
    return (lane_plot *)s->plots + lane * r->site_count;
}

static inline lane_creep *lane_carried(const lane_rules *r, const lane_state *s, int lane) {
    return (lane_creep *)lane_plots(r, s, LANES) + lane * r->carry;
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

#endif
