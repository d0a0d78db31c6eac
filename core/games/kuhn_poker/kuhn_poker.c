/* Kuhn poker: three cards, one each, an ante of one chip and one round of betting. */
#include <spar/fields.h>
#include <spar/integers.h>
#include <spar/scene.h>

enum { PASS, BET };
enum { FOLD, SHOWDOWN };
enum { CARDS = 3 };

typedef struct kuhn {
    spar_state head; /* A tick is one action. */
    spar_rng deal;
    int16_t card[2]; /* From 1, the jack, to 3, the king. */
    int16_t bet[2];  /* Chips beyond the ante. */
} kuhn;

#define FEATURES(X)                                                                                \
    X("card", k->card[seat], "The seat's card: 1 jack, 2 queen, 3 king.")                          \
    X("facing_bet", k->bet[1 - seat] > k->bet[seat],                                               \
      "1 if the other seat has bet and this one has not.")

#define METRICS(X) X("chips", chips((const kuhn *)state, seat), "Chips won, or lost if below zero.")

static void compile(void *data, spar_setup *setup) {
    spar_setup_shape(setup, 2, sizeof(kuhn));
    spar_setup_stream(setup, "deal", offsetof(kuhn, deal));
    spar_setup_action(setup, "pass", "pass");
    spar_setup_action(setup, "bet", "bet");
    spar_setup_ending(setup, "fold", "A seat passed after a bet.");
    spar_setup_ending(setup, "showdown", "The higher card took the pot.");
    FEATURES(SPAR_DECLARE_FEATURE);
    METRICS(SPAR_DECLARE_METRIC);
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
    FEATURES(SPAR_WRITE_VALUE);
}

static void metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    METRICS(SPAR_WRITE_VALUE);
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

static void observe(const void *data, const spar_state *view, int seat, spar_observation *out) {
    const kuhn *k = (const kuhn *)view;
    spar_observation_part(out, "card");
    spar_observation_one_hot(out, k->card[seat] - 1, CARDS);
    spar_observation_part(out, "rival_card");
    spar_observation_one_hot(out, k->card[1 - seat] - 1, CARDS);
    spar_observation_part(out, "bets");
    spar_observation_add(out, k->bet[seat], 1);
    spar_observation_add(out, k->bet[1 - seat], 1);
    spar_observation_part(out, "seat");
    spar_observation_one_hot(out, seat, 2);
    spar_observation_part(out, "actions_taken");
    spar_observation_one_hot(out, view->ticks, 4);
}

static void draw_hand(const kuhn *k, int seat, spar_scene *out) {
    static const char *const letters[] = {"", "J", "Q", "K"};
    static const char *const names[] = {"face down", "jack", "queen", "king"};
    int x = seat ? 330 : -330;
    int card = k->card[seat];
    spar_colour colour = spar_seat_colour(seat);
    spar_scene_add(out, &(spar_shape){SPAR_FORM_BOX,
                                      spar_shape_id(0, seat),
                                      {x, 0},
                                      150,
                                      210,
                                      .fill = card ? SPAR_PAPER : colour,
                                      .line = colour,
                                      .line_width = 6,
                                      .text = letters[card],
                                      .flags = SPAR_ROUNDED | (card ? 0 : SPAR_HATCHED),
                                      .name = spar_scene_format(out, "Seat %d's card", seat)});
    spar_scene_fact(out, "Card", "%s", names[card]);
    spar_scene_fact(out, "In the pot", "%d", 1 + k->bet[seat]);
    spar_scene_add(out, &(spar_shape){SPAR_FORM_LABEL, .at = {x, -140}, .height = 30,
                                      .text = spar_scene_format(out, "Seat %d", seat)});
    /* A seat's two chips go from below its card to the pot, and from there to the winner. */
    for (int chip = 0; chip < 2; chip++) {
        spar_point at = {x - 30 + 60 * chip, 160};
        if (chip <= k->bet[seat]) {
            int won = -140 * spar_sign(chips(k, 0));
            at = (spar_point){won + (seat ? 30 : -30), -30 + 60 * chip};
        }
        spar_scene_add(out, &(spar_shape){SPAR_FORM_DISC, spar_shape_id(1 + seat, chip), at, 50,
                                          .fill = colour, .text = "1"});
    }
}

static void scene(const void *data, const spar_state *view, int seat, const void *moment,
                  spar_scene *out) {
    const kuhn *k = (const kuhn *)view;
    spar_scene_pace(out, 1000);
    spar_scene_add(out, &(spar_shape){SPAR_FORM_BOX, .width = 940, .height = 440,
                                      .fill = SPAR_GREEN, .pale = 80, .flags = SPAR_ROUNDED});
    spar_scene_add(
        out, &(spar_shape){SPAR_FORM_LABEL, .at = {0, -140}, .height = 30,
                           .text = spar_scene_format(out, "Pot: %d", 2 + k->bet[0] + k->bet[1])});
    draw_hand(k, 0, out);
    draw_hand(k, 1, out);
    int last = (view->ticks + 1) % 2;
    if (view->ticks > 0) {
        static const char *const verbs[2][2] = {{"checks", "folds"}, {"bets", "calls"}};
        spar_scene_caption(out, "Seat %d %s.", last, verbs[k->bet[last]][k->bet[1 - last]]);
    } else {
        spar_scene_caption(out, "Each seat antes a chip and gets a card.");
    }
    if (spar_state_is_over(view)) {
        int winner = chips(k, 1) > 0;
        spar_scene_caption(out, "Seat %d takes the pot, and gains %d.", winner, chips(k, winner));
    }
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
    .scene = scene,
    .observe = observe,
    .agent_defaults = "{\"mcts\": {\"iterations\": 200}}",
    .layout = 1,
};

SPAR_EXPORT_GAME(&game);
