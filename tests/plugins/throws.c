/* Rock, paper and scissors with dice. It is fair by construction until a parameter plants a flaw.
 * With one seat, the house throws at random and wins more often on higher tiers. */
#include "spar/game.h"

enum { THROWS = 3, PERCENT = 100, END_DECIDED = 0, END_TIME };

typedef struct throws_rules {
    int seats;
    int rounds;
    int edge; /* In percent of a round, as are the next two. */
    int bonus[2];
    int stall;
    int head_start;
} throws_rules;

typedef struct throws_state {
    spar_state head;
    spar_rng dice;
    int32_t points[2];
    int32_t first_throw; /* Plus one, while the second seat has yet to throw. */
    int32_t unused;
} throws_state;

static const spar_param params[] = {
    {"seats", SPAR_INT, "2", 1, 2, .help = "One plays the house."},
    {"rounds", SPAR_INT, "5", 1, 99, .help = "Throws in a match."},
    {"first_seat_edge", SPAR_INT, "0", 0, 20, .help = "Added to its chance in each round."},
    {"bonus", SPAR_INT, "0", 0, 20, .help = "The same for a side.", .flags = SPAR_PER_SEAT},
    {"stall", SPAR_INT, "0", 0, PERCENT, .help = "The chance that a match ends on time."},
    {"first_round_points", SPAR_INT, "1", 1, 99, .help = "What the first round is worth."},
    {"tier", SPAR_CHOICE, "easy", .choices = "easy|middle|hard", .help = "Against the house."},
    {"odds", SPAR_INT_LIST, "20 0 -20", -50, 50, .help = "Added to the chance, on each tier."},
    {0},
};

static void compile(void *data, spar_setup *setup) {
    static const char *const names[] = {"rock", "paper", "scissors"};
    throws_rules *r = data;
    *r =
        (throws_rules){spar_setup_int(setup, "seats"),
                       spar_setup_int(setup, "rounds"),
                       spar_setup_int(setup, "first_seat_edge"),
                       {spar_setup_int(setup, "seat0.bonus"), spar_setup_int(setup, "seat1.bonus")},
                       spar_setup_int(setup, "stall"),
                       spar_setup_int(setup, "first_round_points")};
    int odds = spar_setup_int(setup, "odds.%d", spar_setup_choice(setup, "tier"));
    spar_setup_shape(setup, r->seats, sizeof(throws_state));
    spar_setup_stream(setup, "dice", offsetof(throws_state, dice));
    for (int i = 0; i < THROWS; i++) {
        spar_setup_action(setup, names[i], names[i]);
    }
    spar_setup_ending(setup, "decided", "The rounds are over.");
    spar_setup_ending(setup, "time", "The clock ran out with them.");
    spar_setup_metric(setup, "lead", "Its points less the other's.");
    spar_setup_role(setup, "lead", "lead");
    spar_setup_role(setup, "margin", "lead");
    spar_setup_role(setup, "time_limit", "time");
    if (r->seats == 1) {
        r->edge += odds;
        spar_setup_role(setup, "tier", "tier");
    }
}

static int legal(const void *data, const spar_state *view, spar_action *actions) {
    for (int i = 0; i < THROWS; i++) {
        actions[i] = i;
    }
    return THROWS;
}

static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const throws_rules *r = data;
    throws_state *s = (throws_state *)state;
    if (r->seats == 2 && state->mover == 0) {
        s->first_throw = action + 1;
        state->mover = 1;
        return;
    }
    int first = r->seats == 2 ? s->first_throw - 1 : action;
    int second = r->seats == 2 ? action : spar_rng_below(&s->dice, THROWS);
    static const int chances[] = {50, 75, 25};
    int chance = chances[(first - second + THROWS) % THROWS] + r->edge + r->bonus[0] - r->bonus[1];
    s->points[spar_rng_below(&s->dice, PERCENT) >= chance] += state->ticks ? 1 : r->head_start;
    s->first_throw = 0;
    state->mover = 0;
    if (++state->ticks == r->rounds) {
        spar_state_end(state,
                       spar_rng_below(&s->dice, PERCENT) < r->stall ? END_TIME : END_DECIDED);
    }
}

static void metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    const throws_state *s = (const throws_state *)state;
    values[0] = s->points[seat] - s->points[!seat];
}

static void result(const void *data, const spar_state *state, spar_result *results) {
    for (int seat = 0; seat < ((const throws_rules *)data)->seats; seat++) {
        int64_t lead;
        metrics(data, state, seat, &lead);
        results[seat].score = SPAR_ONE / 2 * (1 + (lead > 0) - (lead < 0));
    }
}

static void hide(const void *data, spar_state *state, int seat) {
    if (seat == 1) {
        ((throws_state *)state)->first_throw = 0;
    }
}

static void sample(const void *data, spar_state *state, int seat, spar_rng *rng) {
    if (seat == 1 && state->mover == 1) {
        ((throws_state *)state)->first_throw = 1 + spar_rng_below(rng, THROWS);
    }
}

static bool is_secret(const void *data, const spar_state *state, spar_action action, int observer) {
    return state->mover == 0;
}

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "throws",
    .help = "Rock, paper and scissors with dice.",
    .params = params,
    .data_size = sizeof(throws_rules),
    .compile = compile,
    .legal = legal,
    .apply = apply,
    .result = result,
    .hide = hide,
    .sample = sample,
    .is_secret = is_secret,
    .metrics = metrics,
    .agent_defaults = "{\"mcts\": {\"iterations\": 48}}",
    .scripts = "{\"rock\": {\"rules\": [{\"action\": \"rock\"}]},"
               " \"paper\": {\"rules\": [{\"action\": \"paper\"}]},"
               " \"scissors\": {\"rules\": [{\"action\": \"scissors\"}]}}",
};

SPAR_EXPORT_GAME(&game);
