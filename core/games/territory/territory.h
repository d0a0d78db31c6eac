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
void land_start(const void *data, spar_state *state, spar_events *events);

/* turn.c */
void land_begin_turn(const land_rules *r, land_state *s);
void land_end_turn(const land_rules *r, land_state *s, spar_events *events);
void land_result(const void *data, const spar_state *state, spar_result *results);

/* stacks.c */
void land_list_stacks(land_run *run);
/* Puts units on a tile that their seat owns. False if they need a stack and the seat has none to
 * spare. */
bool land_add_units(land_run *run, int seat, const land_stack *units);
/* `event` says why. Their cargo falls as a pile. */
void land_remove_units(land_run *run, int seat, land_stack *stack, int count, int event);
void land_pack_stacks(const land_rules *r, land_side *side);
void land_merge(land_run *run, int at);

/* march.c */
int land_way_toward(const land_rules *r, int seat, int from, int to);
void land_march(land_run *run);

/* goods.c */
void land_drop_pile(land_run *run, int at, const int32_t amount[RESOURCES]);
void land_decay_piles(land_run *run);
void land_gather(land_run *run, int seat, land_stack *stack, bool arrives);

/* tiles.c */
void land_set_duty(land_run *run, int at, int duty);
void land_set_level(land_run *run, int at, int level);
/* `seat` may be SPAR_NOBODY. */
void land_set_owner(land_run *run, int at, int seat);
/* Adds a tile's nexus effect to its owner's bonus, or with -1 takes it off. */
void land_count_bonus(const land_rules *r, land_state *s, const land_tile *tile, int sign);

/* work.c */
void land_work_tiles(land_run *run);
void land_heal_tiles(land_run *run);

/* projects.c */
land_price land_project_price(const land_rules *r, const land_tile *tile);
void land_fund_project(const land_rules *r, land_tile *tile);
void land_cancel_project(land_run *run, int at);
void land_start_stop(land_run *run, land_stack *stack);
void land_end_stops(land_run *run);

/* combat.c */
void land_fight_round(land_run *run);

/* fog.c and guess.c */
land_sight land_sight_of(const land_rules *r, const land_tile *tile);
void land_look(const land_rules *r, land_state *s, int seat);
void land_hide(const void *data, spar_state *state, int seat);
void land_sample(const void *data, spar_state *state, int seat, spar_rng *rng);

/* actions.c, legal.c and orders.c */
void land_declare_orders(land_rules *r, spar_setup *setup);
const char *land_tile_name(const land_rules *r, int tile, char name[8]);
land_stack *land_scout_on(const land_rules *r, const land_side *side, int tile);
int land_legal(const void *data, const spar_state *view, spar_action *actions);
void land_apply(const void *data, spar_state *state, spar_action action, spar_events *events);

/* plans.c */
void land_declare_plans(spar_setup *setup);
spar_action land_plan_action(const void *data, const spar_state *view, spar_plan plan);
int land_plans(const void *data, const spar_state *view, spar_plan *plans);
void land_name_target(const void *data, const spar_state *view, spar_plan plan, spar_text *text);

/* measures.c and evaluate.c */
void land_declare_measures(const land_rules *r, spar_setup *setup);
int64_t land_home_hp(const land_rules *r, const land_state *s, int seat);
/* The damage that takes a generic tile with this duty from the top level to its capture. */
int64_t land_whole_hp(const land_rules *r, int duty);
void land_features(const void *data, const spar_state *view, int seat, int64_t *values);
void land_metrics(const void *data, const spar_state *state, int seat, int64_t *values);
void land_evaluate(const void *data, const spar_state *state, int32_t *values);

/* show.c, scene.c and observe.c */
const char *land_aim_name(const land_rules *r, const land_tile *tile);
void land_write(const void *data, const spar_state *view, int seat, spar_writer *writer);
void land_picture(const void *data, const spar_state *view, int seat, spar_text *text);
void land_scene(const void *data, const spar_state *view, int seat, const void *moment,
                spar_scene *scene);
void land_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

#endif
