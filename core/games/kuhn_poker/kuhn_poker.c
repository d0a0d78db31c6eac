/* Kuhn poker: three cards, one each, an ante of one chip and one round of betting. */
#include <spar/game.h>

enum { PASS, BET };
enum { FOLD, SHOWDOWN };
enum { CARDS = 3 };

typedef struct kuhn {
    spar_state head; /* A tick is one action. */
    spar_rng deal;
    int16_t card[2]; /* From 1, the jack, to 3, the king. */
    int16_t bet[2];  /* Chips beyond the ante. */
} kuhn;

static void compile(void *data, spar_setup *setup) {
    spar_setup_shape(setup, 2, sizeof(kuhn));
    spar_setup_stream(setup, "deal", offsetof(kuhn, deal));
    spar_setup_action(setup, "pass", "pass");
    spar_setup_action(setup, "bet", "bet");
    spar_setup_ending(setup, "fold", "A seat passed after a bet.");
    spar_setup_ending(setup, "showdown", "The higher card took the pot.");
    spar_setup_feature(setup, "card", "The seat's card: 1 jack, 2 queen, 3 king.");
    spar_setup_feature(setup, "facing_bet", "1 if the other seat has bet and this one has not.");
    spar_setup_metric(setup, "chips", "Chips won, or lost if below zero.");
    spar_setup_role(setup, "margin", "chips");
}

static int16_t other_card(int card, spar_rng *rng) {
    return (int16_t)(1 + (card + spar_rng_below(rng, CARDS - 1)) % CARDS);
}

static void start(const void *data, spar_state *state, spar_events *events) {
    kuhn *k = (kuhn *)state;
    k->card[0] = (int16_t)(1 + spar_rng_below(&k->deal, CARDS));
    k->card[1] = other_card(k->card[0], &k->deal);
}

static int legal(const void *data, const spar_state *view, spar_action *actions) {
    actions[0] = PASS;
    actions[1] = BET;
    return 2;
}

static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    kuhn *k = (kuhn *)state;
    int seat = (int)state->mover;
    k->bet[seat] = action == BET;
    state->ticks++;
    state->mover = (int8_t)(1 - seat);
    if (k->bet[1 - seat] > k->bet[seat]) {
        spar_state_end(state, FOLD);
    } else if (state->ticks > 1 && k->bet[0] == k->bet[1]) {
        spar_state_end(state, SHOWDOWN);
    }
}

static int chips(const kuhn *k, int seat) {
    if (!spar_state_is_over(&k->head)) {
        return 0;
    }
    const int16_t *decides = k->head.ending == FOLD ? k->bet : k->card;
    return decides[seat] > decides[1 - seat] ? 1 + k->bet[1 - seat] : -1 - k->bet[seat];
}

static void result(const void *data, const spar_state *state, spar_result *results) {
    results[chips((const kuhn *)state, 0) > 0 ? 0 : 1].score = SPAR_ONE;
}

static bool is_shown(const spar_state *state) {
    return spar_state_is_over(state) && state->ending == SHOWDOWN;
}

static void hide(const void *data, spar_state *state, int seat) {
    if (!is_shown(state)) {
        ((kuhn *)state)->card[1 - seat] = 0;
    }
}

static void sample(const void *data, spar_state *state, int seat, spar_rng *rng) {
    kuhn *k = (kuhn *)state;
    if (!is_shown(state)) {
        k->card[1 - seat] = other_card(k->card[seat], rng);
    }
}

static void features(const void *data, const spar_state *view, int seat, int64_t *values) {
    const kuhn *k = (const kuhn *)view;
    values[0] = k->card[seat];
    values[1] = k->bet[1 - seat] > k->bet[seat];
}

static void metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    values[0] = chips((const kuhn *)state, seat);
}

static void evaluate(const void *data, const spar_state *state, int32_t *values) {
    values[0] = SPAR_ONE / 2 + SPAR_ONE / 4 * chips((const kuhn *)state, 0);
    values[1] = SPAR_ONE - values[0];
}

static void picture(const void *data, const spar_state *view, int seat, spar_text *text) {
    static const char *const names[] = {"face down", "the jack", "the queen", "the king"};
    const kuhn *k = (const kuhn *)view;
    spar_text_add(text, "Your card is %s, and theirs is %s. You have put in %d, and they %d.\n",
                  names[k->card[seat]], names[k->card[1 - seat]], 1 + k->bet[seat],
                  1 + k->bet[1 - seat]);
}

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "kuhn_poker",
    .help = "The smallest poker: three cards, one each, and one round of betting.",
    .compile = compile,
    .start = start,
    .legal = legal,
    .apply = apply,
    .result = result,
    .hide = hide,
    .sample = sample,
    .features = features,
    .metrics = metrics,
    .evaluate = evaluate,
    .picture = picture,
    .agent_defaults = "{\"mcts\": {\"iterations\": 200}}",
};

SPAR_EXPORT_GAME(&game);
