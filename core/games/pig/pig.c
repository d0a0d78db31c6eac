/* Pig: roll a die for points, and bank them before a 1 takes them away. */
#include <spar/fields.h>
#include <spar/scene.h>

enum { ROLL, HOLD };
enum { TARGET_REACHED, TIME_LIMIT };
enum { ROLLED, BUST };

typedef struct rules {
    int target;
    int max_turns;
} rules;

typedef struct pig {
    spar_state head; /* A tick is one turn. */
    spar_rng dice;
    int32_t banked[2];
    int32_t at_stake;
    int32_t busts[2];
    int32_t unused;
} pig;

static const spar_param params[] = {
    {"target", SPAR_INT, "100", 1, 100000, .help = "The points that win."},
    {"max_turns", SPAR_INT, "1000", 1, 100000, .help = "Turns after which the match is drawn."},
    {0},
};

#define FEATURES(X)                                                                                \
    X("points", p->banked[seat], "Points banked.")                                                 \
    X("rival_points", p->banked[1 - seat], "The other seat's.")                                    \
    X("at_stake", p->at_stake, "Points rolled this turn and not yet banked.")

#define METRICS(X)                                                                                 \
    X("points", p->banked[seat], "Points banked.")                                                 \
    X("busts", p->busts[seat], "Turns lost to a 1.")

static void compile(void *data, spar_setup *setup) {
    rules *r = data;
    r->target = spar_setup_int(setup, "target");
    r->max_turns = spar_setup_int(setup, "max_turns");

    spar_setup_shape(setup, 2, sizeof(pig));
    spar_setup_stream(setup, "dice", offsetof(pig, dice));
    spar_setup_action(setup, "roll", "roll");
    spar_setup_action(setup, "hold", "hold");
    spar_setup_ending(setup, "target_reached", "A seat banked the target.");
    spar_setup_ending(setup, "time_limit", "Nobody did within max_turns.");
    spar_setup_event(setup, "rolled", "The die shows `value`.");
    spar_setup_event(setup, "bust", "A 1 takes away `value` points.");
    FEATURES(SPAR_DECLARE_FEATURE);
    METRICS(SPAR_DECLARE_METRIC);
    spar_setup_live_metrics(setup);
    spar_setup_role(setup, "lead", "points");
    spar_setup_role(setup, "time_limit", "time_limit");
}

static int legal(const void *data, const spar_state *view, spar_action *actions) {
    const rules *r = data;
    const pig *p = (const pig *)view;
    /* With the target in hand there is nothing more to roll for. */
    int count = 0;
    if (p->banked[view->mover] + p->at_stake < r->target) {
        actions[count++] = ROLL;
    }
    actions[count++] = HOLD;
    return count;
}

static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const rules *r = data;
    pig *p = (pig *)state;
    int seat = (int)state->mover;
    if (action == ROLL) {
        int die = 1 + spar_rng_below(&p->dice, 6);
        spar_event_emit(events, (spar_event){ROLLED, state->ticks, seat, .value = die});
        spar_event_frame(events, state, 500, &die);
        if (die > 1) {
            p->at_stake += die;
            return;
        }
        spar_event_emit(events, (spar_event){BUST, state->ticks, seat, .value = p->at_stake});
        p->busts[seat]++;
    } else {
        p->banked[seat] += p->at_stake;
    }
    p->at_stake = 0;
    state->ticks++;
    state->mover = (int8_t)(1 - seat);
    if (p->banked[seat] >= r->target) {
        spar_state_end(state, TARGET_REACHED);
    } else if (state->ticks == r->max_turns) {
        spar_state_end(state, TIME_LIMIT);
    }
}

/* Optional: the core's own loop does the same, but calls through the table at every step. */
static void playout(const void *data, spar_state *state, spar_rng *rng) {
    while (!spar_state_is_over(state)) {
        spar_action actions[2];
        int count = legal(data, state, actions);
        apply(data, state, actions[spar_rng_below(rng, count)], NULL);
    }
}

static void result(const void *data, const spar_state *state, spar_result *results) {
    const rules *r = data;
    const pig *p = (const pig *)state;
    for (int seat = 0; seat < 2; seat++) {
        int won = p->banked[seat] >= r->target ? SPAR_ONE : 0;
        results[seat].score = state->ending == TIME_LIMIT ? SPAR_ONE / 2 : won;
    }
}

static void features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const pig *p = (const pig *)view;
    FEATURES(SPAR_WRITE_VALUE);
}

static void metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const pig *p = (const pig *)state;
    METRICS(SPAR_WRITE_VALUE);
}

static void evaluate(const void *data, const spar_state *state, int32_t *values) {
    const rules *r = data;
    const pig *p = (const pig *)state;
    int lead = p->banked[0] - p->banked[1] + (state->mover == 0 ? p->at_stake : -p->at_stake);
    /* A seat can overshoot the target by at most 5. */
    values[0] = SPAR_ONE / 2 + SPAR_ONE / 2 * lead / (r->target + 5);
    values[1] = SPAR_ONE - values[0];
}

static void observe(const void *data, const spar_state *view, int seat, spar_observation *out) {
    const rules *r = data;
    const pig *p = (const pig *)view;
    spar_observation_part(out, "banked");
    spar_observation_add(out, p->banked[seat], r->target);
    spar_observation_add(out, p->banked[1 - seat], r->target);
    spar_observation_part(out, "at_stake");
    spar_observation_add(out, p->at_stake, r->target);
    spar_observation_part(out, "to_move");
    spar_observation_add(out, view->mover == seat, 1);
    spar_observation_part(out, "turns");
    spar_observation_add(out, view->ticks, r->max_turns);
}

/* A track to the target, filled with the points banked and then, striped, with those at stake. */
static void draw_track(const rules *r, const pig *p, int seat, int at_stake, spar_scene *out) {
    enum { LENGTH = 1000 };
    static const int pales[] = {88, 50, 0};
    static const char *const kinds[] = {"to go", "at stake", "banked"};
    int y = 150 * seat;
    int points[] = {r->target, p->banked[seat] + at_stake, p->banked[seat]};
    for (int part = 0; part < 3; part++) {
        int width = points[part] < r->target ? LENGTH * points[part] / r->target : LENGTH;
        spar_scene_add(out,
                       &(spar_shape){SPAR_FORM_BOX, spar_shape_id(part, seat), .at = {width / 2, y},
                                     width, 70, .fill = spar_seat_colour(seat), .pale = pales[part],
                                     .flags = part == 1 ? SPAR_HATCHED : 0, .kind = kinds[part]});
        spar_scene_fact(out, "Banked", "%d of %d", p->banked[seat], r->target);
        spar_scene_fact(out, "At stake", "%d", at_stake);
    }
    const char *stake = at_stake ? spar_scene_format(out, " + %d at stake", at_stake) : "";
    spar_scene_add(out, &(spar_shape){SPAR_FORM_LABEL, .at = {0, y - 60}, .height = 30,
                                      .flags = SPAR_ALIGN_LEFT,
                                      .text = spar_scene_format(out, "Seat %d: %d%s", seat,
                                                                p->banked[seat], stake)});
}

/* The die is no part of the state, so apply hands it over as the moment of a frame. */
static void scene(const void *data, const spar_state *view, int seat, const void *moment,
                  spar_scene *out) {
    const rules *r = data;
    const pig *p = (const pig *)view;
    int die = moment ? *(const int *)moment : 0;
    int at_stake = p->at_stake + (die > 1 ? die : 0);
    spar_scene_pace(out, 300);
    spar_scene_bounds(out, -20, -100, 1190, 310);
    spar_scene_readout(out, "First to %d", r->target);
    for (int shown = 0; shown < 2; shown++) {
        draw_track(r, p, shown, shown == view->mover ? at_stake : 0, out);
    }
    if (!spar_state_is_over(view)) {
        spar_scene_add(out, &(spar_shape){SPAR_FORM_BOX,
                                          spar_shape_id(3, 0),
                                          {1090, 150 * view->mover},
                                          100,
                                          .fill = die == 1 ? SPAR_RED : SPAR_PAPER,
                                          .line = SPAR_INK,
                                          .line_width = 4,
                                          .flags = SPAR_ROUNDED,
                                          .text = die ? spar_scene_format(out, "%d", die) : NULL,
                                          .kind = "the die"});
    }
    if (die == 1) {
        spar_scene_caption(out, "Seat %d rolls a 1, and loses the %d at stake.", view->mover,
                           at_stake);
    }
}

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "pig",
    .help = "Roll a die for points, and bank them before a 1 takes them away.",
    .params = params,
    .data_size = sizeof(rules),
    .compile = compile,
    .legal = legal,
    .apply = apply,
    .result = result,
    .features = features,
    .metrics = metrics,
    .evaluate = evaluate,
    .playout = playout,
    .scene = scene,
    .observe = observe,
    .agent_defaults =
        "{\"mcts\": {\"iterations\": 300, \"horizon\": 1, \"exploration\": 0.1, \"reuse\": false,"
        " \"rollout\": \"hold20\", \"race\": true},"
        " \"flat_mc\": {\"iterations\": 300, \"horizon\": 1, \"rollout\": \"hold20\"},"
        " \"rhea\": {\"horizon\": 1, \"rollout\": \"hold20\", \"samples\": 25},"
        " \"greedy\": {\"samples\": 100}}",
    .layout = 1,
};

SPAR_EXPORT_GAME(&game);
