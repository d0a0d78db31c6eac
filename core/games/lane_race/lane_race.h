/* What the files of lane_race call in each other. */
#ifndef SPAR_LANE_RACE_H
#define SPAR_LANE_RACE_H

#include "state.h"

/* After these come one action for each kind on sale and each site, and one plan for each kind. */
enum { ACTION_DONE, FIRST_BUILD_ACTION };
enum { PLAN_DONE };

enum { END_KING0_FELL, END_KING1_FELL, END_ROUNDS_OVER };

/* An event's seat is its lane, the house's included. */
#define LANE_EVENTS(X, CAPACITY)                                                                   \
    X("paid", EVENT_PAID, "Round `subject` pays `value` gold.")                                    \
    X("built", EVENT_BUILT,                                                                        \
      "The `object:opening post|shrine|posts.*` on `subject@site` is built for `value` gold.")     \
    X("spawn", EVENT_SPAWN,                                                                        \
      "A `object:raider|creeps.*` (creep `subject`) enters (in column `value`).")                  \
    X("shot", EVENT_SHOT, "The `subject@post` hits a creep (`object`) for `value`.")               \
    X("kill", EVENT_KILL, "The `object@post` kills a creep (`subject`), for `value` gold.")        \
    X("leak", EVENT_LEAK,                                                                          \
      "A `object:raider|creeps.*` (creep `subject`) hits the King for `value`.")                   \
    X("post_hit", EVENT_POST_HIT,                                                                  \
      "A raider (creep `subject`) hits the `object@post` for `value`.")                            \
    X("post_lost", EVENT_POST_LOST,                                                                \
      "The `object:opening post|shrine|posts.*` on `subject@site` is destroyed.")                  \
    X("mended", EVENT_MENDED, "The house's `subject@post` regains `value`.")                       \
    X("neutral_defeated", EVENT_NEUTRAL_DEFEATED, "The match ends. The neutral side never wins.")  \
    CAPACITY("sites_full", EVENT_SITES_FULL, "The last free site of a lane is built on.")

enum { LANE_EVENTS(SPAR_LIST_VALUE, SPAR_LIST_VALUE) };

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
void lane_field_name(const void *data, const spar_state *state, const spar_event *event,
                     const char *noun, int number, spar_text *name);
void lane_target_name(const void *data, const spar_state *view, spar_plan plan, spar_text *name);

/* observe.c */
void lane_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

/* scene.c */
void lane_scene(const void *data, const spar_state *view, int seat, const void *moment,
                spar_scene *scene);

#endif
