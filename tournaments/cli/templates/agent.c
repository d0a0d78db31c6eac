/* The agent STARTER. As it comes, it tries each legal action, plays on at random a few times, and
 * takes the action that scored best. It works in any game. */
#include <spar/agent.h>

/* The options, once read. All threads share them, so they never change during play. */
typedef struct settings {
    int playouts;
} settings;

/* Each row is a name, a type, a default and a range. Set one as in STARTER:playouts=50. */
static const spar_param options[] = {
    {"playouts", SPAR_INT, "10", 1, 100000, .help = "Random playouts for each action."},
    {0},
};

static void compile(void *data, const spar_rules *rules, spar_setup *setup) {
    settings *own = data;
    own->playouts = spar_setup_int(setup, "playouts");
    spar_setup_budget(setup, (int64_t)own->playouts * rules->max_actions, 0);
    /* To remember things during a match, call spar_setup_memory here and use player->memory.
     * Never use a global: many matches run at once. */
}

/* One guess at this seat's final score after `action`, from 0 to SPAR_ONE. */
static int32_t try_action(spar_player *player, spar_action action) {
    /* The view lacks what this seat cannot know. A sample fills that in, and can be played on. */
    spar_state *state = player->scratch;
    spar_player_sample(player, state);
    spar_state_apply(player->rules, state, action, NULL);
    spar_player_playout(player, state);
    player->iterations++;

    int32_t scores[SPAR_MAX_SEATS];
    spar_state_scores(player->rules, state, scores);
    return scores[player->seat];
}

/* Called for each decision. Take any chance you need from player->rng, so that seeds repeat. */
static spar_action act(spar_player *player) {
    const settings *own = player->settings;
    spar_action best = player->legal[0];
    int64_t best_total = -1;
    for (int i = 0; i < player->legal_count; i++) {
        spar_action action = player->legal[i];
        int64_t total = 0;
        for (int playout = 0; playout < own->playouts; playout++) {
            total += try_action(player, action);
        }
        /* Notes show in `spar play --trace`. */
        spar_player_note(player, "%s scores %.2f",
                         spar_rules_name(player->rules, SPAR_ACTIONS, action),
                         (double)total / own->playouts / SPAR_ONE);
        if (total > best_total) {
            best = action;
            best_total = total;
        }
    }
    return best;
}

static const spar_agent_type agent = {
    SPAR_TABLE(spar_agent_type),
    .name = "STARTER",
    .help = "Takes the action whose random playouts score best.",
    .act = act,
    .options = options,
    .settings_size = sizeof(settings),
    .compile = compile,
};

SPAR_EXPORT_AGENT(&agent);
