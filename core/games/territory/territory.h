/* What the files of territory call in each other. */
#ifndef SPAR_TERRITORY_H
#define SPAR_TERRITORY_H

#include "run.h"

/* After the verbs come one for each type to convert to, then `tile:` and `to:` for each tile. */
enum {
    ACTION_DONE,
    ACTION_END,
    ACTION_FLAG,
    ACTION_RAISE,
    ACTION_CANCEL,
    ACTION_SCOUT,
    ACTION_PATH,
    ACTION_BRANCH = ACTION_PATH + PATH_TYPES,
    ACTION_DUTY = ACTION_BRANCH + PATH_TYPES,
    ACTION_CONVERT = ACTION_DUTY + DUTIES - 1 /* Plus a type, which is never GENERIC. */
};

enum { END_CONQUEST, END_TIME_LIMIT };

/* map.c */
void territory_start(const void *data, spar_state *state, spar_events *events);

/* turn.c */
void territory_begin_turn(const territory_rules *r, territory_state *s);
void territory_end_turn(const territory_rules *r, territory_state *s, spar_events *events);
void territory_result(const void *data, const spar_state *state, spar_result *results);

/* stacks.c */
void territory_list_stacks(territory_run *run);
/* Puts units on a tile that their seat owns. False if they need a stack and the seat has none to
 * spare. */
bool territory_add_units(territory_run *run, int seat, const territory_stack *units);
/* `event` says why. Their cargo falls as a pile. */
void territory_remove_units(territory_run *run, int seat, territory_stack *stack, int count,
                            int event);
void territory_pack_stacks(const territory_rules *r, territory_side *side);
void territory_merge(territory_run *run, int at);

/* march.c */
int territory_way_toward(const territory_rules *r, int seat, int from, int to);
void territory_march(territory_run *run);

/* goods.c */
void territory_drop_pile(territory_run *run, int at, const int32_t amount[RESOURCES]);
void territory_decay_piles(territory_run *run);
void territory_gather(territory_run *run, int seat, territory_stack *stack, bool arrives);

/* tiles.c */
void territory_set_duty(territory_run *run, int at, int duty);
void territory_set_level(territory_run *run, int at, int level);
/* `seat` may be SPAR_NOBODY. */
void territory_set_owner(territory_run *run, int at, int seat);
/* Adds a tile's nexus effect to its owner's bonus, or with -1 takes it off. */
void territory_count_bonus(const territory_rules *r, territory_state *s, const territory_tile *tile,
                           int sign);

/* work.c */
void territory_work_tiles(territory_run *run);
void territory_heal_tiles(territory_run *run);

/* projects.c */
territory_price territory_project_price(const territory_rules *r, const territory_tile *tile);
void territory_fund_project(const territory_rules *r, territory_tile *tile);
void territory_cancel_project(territory_run *run, int at);
void territory_start_stop(territory_run *run, territory_stack *stack);
void territory_end_stops(territory_run *run);

/* combat.c */
void territory_fight_round(territory_run *run);

/* fog.c and guess.c */
territory_sight territory_sight_of(const territory_rules *r, const territory_tile *tile);
void territory_look(const territory_rules *r, territory_state *s, int seat);
void territory_hide(const void *data, spar_state *state, int seat);
void territory_sample(const void *data, spar_state *state, int seat, spar_rng *rng);

/* actions.c, legal.c and orders.c */
void territory_declare_orders(territory_rules *r, spar_setup *setup);
territory_stack *territory_scout_on(const territory_rules *r, const territory_side *side, int tile);
int territory_legal(const void *data, const spar_state *view, spar_action *actions);
void territory_apply(const void *data, spar_state *state, spar_action action, spar_events *events);

/* plans.c */
void territory_declare_plans(spar_setup *setup);
spar_action territory_plan_action(const void *data, const spar_state *view, spar_plan plan);
int territory_plans(const void *data, const spar_state *view, spar_plan *plans);
void territory_name_target(const void *data, const spar_state *view, spar_plan plan,
                           spar_text *text);

/* measures.c and evaluate.c */
void territory_declare_measures(const territory_rules *r, spar_setup *setup);
int64_t territory_home_hp(const territory_rules *r, const territory_state *s, int seat);
/* The damage that takes a generic tile with this duty from the top level to its capture. */
int64_t territory_whole_hp(const territory_rules *r, int duty);
void territory_features(const void *data, const spar_state *view, int seat, int64_t *values);
void territory_metrics(const void *data, const spar_state *state, int seat, int64_t *values);
void territory_evaluate(const void *data, const spar_state *state, int32_t *values);

/* show.c, scene.c and observe.c */
const char *territory_aim_name(const territory_rules *r, const territory_tile *tile);
void territory_write(const void *data, const spar_state *view, int seat, spar_writer *writer);
void territory_picture(const void *data, const spar_state *view, int seat, spar_text *text);
void territory_field_name(const void *data, const spar_state *state, const spar_event *event,
                          const char *noun, int number, spar_text *name);
void territory_scene(const void *data, const spar_state *view, int seat, const void *moment,
                     spar_scene *scene);
void territory_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

#endif
