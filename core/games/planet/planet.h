/* The state of planet, and what its files offer each other.
 *
 * The facts are the tiles, sources, villages, giants and intents. Yields, fields and sets follow
 * from them, and are kept up step by step: change a tile only through yields.c and land.c. */
#ifndef SPAR_PLANET_H
#define SPAR_PLANET_H

#include "rules.h"

/* After `wait` come the orders, a call for each giant of a crew, and the tiles. */
enum { ACTION_WAIT, FIRST_ORDER_ACTION };

enum {
    EVENT_TERRAFORMED,
    EVENT_WITHERED,
    EVENT_MADE,
    EVENT_ASPECT,
    EVENT_TRANSMUTED,
    EVENT_BOOSTED,
    EVENT_DROPPED,
    EVENT_SETTLED,
    EVENT_GREW,
    EVENT_EVICTED,
    EVENT_GOAL_SET,
    EVENT_GOAL_MET,
    EVENT_GOAL_MISSED,
    EVENT_ABILITY_RAISED,
    EVENT_WAR,
    EVENT_REBELLION,
    EVENT_MAULED,
    EVENT_RAZED,
    EVENT_QUEUE_FULL,
    EVENT_VILLAGES_FULL
};

enum { END_ERA_OVER };
enum { NO_WORKS, STAKED, BUILT };

typedef struct planet_tile {
    int16_t moisture;
    int16_t natura;
    uint8_t biome;
    uint8_t village; /* Whose border it is in, plus one. */
    uint8_t homes;   /* Slots that the village itself takes. */
    uint8_t works;   /* A development takes one more. */
} planet_tile;

typedef struct planet_source {
    int16_t out[YIELDS]; /* On each tile that it reaches. */
    uint8_t natura;
    uint8_t becomes;    /* Which of its species' futures is open to it, plus one. */
    uint8_t species;    /* 0 for an empty slot. */
    uint8_t favour : 4; /* A resource. */
    uint8_t level : 4;  /* From 0. */
    uint8_t rank : 4;
    uint8_t maker : 4;
    uint8_t aspects[MAX_ASPECTS]; /* 0, or 1 + aspect + ASPECTS * grade. */
} planet_source;

typedef struct planet_village {
    tile_set border;
    int32_t yields[YIELDS];
    int32_t shares[MAX_SEATS]; /* Of its prosperity, by the seat that made the source. */
    int32_t peak;
    int32_t greed;
    int32_t goal;    /* 0 between developments. */
    int16_t due;     /* The turn on which the goal lapses, or the next may be set. */
    int16_t truce;   /* The first turn on which it may attack. */
    int16_t boost;   /* The first turn on which it is no longer boosted. */
    uint8_t overrun; /* Turns in a row with too much danger. */
    uint8_t booster;
    uint8_t centre;
    uint8_t resource;
    uint8_t width;
    uint8_t sprawl; /* Tiles taken since it settled. */
    uint8_t infill; /* Further slots taken on its own tiles. */
    uint8_t site;   /* Of the development under way. */
    uint8_t developments;
    uint8_t race; /* Plus one. */
} planet_village;

typedef struct planet_giant {
    int16_t work;    /* Ticks that its ability still takes, once it has arrived. */
    int16_t stunned; /* Ticks until it gets up. */
    uint8_t tile;
    uint8_t is_busy;
    uint8_t levels[MAX_BROUGHT];
} planet_giant;

typedef struct planet_intent {
    uint8_t order;
    uint8_t tile;
    uint8_t giant; /* That is doing it, plus one. */
    uint8_t seat : 4;
    uint8_t is_direct : 4;
} planet_intent;

/* The sets are followed by the arrays at the rules' offsets. */
typedef struct planet_state {
    spar_state head;
    spar_rng deal;
    spar_rng world;
    spar_rng grades;
    int32_t turn;
    uint32_t ready; /* The abilities that a giant of the mover could begin within a turn. */
    int16_t transmutations;
    int16_t sublime_aspects;
    int16_t wars;
    int16_t rebellions;
    int16_t razed;
    int16_t dropped;
    uint8_t goals[MAX_SEATS]; /* Secret: each seat's, plus one. */
    uint8_t villages;
    uint8_t settlers; /* That have appeared, settled or not. */
    uint8_t intents;
    uint8_t movers; /* Seats that have had this turn. */
    uint8_t order;  /* The choice under way: each is 0, or a number plus one. */
    uint8_t called;
    uint8_t opener; /* The seat that moves first this turn. */
    uint8_t unused;
    tile_set sets[];
} planet_state;

static inline planet_village *planet_villages(const planet_rules *r, const planet_state *s) {
    return (planet_village *)((char *)s + r->at.villages);
}

static inline planet_tile *planet_tiles(const planet_rules *r, const planet_state *s) {
    return (planet_tile *)((char *)s + r->at.tiles);
}

/* A tile's slots. */
static inline planet_source *planet_sources(const planet_rules *r, const planet_state *s,
                                            int tile) {
    return (planet_source *)((char *)s + r->at.sources) + tile * r->slots;
}

/* An element's strength on each tile. */
static inline int16_t *planet_field(const planet_rules *r, const planet_state *s, int element) {
    return (int16_t *)((char *)s + r->at.fields) + element * r->tile_count;
}

static inline planet_giant *planet_giants(const planet_rules *r, const planet_state *s) {
    return (planet_giant *)((char *)s + r->at.giants);
}

/* In the order given. One stays in the list until it is done or dropped. */
static inline planet_intent *planet_intents(const planet_rules *r, const planet_state *s) {
    return (planet_intent *)((char *)s + r->at.intents);
}

static inline planet_village *planet_village_at(const planet_rules *r, const planet_state *s,
                                                int tile) {
    int village = planet_tiles(r, s)[tile].village;
    return village ? &planet_villages(r, s)[village - 1] : NULL;
}

static inline int planet_worth(const planet_source *source) {
    return source->out[FOOD] + source->out[WEALTH] + source->out[TECHNOLOGY];
}

static inline int planet_prosperity(const planet_village *village) {
    return village->yields[FOOD] + village->yields[WEALTH] + village->yields[TECHNOLOGY];
}

static inline int planet_kind(const planet_rules *r, const planet_source *source) {
    return r->species[source->species].kind;
}

static inline int planet_aspect_slots(const planet_source *source) {
    return source->level + 1 + source->rank;
}

static inline bool planet_has_aspect_slot(const planet_source *source) {
    return source->species && !source->aspects[planet_aspect_slots(source) - 1];
}

/* These three read an item of a source's `aspects`. */
static inline int planet_aspect(int held) {
    return (held - 1) % ASPECTS;
}

static inline int planet_grade(int held) {
    return (held - 1) / ASPECTS;
}

static inline const char *planet_aspect_name(const planet_rules *r, int held) {
    return r->orders[FIRST_ASPECT_ORDER + planet_aspect(held)].name;
}

/* Of a source that can be transmuted now. */
static inline const planet_transmutation *planet_future(const planet_rules *r,
                                                        const planet_source *source) {
    return &r->species[source->species].futures[source->becomes - 1];
}

static inline bool planet_is_charged(const planet_rules *r, const planet_state *s, int element,
                                     int tile) {
    return element != NONE && element < r->element_count &&
           planet_field(r, s, element)[tile] >= r->magic.threshold;
}

static inline bool planet_breaks(const planet_rules *r, const planet_village *village, int rule) {
    return village->race && r->races[village->race - 1].breaks == rule;
}

/* The danger that a village feels. */
static inline int planet_danger(const planet_rules *r, const planet_village *village) {
    return planet_breaks(r, village, BREAKS_DANGER) ? 0 : village->yields[DANGER];
}

static inline bool planet_can(const planet_rules *r, int giant, int ability) {
    return r->giants[giant].abilities >> ability & 1;
}

static inline int planet_level(const planet_rules *r, const planet_state *s, int giant,
                               int ability) {
    return planet_giants(r, s)[giant].levels[r->giants[giant].place[ability]];
}

static inline void planet_emit(const planet_state *s, spar_events *events, int kind, int seat,
                               int subject, int object, int value) {
    spar_event_emit(events, (spar_event){kind, s->head.ticks, seat, subject, object, value});
}

/* sources.c */
/* Works out all that follows from a source's facts, as if it stood in that slot. */
void planet_assess(const planet_rules *r, const planet_state *s, int tile, int slot,
                   planet_source *source);
/* The same for a source that would replace the slot's own, and so change the tile's natura. */
void planet_assess_in_place(const planet_rules *r, const planet_state *s, int tile, int slot,
                            planet_source *source);
int planet_partners(const planet_rules *r, const planet_state *s, int tile,
                    const planet_symbiosis *symbiosis);
planet_source planet_transmuted(const planet_source *source, const planet_transmutation *future);
/* The slot of a tile that holds this kind, other than `but`, or NONE. */
int planet_find_kind(const planet_rules *r, const planet_state *s, int tile, int kind, int but);

/* yields.c */
/* Puts a source in a slot, or with a species of 0 empties it. */
void planet_put(const planet_rules *r, planet_state *s, int tile, int slot, planet_source source);
void planet_clear(const planet_rules *r, planet_state *s, int tile);
/* The slot whose source gives way first, or NONE if there is no source. */
int planet_weakest(const planet_rules *r, const planet_state *s, int tile);
void planet_set_humans(const planet_rules *r, planet_state *s, int tile, int homes, int works);
void planet_claim(const planet_rules *r, planet_state *s, int village, int tile);
/* Assesses again the sources on these tiles that watch any of `changes`. */
void planet_refresh(const planet_rules *r, planet_state *s, tile_set tiles, int changes);

/* land.c */
void planet_start_land(const planet_rules *r, planet_state *s);
tile_set planet_fit(const planet_rules *r, const planet_state *s, int biome);
tile_set planet_fertile(const planet_rules *r, const planet_state *s, int kind);
tile_set planet_habitable(const planet_rules *r, const planet_state *s);
void planet_terraform(const planet_rules *r, planet_state *s, const planet_intent *intent,
                      spar_events *events);

/* villages.c */
int planet_total(const planet_rules *r, const planet_state *s, int yield);
int planet_total_prosperity(const planet_rules *r, const planet_state *s);
/* The prosperity at which a settler appears, with the first as number 0. */
int planet_milestone(const planet_rules *r, int settler);
/* The tile of a set that is nearest to a village's centre, or NONE. */
int planet_closest(const planet_rules *r, int centre, tile_set options);
/* Frees a slot of a tile for people, if none is free. */
void planet_evict(const planet_rules *r, planet_state *s, int tile, spar_events *events);
void planet_grow(const planet_rules *r, planet_state *s, int index, spar_events *events);
void planet_settle(const planet_rules *r, planet_state *s, spar_events *events);

/* society.c: a village's turn of developments, greed and danger. */
void planet_live(const planet_rules *r, planet_state *s, int index, spar_events *events);

/* orders.c */
/* Where an order would work now. Only a direct one replaces a source. */
tile_set planet_workable(const planet_rules *r, const planet_state *s, int index, bool is_direct);
/* Where the mover may aim an order, given to that giant or with NONE to the queue. */
tile_set planet_targets(const planet_rules *r, const planet_state *s, int order, int giant);
int planet_queued(const planet_rules *r, const planet_state *s, int seat);
int planet_legal(const void *data, const spar_state *view, spar_action *actions);

/* work.c */
/* The slot that a new source, an aspect or a transmutation would go to, or NONE. */
int planet_slot_for(const planet_rules *r, const planet_state *s, int index, int tile);
planet_source planet_newborn(const planet_rules *r, const planet_state *s, int order, int tile,
                             int level);
void planet_perform(const planet_rules *r, planet_state *s, const planet_intent *intent,
                    spar_events *events);

/* giants.c */
void planet_give(const planet_rules *r, planet_state *s, planet_intent intent, spar_events *events);
void planet_tick(const planet_rules *r, planet_state *s, spar_events *events);
/* Brings `ready` and SET_SPOKEN up to date for the mover. */
void planet_survey(const planet_rules *r, planet_state *s);

/* turn.c */
void planet_start(const void *data, spar_state *state, spar_events *events);
void planet_apply(const void *data, spar_state *state, spar_action action, spar_events *events);
void planet_hide(const void *data, spar_state *state, int seat);
void planet_sample(const void *data, spar_state *state, int seat, spar_rng *rng);

/* score.c */
enum { GOAL_MEASURES = 8 };
void planet_goal_measures(const planet_rules *r, const planet_state *s, int64_t *values);
/* What a seat is credited with, before any secret goal. */
int planet_credit(const planet_rules *r, const planet_state *s, int seat);
bool planet_goal_is_met(const planet_rules *r, const planet_state *s, int seat);
int planet_points(const planet_rules *r, const planet_state *s, int seat);
/* What a seat's points are measured against: the best rival's, or the par. */
int64_t planet_mark(const planet_rules *r, const int64_t *points, int seat);
/* A half when the two are equal. Against a par it never reaches 1, so more is always better. */
int32_t planet_against(int64_t own, int64_t other);
void planet_result(const void *data, const spar_state *state, spar_result *results);

/* evaluate.c */
void planet_evaluate(const void *data, const spar_state *state, int32_t *values);

/* plans.c */
void planet_declare_plans(const planet_rules *r, spar_setup *setup);
spar_action planet_plan_action(const void *data, const spar_state *view, spar_plan plan);

/* rating.c: the best of `tiles` for an order. A homeland is land for a settler. */
int planet_best_tile(const planet_rules *r, const planet_state *s, int order, tile_set tiles,
                     bool is_homeland);

/* measures.c */
void planet_declare_measures(const planet_rules *r, spar_setup *setup);
void planet_features(const void *data, const spar_state *view, int seat, int64_t *values);
void planet_metrics(const void *data, const spar_state *state, int seat, int64_t *values);

/* scene.c, and the moment that it draws besides the state. */
typedef struct planet_strike {
    int from;
    int to;
    const char *caption;
} planet_strike;
void planet_scene(const void *data, const spar_state *view, int seat, const void *moment,
                  spar_scene *scene);

/* panels.c */
void planet_tell_era(const planet_rules *r, const planet_state *s, spar_scene *scene);
void planet_tell_village(const planet_rules *r, const planet_state *s,
                         const planet_village *village, spar_scene *scene);
void planet_tell_giant(const planet_rules *r, const planet_state *s, int giant, spar_scene *scene);
void planet_tell_source(const planet_rules *r, const planet_state *s, int tile, int slot,
                        spar_scene *scene);

/* observe.c */
void planet_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

/* show.c */
extern const char *const planet_level_names[LEVELS];
extern const char *const planet_grade_names[GRADES];
void planet_write(const void *data, const spar_state *view, int seat, spar_writer *writer);
void planet_picture(const void *data, const spar_state *view, int seat, spar_text *text);

#endif
