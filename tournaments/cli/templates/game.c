/* The game STARTER. As it comes, two seats take turns to take stones from a seeded pile, and the
 * one that takes the last stone wins. */
#include <spar/fields.h>
#include <spar/game.h>
#include <spar/scene.h>

/* The parameters, once read. All threads share them, so they never change during play. */
typedef struct rules {
    int stones;
    int most_taken;
} rules;

/* All that changes in a match. It begins with a spar_state, and holds integers only: no pointers
 * and no padding, so put wide fields first. */
typedef struct pile {
    spar_state head;
    spar_rng luck;
    int32_t stones;
    int32_t last_taker;
    int32_t taken[2];
} pile;

/* Each row is a path, a type, a default and a range. Set one as in --set stones=30. */
static const spar_param params[] = {
    {"stones", SPAR_INT, "20", 1, 10000, .help = "The pile starts with this many, and a die more."},
    {"most_taken", SPAR_INT, "3", 1, 100, .help = "The most stones that one turn may take."},
    {0},
};

/* What scripts' conditions can name. A row is a name, its value and its help. */
#define FEATURES(X) X("stones", p->stones, "Stones left in the pile.")

/* What the metric_ columns hold. */
#define METRICS(X) X("taken", p->taken[seat], "Stones that the seat took.")

/* Reads the parameters and declares the game. Each kind of thing is numbered from 0 as it is
 * declared, so here action 0 is "take1". */
static void compile(void *data, spar_setup *setup) {
    rules *r = data;
    r->stones = spar_setup_int(setup, "stones");
    r->most_taken = spar_setup_int(setup, "most_taken");

    spar_setup_shape(setup, 2, sizeof(pile));
    spar_setup_stream(setup, "luck", offsetof(pile, luck));
    for (int count = 1; count <= r->most_taken; count++) {
        /* A tag can be banned, and gets a uses_ column in the results. */
        spar_setup_action(setup, spar_setup_format(setup, "take%d", count),
                          count > 1 ? "several" : NULL);
    }
    spar_setup_ending(setup, "pile_empty", "A seat took the last stone.");
    FEATURES(SPAR_DECLARE_FEATURE);
    METRICS(SPAR_DECLARE_METRIC);
}

/* The state comes zeroed, so seat 0 moves first. All chance comes from declared streams. */
static void start(const void *data, spar_state *state, spar_events *events) {
    pile *p = (pile *)state;
    p->stones = ((const rules *)data)->stones + 1 + spar_rng_below(&p->luck, 6);
}

static int legal(const void *data, const spar_state *view, spar_action *actions) {
    const rules *r = data;
    int count = 0;
    for (; count < r->most_taken && count < ((const pile *)view)->stones; count++) {
        actions[count] = count;
    }
    return count;
}

/* Runs on to the next decision: it sets the next mover, or ends the match. */
static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    pile *p = (pile *)state;
    p->stones -= action + 1;
    p->taken[state->mover] += action + 1;
    p->last_taker = (int)state->mover;
    state->ticks++;
    state->mover ^= 1;
    if (p->stones == 0) {
        spar_state_end(state, 0);
    }
}

static void result(const void *data, const spar_state *state, spar_result *results) {
    results[((const pile *)state)->last_taker].score = SPAR_ONE;
}

static void features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const pile *p = (const pile *)view;
    FEATURES(SPAR_WRITE_VALUE);
}

static void metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const pile *p = (const pile *)state;
    METRICS(SPAR_WRITE_VALUE);
}

/* What `spar play --html` shows: the stones, ten to a row. One with an id fades when it goes. */
static void scene(const void *data, const spar_state *view, int seat, const void *moment,
                  spar_scene *out) {
    const pile *p = (const pile *)view;
    spar_scene_readout(out, "Stones left: %d", p->stones);
    for (int i = 0; i < p->stones && i < 200; i++) {
        spar_scene_add(out, &(spar_shape){.form = SPAR_FORM_DISC,
                                          .id = spar_shape_id(0, i),
                                          .at = {100 * (i % 10), 100 * (i / 10)},
                                          .width = 80,
                                          .kind = "stone"});
    }
}

/* <spar/game.h> has more: hidden facts, plans, events and an evaluation. */
static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "STARTER",
    .help = "Take stones from a pile, and take the last one to win.",
    .params = params,
    .data_size = sizeof(rules),
    .compile = compile,
    .start = start,
    .legal = legal,
    .apply = apply,
    .result = result,
    .features = features,
    .metrics = metrics,
    .scene = scene,
};

SPAR_EXPORT_GAME(&game);
