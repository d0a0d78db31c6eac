/* What the files of relic_race call in each other. */
#ifndef SPAR_RELIC_RACE_H
#define SPAR_RELIC_RACE_H

#include "state.h"

enum { END_DECIDED, END_NO_UNITS, END_TIME_LIMIT };

/* Hexes count from 0, row by row from the north-west. */
#define RELIC_EVENTS(X, CAPACITY)                                                                  \
    X("step", EVENT_STEP, "Unit `subject` moved from hex `object` to hex `value`.")                \
    X("claim", EVENT_CLAIM, "Unit `subject` picked up relic `object` on hex `value`.")             \
    X("deliver", EVENT_DELIVER,                                                                    \
      "Unit `subject` brought relic `object` home, which makes `value`.")                          \
    X("drop", EVENT_DROP, "Unit `subject` died, and relic `object` lies on hex `value`.")          \
    X("slay", EVENT_SLAY, "Unit `subject` killed enemy `object` on hex `value`.")                  \
    X("wound", EVENT_WOUND,                                                                        \
      "Unit `subject` on hex `object` lost `value` to blight, a fight or a shove.")                \
    X("heal", EVENT_HEAL, "Unit `subject` on hex `object` regained `value`.")                      \
    X("perish", EVENT_PERISH, "Unit `subject` died of a wound on hex `object`.")                   \
    X("blocked", EVENT_BLOCKED,                                                                    \
      "Unit `subject` was stopped by the other seat's unit `object`, or with -1 took a detour. "   \
      "It has waited `value` turns.")                                                              \
    X("shove", EVENT_SHOVE,                                                                        \
      "Unit `subject` shoved the other seat's unit `object` off hex `value`.")                     \
    X("seal", EVENT_SEAL, "Unit `subject` sealed spawn point `object` on hex `value`.")            \
    X("found", EVENT_FOUND, "The seat found relic `subject` on hex `object`.")                     \
    X("track", EVENT_TRACK,                                                                        \
      "Unit `subject` learnt that relic `object` lies in direction `value`, clockwise from 0 for " \
      "east.")                                                                                     \
    X("beacon", EVENT_BEACON, "Unit `subject` showed both seats relic `object` on hex `value`.")   \
    X("ally", EVENT_ALLY, "The tower brought unit `subject` to hex `object`.")                     \
    X("spawn", EVENT_SPAWN, "Enemy `subject` appeared on hex `object`, with speed `value`.")       \
    X("hop", EVENT_HOP, "Enemy `subject` moved from hex `object` to hex `value`.")                 \
    X("hesitate", EVENT_HESITATE, "Enemy `subject` held still on hex `object`.")                   \
    X("vanish", EVENT_VANISH, "Enemy `subject` vanished from hex `object`.")                       \
    X("bite", EVENT_BITE,                                                                          \
      "Enemy `subject` took `value` from the seat's unit `object`, which lives.")                  \
    X("kill", EVENT_KILL,                                                                          \
      "Enemy `subject` killed the seat's unit `object` by moving on to hex `value`.")              \
    X("blight", EVENT_BLIGHT, "Blight spread to hex `subject`.")                                   \
    CAPACITY("swarm_full", EVENT_SWARM_FULL,                                                       \
             "Spawn point `subject` made nothing, as 24 enemies are about.")                       \
    CAPACITY("party_full", EVENT_PARTY_FULL,                                                       \
             "The tower brought nobody, as the seat has had tower.max_allies.")

enum { RELIC_EVENTS(SPAR_LIST_VALUE, SPAR_LIST_VALUE) EVENTS };

/* What a frame shows beyond the state: an event, and the hexes between which it happened. */
typedef struct relic_moment {
    spar_event event;
    int from;
    int to;
} relic_moment;

/* A step of the game under way. */
typedef struct relic_play {
    const relic_rules *r;
    relic_state *s;
    spar_events *events;
} relic_play;

static inline void relic_emit(const relic_play *play, int kind, int seat, int subject, int object,
                              int value) {
    spar_event_emit(play->events,
                    (spar_event){kind, play->s->head.ticks, seat, subject, object, value});
}

/* relic_race.c: emits an event and gives it a frame in the viewer. `event.tick` is filled in. */
void relic_show_event(const relic_play *play, spar_event event, int from, int to);

static inline void relic_show(const relic_play *play, spar_event event, int from, int to) {
    if (play->events) {
        relic_show_event(play, event, from, to);
    }
}

/* map.c */
void relic_lay_out_board(relic_rules *r, spar_setup *setup);
void relic_make_map(const relic_rules *r, relic_state *s);
/* Works out `land`, `costs` and `home` from the terrain. */
void relic_survey(const relic_rules *r, relic_map *map);

/* knowledge.c */
/* Brings what a seat sees up to date, after one of its units has moved, come or gone. */
void relic_look(const relic_rules *r, relic_state *s, int seat);
void relic_search_near(const relic_play *play, int seat, int unit);
/* Tells both seats where a hidden relic is. */
void relic_reveal(const relic_rules *r, relic_state *s, int relic);
void relic_track(const relic_play *play, int seat, int unit, int relic);
void relic_light_beacon(const relic_play *play, int seat, int unit, int relic);
int relic_bearing(const relic_rules *r, int from, int to);
/* The ruins that may hold a relic which `seat` has yet to locate. */
unsigned relic_open_ruins(const relic_rules *r, const relic_state *s, int seat);

/* views.c */
void relic_hide(const void *data, spar_state *state, int seat);
bool relic_is_secret(const void *data, const spar_state *state, spar_action action, int observer);

/* guess.c */
void relic_sample(const void *data, spar_state *state, int seat, spar_rng *rng);

/* routes.c: all of these use only what the unit's seat knows. */
/* The points that a unit pays to enter a hex, a claim included. */
int relic_step_cost(const relic_rules *r, const relic_state *s, int seat, int unit, int hex);
/* False if there is no route. `is_detour` says whether a foe makes it dearer. */
bool relic_find_route(const relic_rules *r, const relic_state *s, int seat, int unit, int goal,
                      spar_route *route, bool *is_detour);
/* The hexes that a unit could end this turn on, its own included. */
relic_set relic_reach(const relic_rules *r, const relic_state *s, int seat, int unit);

/* travel.c */
void relic_go(const relic_play *play, int seat, int unit, int goal);
/* Moves a unit to a hex, with all that follows but a claim. A unit that stands there
 * changes places with it. */
void relic_step(const relic_play *play, int seat, int unit, int hex);
/* The unit has come to a stop, which seals a spawn point under it. */
void relic_stand(const relic_play *play, int seat, int unit);

/* combat.c */
relic_set relic_targets(const relic_rules *r, const relic_state *s, int seat, int unit);
void relic_attack(const relic_play *play, int seat, int unit, int hex);
void relic_strike(const relic_play *play, int seat, int unit);
/* The units of a seat whose hexes enemies cannot enter for a guardian beside them. */
unsigned relic_shielded(const relic_rules *r, const relic_state *s, int seat);
/* Takes health, and returns whether none is left. */
bool relic_hurt(relic_state *s, int seat, int unit, int damage);
/* The same for all but a bite, with its event and any death. */
void relic_wound(const relic_play *play, int seat, int unit, int damage);
void relic_heal(const relic_play *play, int seat, int unit, int amount);
void relic_remove_unit(const relic_play *play, int seat, int unit);

/* swarm.c */
void relic_swarm_phase(const relic_play *play);
int relic_spawn_rate(const relic_rules *r, const relic_state *s);
int relic_speed_of_roll(int roll);
relic_enemy *relic_enemy_at(const relic_state *s, int hex);
void relic_add_enemy(relic_state *s, int id, int hex, int speed);
void relic_remove_enemy(relic_state *s, relic_enemy *enemy);

/* land.c */
void relic_land_phase(const relic_play *play);
/* What a unit would regain on a hex at the end of a turn. */
int relic_healing_at(const relic_rules *r, const relic_state *s, int seat, int unit, int hex);
void relic_enlist(const relic_play *play, int seat, int kind, int hex);

/* orders.c */
void relic_declare_orders(relic_rules *r, spar_setup *setup);
int relic_legal(const void *data, const spar_state *view, spar_action *actions);
int relic_action_tags(const void *data, const spar_state *view, spar_action action, int *tags);
/* The mover's active unit does this. */
void relic_obey(const relic_play *play, spar_action action);

/* turn.c */
void relic_start(const void *data, spar_state *state, spar_events *events);
void relic_apply(const void *data, spar_state *state, spar_action action, spar_events *events);
/* Above 0 if seat 0 would win if the match ended now, and below if seat 1 would. */
int relic_lead(const relic_state *s);
void relic_result(const void *data, const spar_state *state, spar_result *results);

/* race.c */
/* The turns that a seat needs to claim a loose relic, or with `and_back` to get it home too. */
int relic_turns_to_fetch(const relic_rules *r, const relic_state *s, int seat, int relic,
                         bool and_back);
int relic_turns_short(const relic_rules *r, const relic_state *s, int loser);

/* evaluate.c */
void relic_evaluate(const void *data, const spar_state *state, int32_t *values);

/* plans.c */
void relic_declare_plans(const relic_rules *r, spar_setup *setup);
spar_action relic_plan_action(const void *data, const spar_state *view, spar_plan plan);
int relic_plans(const void *data, const spar_state *view, spar_plan *plans);
spar_action relic_shortsighted_action(const void *data, const spar_state *view, spar_plan plan);
void relic_plan_features(const void *data, const spar_state *view, spar_plan plan, int64_t *values);
void relic_target_name(const void *data, const spar_state *view, spar_plan plan, spar_text *name);

/* measures.c */
void relic_declare_measures(const relic_rules *r, spar_setup *setup);
void relic_features(const void *data, const spar_state *view, int seat, int64_t *values);
void relic_metrics(const void *data, const spar_state *state, int seat, int64_t *values);

/* show.c */
extern const char *const relic_terrain_names[TERRAINS];
extern const char *const relic_status_names[];
/* Where a seat knows a relic to be, loose or not, or NOWHERE. SPAR_NOBODY knows all. */
int relic_known_hex(const relic_state *s, int seat, int relic);
void relic_write(const void *data, const spar_state *view, int seat, spar_writer *writer);
void relic_picture(const void *data, const spar_state *view, int seat, spar_text *text);

/* observe.c */
void relic_observe(const void *data, const spar_state *view, int seat, spar_observation *out);

/* scene.c */
void relic_scene(const void *data, const spar_state *view, int seat, const void *moment,
                 spar_scene *scene);

#endif
