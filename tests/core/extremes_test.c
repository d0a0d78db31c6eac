/* Every value in a stated range is refused with a reason, or plays. Overflow shows only under the
 * sanitizers, which CI runs this with. */
#include "core/util/json.h"
#include "tests/support/test.h"

enum { MIXES = 12, MAX_DECISIONS = 3000, DECISIONS_OF_AN_AGENT = 3, SLICE = 4, SLICES = 2 };

typedef struct subject {
    const spar_game_entry *game;
    const spar_agent_type *agent; /* Or NULL, to try the game's parameters. */
    const spar_rules *rules;      /* What the agent plays. */
    const spar_params *usual;
    spar_rng rng;
    int played;
    json_t *tried; /* The values whose ends it tries. */
} subject;

static int count_ends(const spar_param *param) {
    int count = param->type == SPAR_CHOICE ? 1 : 2;
    for (const char *at = param->choices; param->type == SPAR_CHOICE && *at; at++) {
        count += *at == '|';
    }
    return param->type <= SPAR_CHOICE || param->type == SPAR_INT_LIST ? count : 0;
}

static json_t *nth_end(const spar_param *param, int n) {
    if (param->type == SPAR_CHOICE) {
        const char *choice = param->choices;
        for (; n > 0; n--) {
            choice += strcspn(choice, "|") + 1;
        }
        return json_stringn(choice, strcspn(choice, "|"));
    }
    json_t *end = param->type == SPAR_BOOL ? json_boolean(n)
                                           : spar_json_from_number(n ? param->max : param->min);
    return param->type == SPAR_INT_LIST ? json_pack("[Oo]", end, end) : end;
}

static void look_at(const spar_rules *rules, const spar_state *state, spar_state *view,
                    int64_t *values) {
    int32_t worths[SPAR_MAX_SEATS];
    spar_state_evaluate(rules, state, worths);
    for (int seat = 0; seat < rules->seats; seat++) {
        REQUIRE(worths[seat] >= 0 && worths[seat] <= SPAR_ONE);
        spar_state_view(rules, view, state, seat);
        spar_state_features(rules, view, seat, values);
        spar_state_metrics(rules, state, seat, values);
    }
}

/* Late rounds hold the largest numbers, so the match goes on to its end where it can. */
static void play_game(subject *self, const spar_rules *rules) {
    spar_state *state = test_start(rules, spar_rng_next(&self->rng));
    spar_state *view = test_alloc(rules->state_size);
    spar_action *legal = test_alloc((size_t)rules->max_actions * sizeof *legal);
    int count = spar_rules_count(rules, SPAR_FEATURES) + spar_rules_count(rules, SPAR_METRICS);
    int64_t *values = test_alloc((size_t)count * sizeof *values);
    for (int step = 0; step < MAX_DECISIONS && !spar_state_is_over(state); step++) {
        if (step % 16 == 0) {
            look_at(rules, state, view, values);
        }
        count = spar_state_legal(rules, state, legal);
        REQUIRE(count > 0);
        spar_state_apply(rules, state, legal[spar_rng_below(&self->rng, count)], NULL);
    }
    look_at(rules, state, view, values);
    CHECK(!spar_state_is_over(state) || state->ending != SPAR_GAME_FAULT);
}

/* Slices bound the work, however large the budget. */
static void play_agent(subject *self, const spar_agent *agent) {
    spar_error error;
    spar_state *state = test_start(self->rules, spar_rng_next(&self->rng));
    spar_player *player = spar_player_new(agent, &error);
    REQUIRE(player);
    int8_t seat = state->mover;
    spar_player_start(player, seat, 1);
    for (int step = 0; step < DECISIONS_OF_AN_AGENT && state->mover == seat; step++) {
        spar_action action = SPAR_THINKING;
        for (int slice = 0; slice < SLICES && action == SPAR_THINKING; slice++) {
            action = spar_player_think(player, state, SLICE);
        }
        if (action < 0) {
            break;
        }
        spar_player_observe(player, state, action);
        spar_state_apply(self->rules, state, action, NULL);
    }
    CHECK_INT(spar_player_status(player, NULL), SPAR_OK);
    spar_player_free(player);
}

/* Whether these values are accepted. */
static bool attempt(subject *self, json_t *values, bool play) {
    spar_error error = {""};
    spar_text json = {0};
    json_t *spec =
        self->agent ? json_pack("{ss,sO}", "type", self->agent->name, "options", values) : NULL;
    spar_json_write(spec ? spec : values, JSON_COMPACT, &json);
    spar_agent *agent = spec ? spar_agent_new(self->rules, json.data, &error) : NULL;
    spar_rules *rules =
        spec ? NULL : spar_rules_new(test_registry(), self->game->table.name, json.data, &error);
    bool accepted = agent || rules;
    CHECK(accepted || (error.message[0] && !strstr(error.message, "out of memory")));
    if (play && agent) {
        play_agent(self, agent);
    } else if (play && rules) {
        play_game(self, rules);
    }
    self->played += play && accepted;
    spar_agent_free(agent);
    spar_rules_free(rules);
    spar_text_free(&json);
    json_decref(spec);
    return accepted;
}

static void try_each_end(subject *self) {
    const char *path;
    json_t *unused;
    json_object_foreach(self->tried, path, unused) {
        const spar_param *param = spar_params_entry(self->usual, path);
        for (int end = 0; end < count_ends(param); end++) {
            json_t *values = json_pack("{so}", path, nth_end(param, end));
            attempt(self, values, true);
            json_decref(values);
        }
    }
}

/* An end that is refused is taken back, since one such would otherwise spoil nearly every mix. The
 * first mixes lean to the lower ends and the last to the upper. */
static void try_mix(subject *self, int mix) {
    json_t *values = json_object();
    const char *path;
    json_t *unused;
    json_object_foreach(self->tried, path, unused) {
        const spar_param *param = spar_params_entry(self->usual, path);
        if (!count_ends(param) || spar_rng_below(&self->rng, 3) == 0) {
            continue;
        }
        int end = param->type == SPAR_CHOICE ? spar_rng_below(&self->rng, count_ends(param))
                                             : spar_rng_below(&self->rng, MIXES - 1) < mix;
        json_object_set_new(values, path, nth_end(param, end));
        if (!attempt(self, values, false)) {
            json_object_del(values, path);
        }
    }
    CHECK(attempt(self, values, true));
    json_decref(values);
}

/* Every attempt compiles all the tables anew, so the time grows with the square of their size. In
 * a game with much content, a column's first row stands for the rest. */
static json_t *choose_values(const spar_params *usual) {
    enum { FEW_VALUES = 150 };
    json_t *chosen = json_object();
    const spar_param *column = NULL;
    const char *path;
    json_t *value;
    json_object_foreach(usual->values, path, value) {
        const spar_param *param = spar_params_entry(usual, path);
        if (param != column || json_object_size(usual->values) <= FEW_VALUES) {
            json_object_set(chosen, path, value);
        }
        column = param;
    }
    return chosen;
}

static void try_extremes(subject self) {
    self.tried = choose_values(self.usual);
    self.rng = spar_rng_derive(1, self.game->table.name);
    try_each_end(&self);
    for (int mix = 0; mix < MIXES; mix++) {
        try_mix(&self, mix);
    }
    CHECK(self.played >= MIXES);
    json_decref(self.tried);
}

static bool is_broken_on_purpose(const spar_game_entry *game) {
    return strcmp(game->table.name, "broken") == 0;
}

TEST(every_game_plays_at_the_ends_of_its_ranges) {
    for (const spar_game_entry *game = NULL;
         (game = spar_registry_next_game(test_registry(), game));) {
        if (!is_broken_on_purpose(game)) {
            const spar_rules *rules = test_rules(game->table.name, NULL);
            try_extremes((subject){game, .usual = &spar_rules_inner(rules)->params});
        }
    }
}

/* The scripted agent has no range of its own, and cannot be built without a script. Nor can a
 * rival without a personality, or a network without its file. */
static bool can_try(const spar_agent_type *type, const spar_game *game) {
    bool has_personality = game->agent_defaults && strstr(game->agent_defaults, "\"personality\"");
    return !(type->flags & (SPAR_AGENT_EXTERNAL | SPAR_AGENT_INTERACTIVE)) &&
           (has_personality || strcmp(type->name, SPAR_PERSONALITY_TYPE) != 0) &&
           strcmp(type->name, SPAR_SCRIPT_TYPE) != 0 && strcmp(type->name, SPAR_NETWORK_TYPE) != 0;
}

TEST(every_agent_plays_every_game_at_the_ends_of_its_ranges) {
    for (const spar_game_entry *game = NULL;
         (game = spar_registry_next_game(test_registry(), game));) {
        const spar_rules *rules = test_rules(game->table.name, NULL);
        for (const spar_agent_entry *type = test_registry()->agents; type; type = type->next) {
            if (!is_broken_on_purpose(game) && can_try(&type->table, &game->table)) {
                const spar_agent *usual = test_agent(rules, type->table.name);
                try_extremes((subject){game, &type->table, rules, .usual = &usual->options});
            }
        }
    }
}
