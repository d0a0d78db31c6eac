/* A game and an agent as their author changes them. Each build is chosen with -D.
 * Seats add 1 or 2 to their piles in turn, and the agent takes 2 at every third of its decisions.
 */
#include <spar/agent.h>

/* What the tables declare. Below 2 the structs have their first form. */
#ifndef GAME_LAYOUT
#define GAME_LAYOUT 2
#endif
#ifndef AGENT_LAYOUT
#define AGENT_LAYOUT 2
#endif
#ifndef HELP
#define HELP "Piles."
#endif

typedef struct first_state {
    spar_state head;
    int32_t piles[2];
} first_state;

typedef struct first_memory {
    int32_t decisions;
} first_memory;

#if GAME_LAYOUT < 2
typedef first_state race;
#else
typedef struct race {
    spar_state head;
    int64_t piles[2];
} race;

static bool migrate_state(const void *data, spar_state *state, uint32_t layout, const void *old,
                          size_t old_size) {
    const first_state *first = old;
    if (layout > 1 || old_size != sizeof *first) {
        return false;
    }
    *(race *)state = (race){first->head, {first->piles[0], first->piles[1]}};
    return true;
}
#endif

#if AGENT_LAYOUT < 2
typedef first_memory memory;
#else
typedef struct memory {
    int32_t unused;
    int32_t decisions;
} memory;

static bool migrate_memory(spar_player *player, const spar_saved_memory *saved) {
    if (saved->layout != 1 || saved->memory_size != sizeof(first_memory)) {
        return false;
    }
    ((memory *)player->memory)->decisions = ((const first_memory *)saved->memory)->decisions;
    return true;
}
#endif

static const spar_param params[] = {
#ifdef GAINS
    {"bonus", SPAR_INT, "0", 0, 9, .help = ""},
#endif
    {"goal", SPAR_INT, "30", 1, 99, .help = ""},
    {0},
};

static void compile_game(void *data, spar_setup *setup) {
    *(int *)data = spar_setup_int(setup, "goal");
    spar_setup_shape(setup, 2, sizeof(race));
#ifdef RENUMBERS
    spar_setup_action(setup, "two", NULL);
    spar_setup_action(setup, "one", NULL);
#else
    spar_setup_action(setup, "one", NULL);
    spar_setup_action(setup, "two", NULL);
#endif
    spar_setup_ending(setup, "goal", "");
    spar_setup_metric(setup, "pile", "");
#ifdef GAINS
    spar_setup_metric(setup, "gained", "");
#endif
}

static int legal(const void *data, const spar_state *view, spar_action *actions) {
    actions[0] = 0;
    actions[1] = 1;
    return 2;
}

static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    race *own = (race *)state;
    own->piles[state->mover] += action + 1;
    state->ticks++;
    if (own->piles[state->mover] >= *(const int *)data) {
        spar_state_end(state, 0);
    } else {
        state->mover ^= 1;
    }
}

static void result(const void *data, const spar_state *state, spar_result *results) {
    results[(state->ticks + 1) % 2].score = SPAR_ONE;
}

static void metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    values[0] = ((const race *)state)->piles[seat];
#ifdef GAINS
    values[1] = 7;
#endif
}

static const spar_game game = {
    SPAR_TABLE(spar_game),    .name = "piles",         .help = HELP,          .params = params,
    .data_size = sizeof(int), .compile = compile_game, .legal = legal,        .apply = apply,
    .result = result,         .metrics = metrics,      .layout = GAME_LAYOUT,
#if GAME_LAYOUT == 2
    .migrate = migrate_state,
#endif
};

static const spar_param options[] = {
#ifdef GAINS
    {"mood", SPAR_INT, "0", 0, 9, .help = ""},
#endif
    {0},
};

static void compile_agent(void *settings, const spar_rules *rules, spar_setup *setup) {
    spar_setup_memory(setup, sizeof(memory), 0);
}

static spar_action act(spar_player *player) {
    return player->legal[++((memory *)player->memory)->decisions % 3 == 0];
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type), .name = "waltz",          .act = act,
    .options = options,          .compile = compile_agent, .layout = AGENT_LAYOUT,
#if AGENT_LAYOUT == 2
    .migrate = migrate_memory,
#endif
};

SPAR_EXPORT_GAME(&game);
SPAR_EXPORT_AGENT(&agent);
