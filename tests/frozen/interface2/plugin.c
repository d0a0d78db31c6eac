/* A game and an agent as a user wrote them for interface 2. Never edit it once released.
 * Seats take turns to call a coin that they can see, and a right call scores a point. */
#include <spar/hex.h>
#include <spar/spar.h>

typedef struct coins {
    spar_state head;
    spar_rng toss;
    int64_t shown;
    int64_t points[2];
} coins;

typedef struct table {
    int tosses;
    int prize;
    const spar_board *board;
} table;

static void compile_game(void *data, spar_setup *setup) {
    table *t = data;
    spar_setup_read_bound(setup, t);
    t->prize = 1 + spar_setup_choice(setup, "stakes");
    t->board = spar_setup_hexagon(setup, 1);
    spar_setup_shape(setup, 2, sizeof(coins));
    spar_setup_stream(setup, "toss", offsetof(coins, toss));
    spar_setup_action(setup, "heads", "heads");
    spar_setup_action(setup, "tails", NULL);
    spar_setup_ending(setup, "done", "");
    spar_setup_plan(setup, "call", NULL, "");
    spar_setup_feature(setup, "shown", "");
    spar_setup_metric(setup, "points", "");
    spar_setup_event(setup, "called", "");
}

static int legal(const void *data, const spar_state *view, spar_action *actions) {
    actions[0] = 0;
    actions[1] = 1;
    return 2;
}

static void apply(const void *data, spar_state *state, spar_action action, spar_events *events) {
    const table *t = data;
    coins *c = (coins *)state;
    spar_event_emit(events, (spar_event){.tick = state->ticks, .value = action});
    c->points[state->mover] += action == c->shown ? t->prize : 0;
    c->shown = spar_rng_below(&c->toss, 2);
    state->mover ^= 1;
    if (++state->ticks == t->tosses) {
        spar_state_end(state, 0);
    }
}

static void result(const void *data, const spar_state *state, spar_result *results) {
    const int64_t *points = ((const coins *)state)->points;
    results[points[1] > points[0]].score = SPAR_ONE;
}

static void metrics(const void *data, const spar_state *state, int seat, int64_t *values) {
    values[0] = ((const coins *)state)->points[seat];
}

static void features(const void *data, const spar_state *view, int seat, int64_t *values) {
    values[0] = ((const coins *)view)->shown;
}

static spar_action plan_action(const void *data, const spar_state *view, spar_plan plan) {
    return (spar_action)((const coins *)view)->shown;
}

static bool is_offered(const void *data, const spar_state *state, int seat, int tag) {
    return true;
}

static void scene(const void *data, const spar_state *view, int seat, const void *moment,
                  spar_scene *out) {
    const spar_board *board = ((const table *)data)->board;
    for (int tile = 0; tile < board->tiles; tile++) {
        spar_shape shape = {.form = SPAR_FORM_HEX,
                            .id = spar_shape_id(0, tile),
                            .width = 90,
                            .fill = spar_seat_colour(spar_board_steps(board, 0, tile)),
                            .kind = "cloth"};
        spar_hex_position(board->hexes[tile], 50, &shape.at.x, &shape.at.y);
        shape.label = tile ? NULL : "middle";
        spar_scene_add(out, &shape);
    }
}

static const spar_param params[] = {
    {"tosses", SPAR_INT, NULL, 1, 99, .help = "", SPAR_BIND(table, tosses)},
    {"stakes", SPAR_CHOICE, "low", .help = "", .choices = "low|high"},
    {0},
};

static const spar_game game = {
    SPAR_TABLE(spar_game),
    .name = "coins",
    .params = params,
    .data_size = sizeof(table),
    .compile = compile_game,
    .legal = legal,
    .apply = apply,
    .result = result,
    .plan_action = plan_action,
    .features = features,
    .metrics = metrics,
    .scene = scene,
    .is_offered = is_offered,
    .agent_defaults = "{\"peek\": {\"tries\": 20}}",
    .defaults = "{\"tosses\": 4}",
    .scripts = "{\"heads\": {\"rules\": [{\"action\": \"heads\"}]}}",
};

static void compile_agent(void *settings, const spar_rules *rules, spar_setup *setup) {
    *(int *)settings = spar_setup_int(setup, "tries");
    spar_setup_memory(setup, sizeof(spar_action), 0);
}

static spar_action act(spar_player *player) {
    spar_action *best = player->memory;
    int64_t most = -1;
    for (int i = 0; i < *(const int *)player->settings; i++, player->iterations++) {
        spar_action action = player->legal[spar_rng_below(&player->rng, player->legal_count)];
        int64_t points = 0;
        spar_player_sample(player, player->scratch);
        spar_state_apply(player->rules, player->scratch, action, NULL);
        spar_state_metrics(player->rules, player->scratch, player->seat, &points);
        *best = points > most ? action : *best;
        most = points > most ? points : most;
    }
    spar_player_report(player, *best, 1, (double)most);
    return *best;
}

static const spar_param options[] = {{"tries", SPAR_INT, "3", 1, 99, .help = ""}, {0}};

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),  .name = "peek",           .act = act, .options = options,
    .settings_size = sizeof(int), .compile = compile_agent,
};

SPAR_EXPORT_GAME(&game);
SPAR_EXPORT_AGENT(&agent);
