/* What the files of planet call in each other. */
#ifndef SPAR_PLANET_H
#define SPAR_PLANET_H

#include "state.h"

/* After `wait` come the orders, a call for each giant of a crew, the tiles, and then a `bring` and
 * a call for each reserve. */
enum { ACTION_WAIT, FIRST_ORDER_ACTION };

#define PLANET_EVENTS(X, CAPACITY)                                                                 \
    X("terraformed", EVENT_TERRAFORMED,                                                            \
      "The land at t`subject` becomes `object:barren|biomes.*`, over `value@tiles`.")              \
    X("withered", EVENT_WITHERED,                                                                  \
      "The change at t`subject` leaves `value@tiles` barren (by their climate).")                  \
    X("made", EVENT_MADE, "Tile t`subject` gets a `value@level` `object:none|species.*` source.")  \
    X("aspect", EVENT_ASPECT,                                                                      \
      "Tile t`subject` gets a `value@grade` "                                                      \
      "`object:food_a|food_b|wealth_a|wealth_b|technology_a|technology_b` aspect.")                \
    X("transmuted", EVENT_TRANSMUTED,                                                              \
      "The `value:none|species.*` on t`subject` becomes `object:none|species.*`.")                 \
    X("boosted", EVENT_BOOSTED,                                                                    \
      "The giant `object@giant` boosts village `subject` for `value` turns.")                      \
    X("dropped", EVENT_DROPPED,                                                                    \
      "The order `object@order` on t`subject` is dropped (as overruled, or no longer "             \
      "possible).")                                                                                \
    X("settled", EVENT_SETTLED,                                                                    \
      "Village `subject` settles in the `value:barren|biomes.*` at t`object`.")                    \
    X("grew", EVENT_GREW,                                                                          \
      "Village `subject` grows on t`object` (where it now takes `value` slots).")                  \
    X("evicted", EVENT_EVICTED,                                                                    \
      "People take the place of the `object:none|species.*` on t`subject`.")                       \
    X("goal_set", EVENT_GOAL_SET,                                                                  \
      "Village `subject` stakes t`object`, and wants `value` `subject@resource`.")                 \
    X("goal_met", EVENT_GOAL_MET, "Village `subject` builds a development on t`object`.")          \
    X("goal_missed", EVENT_GOAL_MISSED, "Village `subject` gives t`object` back.")                 \
    X("ability_raised", EVENT_ABILITY_RAISED,                                                      \
      "The giant `subject@giant` raises `object@ability` to level `value`.")                       \
    X("war", EVENT_WAR, "Village `subject` attacks village `object`.")                             \
    X("rebellion", EVENT_REBELLION,                                                                \
      "Village `subject` brings the giant `object@giant` down for `value` ticks.")                 \
    X("mauled", EVENT_MAULED, "A danger of `value` harms village `subject`.")                      \
    X("razed", EVENT_RAZED, "Village `subject` loses the sources on t`object`.")                   \
    CAPACITY("queue_full", EVENT_QUEUE_FULL, "A seat's queue has no room for another intent.")     \
    CAPACITY("villages_full", EVENT_VILLAGES_FULL,                                                 \
             "The last settler of the era has settled (as village `subject`).")                    \
    X("brought", EVENT_BROUGHT, "The giant `subject@giant` joins the crew.")

enum { PLANET_EVENTS(SPAR_LIST_VALUE, SPAR_LIST_VALUE) };

enum { END_ERA_OVER };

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
/* Adds to a border those of the tiles that are in none. */
void planet_claim(const planet_rules *r, planet_state *s, int village, tile_set tiles);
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
/* The tile of a set that is nearest to a village's centre, or NONE. */
int planet_closest(const planet_rules *r, int centre, tile_set options);
/* Adds up to `count` allowed tiles to a set, each the closest that touches it. */
tile_set planet_extend(const planet_rules *r, int centre, tile_set set, tile_set allowed,
                       int count);
/* Frees a slot of a tile for people, if none is free. */
void planet_evict(const planet_rules *r, planet_state *s, int tile, spar_events *events);
void planet_grow(const planet_rules *r, planet_state *s, int index, spar_events *events);

/* settlers.c */
/* The prosperity at which a settler appears, with the first as number 0. */
int planet_milestone(const planet_rules *r, int settler);
void planet_settle(const planet_rules *r, planet_state *s, spar_events *events);

/* society.c: a village's turn of developments, greed and danger. */
void planet_live(const planet_rules *r, planet_state *s, int index, spar_events *events);

/* orders.c */
uint32_t planet_crew_abilities(const planet_rules *r, const planet_state *s);
bool planet_may_bring(const planet_rules *r, const planet_state *s, int reserve);
spar_action planet_call(const planet_rules *r, const planet_state *s, int giant);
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
/* What a seat is credited with, before any secret goal. */
int planet_credit(const planet_rules *r, const planet_state *s, int seat);
bool planet_goal_is_met(const planet_rules *r, const planet_state *s, int seat);
void planet_points(const planet_rules *r, const planet_state *s, int64_t points[MAX_SEATS]);
/* What a seat's points are measured against: the best rival's, or the par. */
int64_t planet_mark(const planet_rules *r, const int64_t *points, int seat);
void planet_result(const void *data, const spar_state *state, spar_result *results);

/* evaluate.c */
void planet_evaluate(const void *data, const spar_state *state, int32_t *values);

/* plans.c */
void planet_declare_plans(planet_rules *r, spar_setup *setup);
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
void planet_describe_era(const planet_rules *r, const planet_state *s, spar_scene *scene);
void planet_describe_village(const planet_rules *r, const planet_state *s,
                             const planet_village *village, spar_scene *scene);
void planet_describe_giant(const planet_rules *r, const planet_state *s, int giant,
                           spar_scene *scene);
void planet_describe_source(const planet_rules *r, const planet_state *s, int tile, int slot,
                            spar_scene *scene);

/* observe.c */
void planet_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

/* show.c */
extern const char *const planet_level_names[LEVELS];
extern const char *const planet_grade_names[GRADES];
void planet_write(const void *data, const spar_state *view, int seat, spar_writer *writer);
void planet_picture(const void *data, const spar_state *view, int seat, spar_text *text);
void planet_field_name(const void *data, const spar_state *state, const spar_event *event,
                       const char *noun, int number, spar_text *name);
void planet_target_name(const void *data, const spar_state *view, spar_plan plan, spar_text *name);

#endif
