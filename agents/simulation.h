/* What the searches share: moves, which are plans or actions, and playing them on a sample. */
#ifndef SPAR_AGENTS_SIMULATION_H
#define SPAR_AGENTS_SIMULATION_H

#include <spar/agent.h>

enum { MAX_ITERATIONS = 100000000, NO_PLAN = -1, TO_THE_END = -1 };

/* An action, and the plan that goes on to finish the chain that it may start. */
typedef struct move {
    spar_action action;
    spar_plan plan;
} move;

/* How a search looks ahead. */
typedef struct outlook {
    bool plans;
    const spar_script *script; /* NULL for random rollouts. */
    int depth;
    int horizon;
    int commit; /* Above 0 only with plans and a script. */
    double margin;
} outlook;

/* clang-format off */
#define PLANS_OPTION                                                                               \
    {"plans", SPAR_BOOL, "true", .help = "Choose among plans, not actions, if the game has them."}

#define OUTLOOK_OPTIONS                                                                            \
    PLANS_OPTION,                                                                                  \
    {"rollout", SPAR_SCRIPT, "random", .help = "The script that plays rollouts, or random."},      \
    {"rollout_depth", SPAR_INT, "-1", TO_THE_END, 1000000,                                         \
     .help = "Moves in a rollout before the evaluation judges it; -1 plays to the end."},          \
    {"horizon", SPAR_INT, "0", 0, 1000000000,                                                      \
     .help = "Ticks from now at which the evaluation judges a simulation; 0 for no limit."},       \
    {"commit", SPAR_INT, "0", 0, 1000000000,                                                       \
     .help = "Ticks for which a chosen plan stands, with the rollout script filling in."},         \
    {"margin", SPAR_REAL, "0", 0, 1,                                                               \
     .help = "The share of a finished match's value that is its evaluation, not its score."}
/* clang-format on */

static inline bool outlook_read_plans(const spar_rules *rules, spar_setup *setup) {
    return spar_setup_bool(setup, "plans") && rules->max_plans > 0;
}

static inline outlook outlook_read(const spar_rules *rules, spar_setup *setup) {
    outlook look = {.plans = outlook_read_plans(rules, setup)};
    look.script = spar_setup_script(setup, "rollout");
    look.depth = spar_setup_int(setup, "rollout_depth");
    look.horizon = spar_setup_int(setup, "horizon");
    look.commit = look.plans && look.script ? spar_setup_int(setup, "commit") : 0;
    look.margin = spar_setup_real(setup, "margin");
    return look;
}

/* The iteration count at which this call of `act` must stop, for a search that has run `done`. */
static inline int slice_end(const spar_player *player, int done, int budget) {
    return player->slice > 0 && player->slice < budget - done ? done + (int)player->slice : budget;
}

/* The mover's choices. They lie in the player's scratch lists, so only the latest menu is valid. */
typedef struct menu {
    spar_player *player;
    const spar_state *state;
    int count; /* 0 only in a faulty game. */
    bool of_plans;
} menu;

static inline int menu_capacity(const spar_rules *rules) {
    return rules->max_plans > rules->max_actions ? rules->max_plans : rules->max_actions;
}

/* Where no plan has an action, the actions themselves are the choices. */
static inline menu menu_list(spar_player *player, const outlook *look, const spar_state *state) {
    int plans = look->plans ? spar_player_plans(player, state, player->scratch_plans) : 0;
    int count = plans ? plans : spar_player_legal(player, state, player->scratch_actions);
    return (menu){player, state, count > 0 ? count : 0, plans > 0};
}

static inline move menu_move(const menu *choices, int index) {
    spar_player *player = choices->player;
    if (!choices->of_plans) {
        return (move){player->scratch_actions[index], {NO_PLAN, SPAR_ANY_TARGET}};
    }
    spar_plan plan = player->scratch_plans[index];
    return (move){spar_player_plan_action(player, choices->state, plan), plan};
}

/* The move's next action if `state` is part-way through its chain, or else SPAR_NO_ACTION. */
static inline spar_action move_continue(spar_player *player, const spar_state *state,
                                        const move *begun) {
    return state->chain && begun->plan.kind != NO_PLAN
               ? spar_player_plan_action(player, state, begun->plan)
               : SPAR_NO_ACTION;
}

/* Whether a choice made at the tick `since` still stands, under the option `commit`. */
static inline bool move_stands(const outlook *look, const spar_state *state, int since) {
    return look->commit && (state->chain || state->ticks - since < look->commit);
}

/* The action of a standing move's plan whenever it has one, and otherwise the script's. */
static inline spar_action move_pursue(spar_player *player, const outlook *look,
                                      const spar_state *state, const move *standing,
                                      spar_plan *script_plan) {
    bool is_scripts_chain = state->chain && script_plan->kind;
    if (!is_scripts_chain && standing->plan.kind != NO_PLAN) {
        spar_action action = spar_player_plan_action(player, state, standing->plan);
        if (action != SPAR_NO_ACTION) {
            *script_plan = (spar_plan){0};
            return action;
        }
    }
    return spar_script_choose(look->script, player, state, script_plan);
}

/* What a search keeps of its last choice, to go on with it without thinking again. */
typedef struct commitment {
    move chosen;
    int32_t is_made;
    int32_t since;
    spar_plan script_plan;
} commitment;

static inline spar_action commitment_make(commitment *last, move chosen) {
    *last = (commitment){chosen, true, last->since};
    return chosen.action;
}

static inline void commitment_note(const commitment *last, spar_player *player) {
    if (last->chosen.plan.kind != NO_PLAN && !last->script_plan.kind) {
        spar_player_note(player, "goes on with %s",
                         spar_rules_name(player->rules, SPAR_PLANS, last->chosen.plan.kind));
    }
}

/* The action for a decision that needs no search, or else SPAR_NO_ACTION. */
static inline spar_action commitment_follow(commitment *last, spar_player *player,
                                            const outlook *look) {
    spar_action next = SPAR_NO_ACTION;
    if (last->is_made && move_stands(look, player->view, last->since)) {
        next = move_pursue(player, look, player->view, &last->chosen, &last->script_plan);
    } else if (last->is_made) {
        next = move_continue(player, player->view, &last->chosen);
    }
    if (next != SPAR_NO_ACTION) {
        commitment_note(last, player);
        return next;
    }
    last->is_made = false;
    last->since = player->view->ticks;
    menu choices = menu_list(player, look, player->view);
    if (choices.count > 1) {
        return SPAR_NO_ACTION;
    }
    spar_player_note(player, "has only one choice");
    return commitment_make(last, menu_move(&choices, 0));
}

/* One imagined future, played in the player's scratch state. */
typedef struct simulation {
    spar_player *player;
    const outlook *look;
    spar_state *state;
    int64_t last_tick;
    int steps_left;
    bool counts_steps; /* So the game's own playout, whose steps nobody sees, is of no use. */
    spar_plan script_plan;
} simulation;

/* The caller then puts a sample in `state`. The limit on steps stops a game that never ends. */
static inline simulation simulation_new(spar_player *player, const outlook *look) {
    int64_t last_tick = look->horizon ? (int64_t)player->view->ticks + look->horizon : INT64_MAX;
    return (simulation){player, look, player->scratch, last_tick, player->rules->max_decisions};
}

/* Draws the sample that has this number in a series. Moves that are tried on the same samples
 * differ by their merit and not by their luck, so far fewer tries tell them apart. */
static inline void simulation_sample(simulation *sim, const spar_rng *series, uint32_t number) {
    const spar_player *player = sim->player;
    if (!player->rules->has_chance && !player->rules->has_secrets) {
        spar_state_sample(player->rules, sim->state, player->view, player->seat, &sim->player->rng);
        return;
    }
    uint64_t mixed = (series->state + number) * UINT64_C(0x9e3779b97f4a7c15);
    spar_rng rng = {(mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93), series->increment};
    spar_state_sample(player->rules, sim->state, player->view, player->seat, &rng);
    if (sim->look->commit) {
        /* The script then plays most of the simulation, so its own dice are part of the luck. */
        sim->player->rng = spar_rng_split(&rng);
    }
}

static inline bool simulation_is_live(const simulation *sim) {
    return !spar_state_is_over(sim->state) && sim->steps_left > 0 &&
           sim->state->ticks < sim->last_tick;
}

static inline void simulation_step(simulation *sim, spar_action action) {
    const spar_rules *rules = sim->player->rules;
    sim->steps_left--;
    spar_state_apply(rules, sim->state, action, NULL);
    if (sim->state->mover < SPAR_NOBODY || sim->state->mover >= rules->seats) {
        spar_state_end(sim->state, SPAR_GAME_FAULT);
    }
}

/* Plays all seats on until the searcher is free to choose again. */
static inline void simulation_pursue(simulation *sim, const move *chosen) {
    spar_player *player = sim->player;
    const spar_state *state = sim->state;
    int since = state->ticks;
    simulation_step(sim, chosen->action);
    while (simulation_is_live(sim) &&
           (state->mover != player->seat || move_stands(sim->look, state, since))) {
        spar_action action =
            state->mover == player->seat
                ? move_pursue(player, sim->look, state, chosen, &sim->script_plan)
                : spar_script_choose(sim->look->script, player, state, &sim->script_plan);
        if (action == SPAR_NO_ACTION) {
            spar_state_end(sim->state, SPAR_GAME_FAULT);
            return;
        }
        simulation_step(sim, action);
    }
}

/* Returns whether the move was its first action alone, with nothing after it. */
static inline bool simulation_play(simulation *sim, const move *chosen) {
    sim->script_plan = (spar_plan){0};
    if (sim->look->commit && sim->state->mover == sim->player->seat) {
        simulation_pursue(sim, chosen);
        return false;
    }
    simulation_step(sim, chosen->action);
    if (!sim->state->chain) {
        return true;
    }
    while (simulation_is_live(sim)) {
        spar_action next = move_continue(sim->player, sim->state, chosen);
        if (next == SPAR_NO_ACTION) {
            break;
        }
        simulation_step(sim, next);
    }
    return false;
}

/* Plays one move as a rollout does. */
static inline void simulation_play_policy(simulation *sim) {
    spar_player *player = sim->player;
    if (sim->look->script) {
        do {
            spar_action action =
                spar_script_choose(sim->look->script, player, sim->state, &sim->script_plan);
            if (action == SPAR_NO_ACTION) {
                spar_state_end(sim->state, SPAR_GAME_FAULT);
                return;
            }
            simulation_step(sim, action);
        } while (sim->state->chain && simulation_is_live(sim));
        return;
    }
    menu choices = menu_list(player, sim->look, sim->state);
    if (!choices.count) {
        spar_state_end(sim->state, SPAR_GAME_FAULT);
        return;
    }
    move chosen = menu_move(&choices, spar_rng_below(&player->rng, choices.count));
    simulation_play(sim, &chosen);
}

static inline void simulation_roll_out(simulation *sim) {
    const outlook *look = sim->look;
    if (look->depth == TO_THE_END && !look->horizon && !look->script && !look->plans &&
        !sim->counts_steps) {
        spar_player_playout(sim->player, sim->state);
        return;
    }
    for (int moves = 0; moves != look->depth && simulation_is_live(sim); moves++) {
        simulation_play_policy(sim);
    }
}

/* What the simulation came to for each seat, from 0 to 1. */
static inline void simulation_judge(const simulation *sim, double values[SPAR_MAX_SEATS]) {
    const spar_rules *rules = sim->player->rules;
    bool is_over = spar_state_is_over(sim->state);
    int32_t measures[SPAR_MAX_SEATS];
    (is_over ? spar_state_scores : spar_state_evaluate)(rules, sim->state, measures);
    for (int seat = 0; seat < rules->seats; seat++) {
        values[seat] = measures[seat] * (1.0 / SPAR_ONE);
    }
    if (is_over && sim->look->margin > 0) {
        spar_state_evaluate(rules, sim->state, measures);
        for (int seat = 0; seat < rules->seats; seat++) {
            values[seat] += sim->look->margin * (measures[seat] * (1.0 / SPAR_ONE) - values[seat]);
        }
    }
}

#endif
