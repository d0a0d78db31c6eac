/* What the files of tower_defense call in each other. */
#ifndef SPAR_TOWER_DEFENSE_H
#define SPAR_TOWER_DEFENSE_H

#include "state.h"

enum { END_CLEARED, END_OVERRUN, END_CAMPAIGN, END_TIME };

#define TD_EVENTS(X, CAPACITY)                                                                     \
    X("wave", EVENT_WAVE, "Wave `subject` has `object` enemies (with `value` percent of jitter).") \
    X("built", EVENT_BUILT, "A `object:towers.*` is built on site `subject` for `value` gold.")    \
    X("levelled", EVENT_LEVELLED, "The `subject@tower` reaches level `object` for `value` gold.")  \
    X("card", EVENT_CARD, "The `subject@tower` picks `object:cards.*` for `value` gold.")          \
    X("boss", EVENT_BOSS, "The boss `object:enemies.*` (enemy `subject`) enters in wave `value`.") \
    X("kill", EVENT_KILL, "The `object@tower` kills a `subject@enemy`, for `value` gold.")         \
    X("leak", EVENT_LEAK,                                                                          \
      "A `object:enemies.*` (enemy `subject`) gets through, and takes `value@lives`.")             \
    X("storm", EVENT_STORM, "A storm of `value` ticks begins in wave `subject`.")                  \
    X("medal", EVENT_MEDAL,                                                                        \
      "Stage `subject:stages.*` gives the `object:bronze|silver|gold|endless` medal and "          \
      "`value` gems.")                                                                             \
    X("attempt", EVENT_ATTEMPT,                                                                    \
      "Run `value` begins, on `subject:stages.*` at "                                              \
      "`object:bronze|silver|gold|endless`.")                                                      \
    X("bought", EVENT_BOUGHT, "Stage `subject:stages.*` is opened for `value` gems.")              \
    CAPACITY("sites_full", EVENT_SITES_FULL, "The last free site (`subject`) is built on.")        \
    CAPACITY("field_full", EVENT_FIELD_FULL,                                                       \
             "The path is full, so the next enemy of wave `subject` must wait.")

enum { TD_EVENTS(SPAR_LIST_VALUE, SPAR_LIST_VALUE) };

/* An action is a verb and the site or stage that it is aimed at. */
typedef enum td_verb { DO_DONE, DO_BUILD, DO_LEVEL, DO_CARD, DO_BUY, DO_PLAY } td_verb;
typedef struct td_order {
    td_verb verb;
    int what;  /* The tower, card or tier. */
    int where; /* The site or stage. */
} td_order;

/* `done` comes first. Then each site has a row of actions: the towers, `level` and the cards. In a
 * campaign each stage then has one: the tiers and `buy`. */
static inline int td_row_length(const td_rules *r) {
    return r->kind_count + 1 + r->card_count;
}

static inline spar_action td_encode(const td_rules *r, td_order order) {
    int row = 1 + order.where * td_row_length(r);
    int stage_row = 1 + r->site_count * td_row_length(r) + order.where * (TIERS + 1);
    switch (order.verb) {
    case DO_BUILD:
        return row + order.what;
    case DO_LEVEL:
        return row + r->kind_count;
    case DO_CARD:
        return row + r->kind_count + 1 + order.what;
    case DO_PLAY:
        return stage_row + order.what;
    case DO_BUY:
        return stage_row + TIERS;
    default:
        return 0;
    }
}

static inline void td_emit(const td_state *s, spar_events *events, int kind, int seat, int subject,
                           int object, int value) {
    spar_event_emit(events, (spar_event){kind, s->head.ticks, seat, subject, object, value});
}

/* storm.c. Its edges are in hundredths of a tile from the left. */
typedef struct td_storm {
    int back;
    int front;
    int ticks_to_next;
    int ticks_left; /* 0 in clear weather. */
} td_storm;
td_storm td_storm_now(const td_rules *r, const td_state *s);

/* waves.c */
int td_boss_gap(const td_rules *r, int n);
void td_draw_wave(const td_rules *r, td_state *s, spar_events *events);
int td_wave_hp(const td_rules *r, const td_run *run, int breed);
void td_admit_enemy(const td_rules *r, td_state *s, spar_events *events);

/* fight.c. A fight holds what follows from the towers, so it lasts until the next purchase. */
typedef struct td_fight {
    const td_rules *r;
    const td_stage *stage;
    td_state *s;
    spar_events *events;
    int64_t *damage[MAX_SITES]; /* Where each site's is counted. */
    /* The sites that reach each tile: in clear air, and in the high half, in the storm. */
    uint64_t guards[MAX_TILES];
} td_fight;
void td_begin_fight(td_fight *f, const td_rules *r, td_state *s, spar_events *events);
void td_tick(const td_fight *f);

/* run.c */
void td_start(const void *data, spar_state *state, spar_events *events);
void td_begin_run(const td_rules *r, td_state *s, int stage, int tier, spar_events *events);
void td_finish_shopping(const td_rules *r, td_state *s, spar_events *events);
int td_count_medals(const td_rules *r, const td_state *s);

/* actions.c */
void td_declare_actions(td_rules *r, spar_setup *setup);
td_order td_decode(const td_rules *r, spar_action action);
int td_action_tags(const void *data, const spar_state *view, spar_action action, int *tags);

/* shop.c */
/* The price of a well-formed order, or -1 if no sum would make it legal for the mover. */
int td_price(const td_rules *r, const td_state *s, td_order order);
bool td_can(const td_rules *r, const td_state *s, td_order order);
int td_legal(const void *data, const spar_state *view, spar_action *actions);

/* purchase.c */
void td_apply(const void *data, spar_state *state, spar_action action, spar_events *events);

/* plans.c */
void td_declare_plans(const td_rules *r, spar_setup *setup);
spar_action td_plan_action(const void *data, const spar_state *view, spar_plan plan);
void td_plan_features(const void *data, const spar_state *view, spar_plan plan, int64_t *values);
int td_plans(const void *data, const spar_state *view, spar_plan *plans);
void td_target_name(const void *data, const spar_state *view, spar_plan plan, spar_text *name);

/* evaluate.c */
/* Roughly what the tower's site, effect and boost make of its bare damage: percent, times tiles. */
int td_leverage(const td_tower *tower);
void td_result(const void *data, const spar_state *state, spar_result *results);
void td_evaluate(const void *data, const spar_state *state, int32_t *values);

/* measures.c */
void td_declare_measures(const td_rules *r, spar_setup *setup);
void td_features(const void *data, const spar_state *view, int seat, int64_t *values);
void td_metrics(const void *data, const spar_state *state, int seat, int64_t *values);

/* show.c */
void td_write(const void *data, const spar_state *view, int seat, spar_writer *writer);
void td_picture(const void *data, const spar_state *view, int seat, spar_text *text);
void td_field_name(const void *data, const spar_state *state, const spar_event *event,
                   const char *noun, int number, spar_text *name);

/* observe.c */
void td_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

/* scene.c */
void td_scene(const void *data, const spar_state *view, int seat, const void *moment,
              spar_scene *scene);

#endif
